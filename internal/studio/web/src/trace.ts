import { buttonOf } from "./commands";
import { byId, clamp, fill, make, messageOf } from "./dom";
import { arrowOf } from "./gestures";
import { reveal, showNotes } from "./notes";
import type { Player, Point } from "./player";
import { figure } from "./probe";
import type { Note, TraceResult } from "./protocol";
import type { Socket } from "./socket";
import type { Workspace } from "./workspace";

/** A button that goes to a note's line. */
export const linkTo = (workspace: Workspace, note: Note, text: string) =>
  make("button", { className: "link", onclick: () => workspace.goTo(note) }, make("b", {}, workspace.describe(note)), make("span", {}, text));

/** Follows one pixel of the picture at rest, and writes its values beside the lines. */
export class Trace {
  private at?: Point;
  private atRest = false;
  private file = "";
  private fresh = false;
  /** One trace runs at a time, so that a drag cannot pile up compilations. */
  private state: "idle" | "running" | "overtaken" = "idle";
  private readonly card = byId("trace-card");

  constructor(
    private readonly socket: Socket,
    private readonly workspace: Workspace,
    private readonly player: Player,
  ) {
    // An Alt-click traces one pixel, and leaves the mouse and the keys to the shader.
    player.picked.on((at) => this.pick(at, player.picking || !at.once));
    player.pressed.on(() => this.end());
    player.painted.on(({ final }) => {
      this.atRest = final;
      if (player.playing && player.picking) this.clear("Pause to see the values again.");
      else if (player.playing) this.end();
      this.run();
    });
    workspace.changed.on(() => {
      if (workspace.active?.name !== this.file) this.run();
    });
    player.canvas.addEventListener("keydown", (event) => {
      const [across, up] = arrowOf(event.key);
      if (!this.at || !player.picking || across === undefined || up === undefined) return;
      event.preventDefault();
      const [{ x, y }, stride] = [this.pixel(this.at), event.shiftKey ? 10 : 1];
      this.pick({ x: (x + stride * across + 0.5) / player.size.width, y: (y + stride * up + 0.5) / player.size.height });
    });
  }

  toggle(): void {
    if (this.player.picking) {
      this.end();
    } else {
      this.pick(this.at ?? { x: 0.5, y: 0.5 });
      this.player.canvas.focus();
    }
  }

  private end(): void {
    if (!this.at) return;
    this.aim(undefined, false);
    this.clear("");
  }

  private pixel({ x, y }: Point): Point {
    const { width, height } = this.player.size;
    return { x: clamp(Math.floor(x * width), 0, width - 1), y: clamp(Math.floor(y * height), 0, height - 1) };
  }

  private pick(at: Point, staysOn = true): void {
    this.fresh ||= !this.at;
    if (!this.at) this.clear("Tracing…");
    this.aim({ x: clamp(at.x, 0, 1), y: clamp(at.y, 0, 1) }, staysOn);
    this.player.play(false);
    this.run();
  }

  private aim(at: Point | undefined, picking: boolean): void {
    this.at = at;
    this.player.picking = picking;
    buttonOf("trace").ariaPressed = String(this.player.picking);
    const marker = byId("marker");
    marker.hidden = this.card.hidden = !at;
    if (at) Object.assign(marker.style, { left: `${100 * at.x}%`, bottom: `${100 * at.y}%` });
  }

  private clear(why: string): void {
    if (this.card.textContent === why) return;
    this.socket.cancel("trace");
    this.state = "idle";
    fill(this.card, make("p", { className: "aside" }, why));
    showNotes(this.workspace, "values", []);
  }

  private run(): void {
    if (!this.at || !this.atRest) return;
    if (this.state !== "idle") {
      this.state = "overtaken";
      return;
    }
    this.state = "running";
    this.file = this.workspace.active?.name ?? "";
    const pixel = this.pixel(this.at);
    void this.socket
      .ask("trace", { file: this.file, ...pixel })
      .then(
        (traced) => this.show(traced),
        (error: unknown) => {
          showNotes(this.workspace, "values", []);
          fill(this.card, make("p", { className: "error" }, messageOf(error)));
        },
      )
      .then(() => {
        const again = this.state === "overtaken";
        this.state = "idle";
        if (again) this.run();
      });
  }

  private show({ revision, notes, colour, discarded, truncated, births, pass, pixel: { x, y } }: TraceResult): void {
    // The last text that worked has other lines, and the values that are showing may be another pixel's.
    const isCurrent = revision === this.workspace.revision;
    showNotes(this.workspace, "values", isCurrent ? notes : []);
    if (this.fresh && isCurrent) reveal(this.workspace, notes);
    this.fresh = false;
    const swatch = make("i", { className: "swatch" });
    swatch.style.background = `rgb(${colour.slice(0, 3).map((level) => 255 * clamp(Number(level) || 0, 0, 1)).join(" ")})`;
    let advice = `${this.player.picking ? "Click or drag" : "Alt-click"} for another pixel. Each line has its last visit; point at it for earlier ones.`;
    if (!isCurrent) advice = "This is the last picture that worked. The values come back beside the lines when the shader compiles.";
    else if (truncated) advice = "The pixel's run is too long, so its end is missing.";
    else if (!notes.some((note) => note.file === this.file)) advice = "This pixel runs no statement in the file that is open.";
    fill(
      this.card,
      make("header", {}, make("h3", {}, make("code", {}, `${x}, ${y}`), ` from the bottom left${pass && `, in ${pass}`}`)),
      make("p", { className: "figures colour" }, swatch, discarded ? "discarded" : colour.map(figure).join("  ")),
      ...births.map((birth) => linkTo(this.workspace, birth, birth.text)),
      make("p", { className: "aside" }, advice),
    );
  }
}
