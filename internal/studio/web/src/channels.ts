import { type Binding, bindingIn, newTable, rebound } from "./bindings";
import { buttonOf } from "./commands";
import { byId, debounce, fill, make, messageOf, paint } from "./dom";
import type { Files } from "./files";
import type { Channel, ChannelChoices } from "./protocol";
import type { Socket } from "./socket";
import type { Tab, Workspace } from "./workspace";

/** A file goes to the server in parts of so many bytes. */
const partSize = 4 << 20;
/** Choices that no file can be called. */
const [pickFile, newBuffer] = ["*file", "*buffer"];

const base64Of = (part: Blob) =>
  new Promise<string>((resolve, reject) => {
    const reader = new FileReader();
    reader.onload = () => resolve((reader.result as string).replace(/^[^,]*,?/, ""));
    reader.onerror = () => reject(new Error("the browser cannot read the file"));
    reader.readAsDataURL(part);
  });

/** The part of the panel for one channel. */
class Slot {
  readonly canvas = make("canvas", { ariaHidden: "true" });
  readonly source: HTMLSelectElement;
  readonly filter: HTMLSelectElement;
  readonly wrap: HTMLSelectElement;
  readonly element: HTMLElement;
  private readonly caption = make("small");

  constructor(readonly index: number) {
    const name = `iChannel${index}`;
    const select = (part: string, ...values: string[]) => make("select", { name: part, ariaLabel: `${name}'s ${part}` }, ...values.map((value) => new Option(value)));
    [this.source, this.filter, this.wrap] = [select("source"), select("filter", "nearest", "linear", "mipmap"), select("wrap", "repeat", "clamp", "mirror")];
    const face = make("div", { className: "face" }, this.canvas, make("code", {}, name), this.caption);
    this.element = make("div", { className: "slot", role: "group", ariaLabel: name }, face, this.source, this.filter, this.wrap);
  }

  /** The text says what is bound. What the server has found fills in the rest. */
  show(written: Binding, choices: ChannelChoices, editable: boolean, found?: Channel, pixels?: ImageData): void {
    const group = (label: string, ...options: HTMLOptionElement[]) => options.length > 0 && make("optgroup", { label }, ...options);
    const listed = ["", "self", ...choices.media, ...choices.buffers];
    const source = found?.fixed ? "" : written.source;
    // The browser closes an open list that is filled again.
    const options = JSON.stringify([choices, source, found?.source]);
    if (options !== this.source.dataset.options) {
      this.source.dataset.options = options;
      fill(
        this.source,
        new Option(found && !source ? found.source : "None", ""),
        !listed.includes(source) && new Option(source),
        group("Pictures, clips and songs", new Option("Choose a file…", pickFile), ...choices.media.map((name) => new Option(name))),
        group("Buffers", new Option("New buffer", newBuffer), new Option("Its own last frame", "self"), ...choices.buffers.map((name) => new Option(name))),
      );
    }
    this.source.value = source;
    this.source.disabled = !editable || Boolean(found?.fixed);
    for (const part of ["filter", "wrap"] as const) Object.assign(this[part], { value: written[part] || (found?.[part] ?? ""), disabled: this.source.disabled || !source });
    this.canvas.hidden = !pixels;
    if (pixels) paint(this.canvas, pixels);
    this.element.classList.toggle("empty", !found && !source);
    const state = found?.fixed ? "fixed by --channel" : found?.read === false ? "not read yet" : found && !pixels ? "buffer" : "";
    fill(this.caption, found || source ? state : editable && "drop a file").title = found?.read === false ? `Read it with texture(iChannel${this.index}, uv).` : "";
  }
}

/** The panel that binds the open tab's channels. All that it does is written into the source. */
export class Channels {
  private readonly panel = byId("channels");
  private readonly slots = [0, 1, 2, 3].map((index) => new Slot(index));
  private known = { file: "", choices: { isPass: true, media: [], buffers: [] } as ChannelChoices, found: new Map<number, [Channel, ImageData?]>() };
  /** What waits for the server's next answer about the channels. */
  private waiting: (() => void)[] = [];
  /** The end of the last change. Files are sent one at a time. */
  private queue = Promise.resolve();

  constructor(
    private readonly socket: Socket,
    private readonly workspace: Workspace,
    private readonly files: Files,
  ) {
    fill(byId("slots"), ...this.slots.map(({ element }) => element));
    for (const slot of this.slots) {
      slot.source.onchange = () => this.choose(slot);
      for (const part of ["filter", "wrap"] as const) slot[part].onchange = () => this.bind(workspace.active, slot.index, part, slot[part].value);
    }
    byId("add-table").onclick = () => this.addTable();
    workspace.built.on(debounce(150, () => this.ask()));
    workspace.changed.on(() => (workspace.active?.name === this.known.file ? this.draw() : this.ask()));
    this.acceptDrops();
  }

  toggle(open = this.panel.hidden): void {
    this.panel.hidden = !open;
    buttonOf("channels").ariaPressed = String(open);
    this.ask();
  }

  private ask(): void {
    if (this.panel.hidden) return;
    const file = this.workspace.active?.name ?? "";
    const found: typeof this.known.found = new Map();
    if (file !== this.known.file) this.known = { file, choices: { isPass: true, media: [], buffers: [] }, found: new Map() };
    this.draw();
    void this.socket
      .ask("channels", file, (channel, pixels) => found.set(channel.index, [channel, pixels]))
      .then(
        (choices) => {
          this.known = { file, choices, found };
          this.draw();
        },
        () => undefined, // nothing has compiled yet, so the text is all that is known
      )
      .then(() => this.waiting.splice(0).forEach((act) => act()));
  }

