import type { Controls } from "./controls";
import { byId, fill, make, messageOf } from "./dom";
import type { Player } from "./player";
import { frameRate, type ExportRequest } from "./protocol";
import type { Socket } from "./socket";
import type { Workspace } from "./workspace";

const input = (name: string) => byId(`export-${name}`, HTMLInputElement);
const select = (name: string) => byId(`export-${name}`, HTMLSelectElement);
const extension = /\.\w*$|$/;

/** The dialog that writes a still or a clip, and shows the command that would. */
export class Export {
  private readonly dialog = byId("export-dialog", HTMLDialogElement);
  private readonly progress = byId("export-progress", HTMLProgressElement);
  private readonly go = byId("export-go", HTMLButtonElement);
  private taken = false;
  private opened = false;

  constructor(
    private readonly socket: Socket,
    private readonly workspace: Workspace,
    private readonly player: Player,
    private readonly controls: Controls,
    stem: string,
  ) {
    const [name, format] = [input("name"), select("format")];
    name.value = `${stem.replaceAll("%", "")}.png`;
    format.oninput = () => (name.value = name.value.replace(extension, format.value));
    name.oninput = () => {
      const typed = extension.exec(name.value)?.[0].toLowerCase();
      format.value = [...format.options].find(({ value }) => value === typed)?.value ?? format.value;
    };
    byId("export-form").oninput = () => this.describe("");
    byId("export-form").onsubmit = (event) => {
      event.preventDefault();
      // A name that is typed and entered in one go must not replace a file.
      if (this.taken && byId("export-fields").contains(document.activeElement)) this.go.focus();
      else if (this.progress.hidden) this.run();
      else this.stop();
    };
    // The button turns into Stop, and then into Replace. A second click of a pair, or a held key, means neither.
    this.go.onclick = (event) => event.detail < 2;
    this.go.onkeydown = (event) => !event.repeat;
    byId("command-copy").onclick = () => void navigator.clipboard.writeText(byId("command").textContent).then(() => this.say("The command is on the clipboard."));
    this.dialog.onclose = () => this.stop();
    // The frame is the one at which the picture comes to rest.
    let shown = 0;
    player.painted.on(({ index }) => {
      if (this.dialog.open && this.progress.hidden && index !== shown) this.describe("");
      shown = index;
    });
  }

  open(): void {
    this.player.play(false);
    const { feedsBack, readsMouse, view } = this.workspace.build ?? {};
    // Such a shader does something else at another size or rate.
    if (feedsBack && !this.opened) for (const [name, value] of Object.entries({ ...this.player.size, rate: frameRate })) input(name).valueAsNumber = value;
    this.opened = true;
    const notes = [
      view && `It is of the image, not of ${view}.`,
      feedsBack && "The buffers are played again from time 0, with no mouse or keys.",
      readsMouse && !feedsBack && "The mouse stays as you left it.",
    ];
    fill(byId("export-note"), notes.filter(Boolean).join(" "));
    this.describe("");
    this.dialog.showModal();
  }

  private request(): ExportRequest {
    const isClip = select("format").selectedOptions[0]?.closest("optgroup")?.label === "Clip";
    this.dialog.classList.toggle("still", !isClip);
    // A field that is hidden must not hold up the form.
    for (const name of ["seconds", "rate"]) input(name).disabled = !isClip;
    const number = (name: string) => input(name).valueAsNumber || 0;
    return {
      name: input("name").value.trim(),
      replace: this.taken,
      width: Math.round(number("width")),
      height: Math.round(number("height")),
      samples: Number(select("samples").value),
      seconds: isClip ? number("seconds") || -1 : 0,
      rate: number("rate"),
      fromStart: select("start").value === "0",
      ...this.controls.changes(),
    };
  }

  private say(text: string, className = ""): void {
    fill(byId("export-status"), text).className = className;
  }

  private describe(status: string, className = ""): void {
    const request = this.request();
    const offer = (replaces: boolean) => {
      this.taken = replaces;
      fill(this.go, replaces ? "Replace" : "Export");
    };
    const show = (line: string, otherwise: string) => {
      // A line may break before a flag, but not inside one.
      const parts = line.split(/ (?=-)/).flatMap((part, i) => [i > 0 && " ", make("span", {}, part)]);
      fill(byId("command"), ...(line ? parts : [otherwise])).className = line ? "" : "none";
      byId("command-copy").hidden = !line;
    };
    offer(false);
    this.socket.ask("command", request).then(
      ({ line, taken }) => {
        show(line, "No command can repeat this export, since it is of text that is not saved. Save the shader, and one appears here.");
        if (!this.progress.hidden) return;
        offer(taken);
        this.say(status || (taken ? `${request.name} already exists.` : ""), status ? className : "warning");
      },
      (error: unknown) => {
        show("", "…");
        this.say(messageOf(error), "error");
      },
    );
  }

  private busy(running: boolean): void {
    this.progress.hidden = !running;
    this.progress.value = 0;
    byId("export-fields", HTMLFieldSetElement).disabled = running;
  }

  private run(): void {
    const end = (status: string, className: string) => {
      this.busy(false);
      this.describe(status, className);
    };
    this.busy(true);
    this.say("");
    fill(this.go, "Stop").focus();
    const request = this.request();
    this.socket.ask("export", request, (share) => (this.progress.value = share)).then(
      (path) => (path.endsWith(request.name) ? end(`Wrote ${path}.`, "done") : end(`Wrote ${path}, since ${request.name} was made meanwhile.`, "warning")),
      (error: unknown) => end(messageOf(error), "error"),
    );
  }

  private stop(): void {
    if (this.progress.hidden) return;
    this.socket.cancel("export");
    this.busy(false);
    this.describe("Stopped.");
  }
}
