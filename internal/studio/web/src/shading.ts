import { buttonOf } from "./commands";
import { byId, fill, make, messageOf, debounce } from "./dom";
import { reveal, showNotes } from "./notes";
import type { Player } from "./player";
import type { Findings } from "./protocol";
import type { Socket } from "./socket";
import { linkTo } from "./trace";
import type { Workspace } from "./workspace";

type Kind = "ablate" | "cost";

const titles = { ablate: "What each line adds", cost: "What it costs" };
const ranked = 4;

/** Shades each line by how far the picture moves without it, or by what it costs, and does so again after each edit, and whenever the picture comes to rest at another moment. */
export class Shading {
  private kind?: Kind;
  private serial = 0;
  /** The frame, size and input of the picture on the page; empty while it plays. */
  private moment = "";
  private file = "";
  private fresh = false;
  private readonly card = byId("shade-card");

  constructor(
    private readonly socket: Socket,
    private readonly workspace: Workspace,
    player: Player,
  ) {
    const again = debounce(500, () => this.run());
    player.painted.on(({ serial, index, inputs }) => {
      const moment = player.playing ? "" : JSON.stringify([index, inputs, player.size]);
      const [edited, moved] = [serial !== this.serial, moment !== this.moment && moment !== ""];
      [this.serial, this.moment] = [serial, moment];
      if (!this.kind || !(edited || moved)) return;
      socket.cancel(this.kind);
      if (moved) showNotes(workspace, "shades", []);
      this.showProgress(this.kind);
      again();
    });
    workspace.changed.on(() => {
      // Cost is of one pass, which the open tab chooses.
      if (this.kind === "cost" && workspace.active?.name !== this.file) this.run();
    });
  }

  toggle(kind: Kind): void {
    if (this.kind) this.socket.cancel(this.kind);
    this.kind = this.kind === kind ? undefined : kind;
    for (const own of ["ablate", "cost"]) buttonOf(own).ariaPressed = String(own === this.kind);
    document.body.dataset.shading = this.kind ?? "";
    this.card.hidden = !this.kind;
    this.fresh = true;
    showNotes(this.workspace, "shades", []);
    this.run();
  }

  private showProgress(kind: Kind): { heading: HTMLElement; progress: HTMLProgressElement } {
    const [heading, progress] = [make("header", {}, make("h3", {}, titles[kind])), make("progress", { ariaLabel: "Measuring" })];
    fill(this.card, heading, progress);
    return { heading, progress };
  }

  private run(): void {
    const { kind } = this;
    if (!kind) return;
    this.file = this.workspace.active?.name ?? "";
    const { heading, progress } = this.showProgress(kind);
    const meanwhile = (part: number | Findings) => {
      if (typeof part === "number") progress.value = part;
      else fill(this.card, heading, ...this.show(part), progress);
    };
    this.socket.ask(kind, { file: this.file }, meanwhile).then(
      (findings) => fill(this.card, heading, ...this.show(findings)),
      (error: unknown) => fill(this.card, heading, make("p", { className: "error" }, messageOf(error))),
    );
  }

  private show({ revision, notes, summary }: Findings): HTMLElement[] {
    const { workspace } = this;
    if (revision !== workspace.revision) return [make("p", { className: "aside" }, "It will be measured again when the shader compiles.")];
    showNotes(workspace, "shades", notes);
    if (this.fresh) reveal(workspace, notes);
    this.fresh = false;
    const links = notes.filter((note) => !workspace.tab(note.file)?.disk.library).slice(0, ranked).map((note) => {
      const doc = workspace.tab(note.file)?.state.doc;
      const link = linkTo(workspace, note, doc && note.line <= doc.lines ? doc.line(note.line).text.trim() : "");
      link.prepend(make("em", {}, note.text));
      return link;
    });
    return [make("p", { className: "aside" }, summary), ...links];
  }
}