  /** Returns why a tab's text cannot bind channels, if it cannot. */
  private obstacle(tab: Tab): string {
    if (tab.name.endsWith("]")) return "An export from Shadertoy keeps the channels that it came with. Change them with --channel.";
    if (/\b(CG|HLSL)PROGRAM\b/.test(tab.text)) return "A Unity shader's textures are bound with --channel.";
    return tab.disk.library || (this.known.file === tab.name && !this.known.choices.isPass) ? "This file is not a pass. Open the tab of one to see its channels." : "";
  }

  private draw(): void {
    const tab = this.workspace.active;
    if (!tab || this.panel.hidden) return;
    const obstacle = this.obstacle(tab);
    for (const slot of this.slots) {
      const [found, pixels] = this.known.found.get(slot.index) ?? [];
      slot.show(bindingIn(tab.text, slot.index), this.known.choices, !obstacle, found, pixels);
    }
    byId("add-table").hidden = obstacle !== "";
    fill(byId("channels-note"), obstacle);
  }

  private say(text: string, className = ""): void {
    fill(byId("channels-status"), text).className = className;
  }

  private bind(tab: Tab | undefined, index: number, part: keyof Binding, value: string): void {
    if (tab) this.workspace.dispatch(tab, { changes: rebound(tab.text, index, part, value), userEvent: "channel" });
  }

  private choose({ index, source }: Slot): void {
    const { value } = source;
    const tab = this.workspace.active;
    this.say("");
    if (value !== pickFile && value !== newBuffer) {
      this.bind(tab, index, "source", value);
      return;
    }
    this.draw();
    if (!tab || !this.hasFolder(tab)) return;
    if (value === newBuffer) {
      this.attach(tab, index, () => this.socket.ask("buffer", tab.name));
      return;
    }
    const picker = byId("channel-file", HTMLInputElement);
    picker.value = "";
    picker.onchange = () => {
      for (const file of picker.files ?? []) this.attach(tab, index, () => this.upload(tab, file));
    };
    picker.click();
  }

  /** Asks for a shader that has no file to be saved. */
  private hasFolder(tab: Tab): boolean {
    if (tab.disk.copyBecause) this.files.askForCopy(tab);
    return !tab.disk.copyBecause;
  }

  /** Binds the file that is made to a channel, or else to the first that is free. */
  private attach(tab: Tab, index: number | undefined, makeFile: () => Promise<string>): void {
    const work = async () => {
      const to = index ?? this.slots.find((slot) => !bindingIn(tab.text, slot.index).source && !this.known.found.has(slot.index))?.index;
      if (to === undefined) throw new Error("All four channels are in use. Drop the file on the one that it should replace.");
      const name = await makeFile();
      this.bind(tab, to, "source", name);
      this.say(`${name} is in the shader's folder. Read it with texture(iChannel${to}, uv).`);
    };
    this.queue = this.queue.then(work).catch((error: unknown) => this.say(messageOf(error), "error"));
  }

  private async upload(tab: Tab, file: File): Promise<string> {
    for (let offset = 0; ; offset += partSize) {
      this.say(`Copying ${file.name}: ${Math.round((100 * offset) / (file.size || 1))}%`);
      const data = await base64Of(file.slice(offset, offset + partSize));
      const name = await this.socket.ask("upload", { beside: tab.name, name: file.name, size: file.size, offset, data });
      if (offset + partSize >= file.size) return name;
    }
  }

  private addTable(): void {
    const { active, view } = this.workspace;
    if (!active) return;
    const changes = newTable(active.text);
    view.dispatch({ changes, selection: { anchor: changes.from + changes.insert.indexOf("return") }, scrollIntoView: true });
    view.focus();
  }

  /** A file may be dropped on a channel, or anywhere else on the page. The editor takes the text of a shader itself. */
  private acceptDrops(): void {
    const slotAt = ({ target }: DragEvent) => this.slots.find(({ element }) => target instanceof Node && element.contains(target));
    const mark = (over?: Slot) => this.slots.forEach((slot) => slot.element.classList.toggle("over", slot === over));
    addEventListener("dragover", (event) => {
      if (!event.dataTransfer?.types.includes("Files")) return;
      event.preventDefault();
      mark(slotAt(event));
    });
    addEventListener("dragleave", () => mark());
    const drop = (event: DragEvent) => {
      const [tab, dropped] = [this.workspace.active, [...(event.dataTransfer?.files ?? [])]];
      const isText = dropped.every(({ name }) => /\.(glsl|frag|fs|txt)$/i.test(name)) && event.target instanceof Node && byId("editor").contains(event.target);
      mark();
      if (!tab || dropped.length === 0 || isText) return;
      event.preventDefault();
      event.stopPropagation();
      this.toggle(true);
      const target = slotAt(event)?.index;
      // Until the server has answered, an include looks like a pass, and a channel that reads a buffer looks free.
      this.waiting.push(() => {
        if (!this.obstacle(tab) && this.hasFolder(tab)) dropped.forEach((file, i) => this.attach(tab, i === 0 ? target : undefined, () => this.upload(tab, file)));
      });
    };
    addEventListener("drop", drop, { capture: true });
  }
}
