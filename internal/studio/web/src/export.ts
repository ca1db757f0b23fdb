import type { Controls } from "./controls";
import { byId, fill, make, messageOf } from "./dom";
import type { Player } from "./player";
import { frameRate, type ExportRequest } from "./protocol";
import type { Socket } from "./socket";
import type { Workspace } from "./workspace";

const input = (name: string) => byId(`export-${name}`, HTMLInputElement);
const select = (name: string) => byId(`export-${name}`, HTMLSelectElement);
const usualSizes: Record<string, [number, number]> = { "": [1920, 1080], cube: [3072, 512] };
const extension = /\.\w*$|$/;

/** The dialog that writes a still, a film, a page or a Unity shader, and shows the command that would. */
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
    select("projection").oninput = () => {
      const [width, height] = usualSizes[select("projection").value] ?? [2048, 1024];
      [input("width").valueAsNumber, input("height").valueAsNumber] = [width, height];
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
    const kind = select("format").selectedOptions[0]?.dataset.kind ?? "";
    // A field that is hidden must not hold up the form.
    for (const field of this.dialog.querySelectorAll<HTMLElement>("[data-for]")) {
      field.hidden = !field.dataset.for?.includes(kind) || (field.classList.contains("rays") && !this.workspace.build?.hasRays);
      field.querySelector("input, select")?.toggleAttribute("disabled", field.hidden);
    }
    const number = (name: string) => input(name).valueAsNumber || 0;
    const choice = (name: string) => (select(name).disabled ? "" : select(name).value);
    return {
      name: input("name").value.trim(),
      replace: this.taken,
      width: Math.round(number("width")),
      height: Math.round(number("height")),
      samples: Number(choice("samples")),
      projection: choice("projection"),
      seconds: kind === "film" ? number("seconds") || -1 : 0,
      rate: number("rate"),
      fromStart: choice("start") === "0",
      loop: choice("loop") === "loop",
      noControls: choice("controls") === "none",
      urp: choice("pipeline") === "urp",
      skybox: choice("use") === "skybox",
      ...this.controls.changes(),
    };
  }

  private showNotes(notes: string[]): void {
    fill(byId("export-notes"), ...notes.map((note) => make("li", {}, note)));
  }

  private say(text: string, className = ""): void {
    fill(byId("export-status"), text).className = className;
  }

  private describe(status: string, className = "", said?: string[]): void {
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
      ({ line, taken, notes }) => {
        this.showNotes(said ?? notes);
        show(line, "No command can repeat this export, since it is of text that is not saved. Save the shader, and one appears here.");
        if (!this.progress.hidden) return;
        offer(taken);
        this.say(status || (taken ? `${request.name} already exists.` : ""), status ? className : "warning");
      },
      (error: unknown) => {
        show("", "…");
        this.showNotes([]);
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
    const end = (status: string, className: string, notes?: string[]) => {
      this.busy(false);
      this.describe(status, className, notes);
    };
    this.busy(true);
    this.say("");
    fill(this.go, "Stop").focus();
    const request = this.request();
    this.socket.ask("export", request, (share) => (this.progress.value = share)).then(
      ({ path, others, notes }) => {
        if (path.endsWith(request.name)) end(`Wrote ${path}${others > 0 ? `, and ${others} files beside it` : ""}.`, "done", notes);
        else end(`Wrote ${path}, since ${request.name} was made meanwhile.`, "warning", notes);
      },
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
