import { buttonOf } from "./commands";
import { fillSlider } from "./controls";
import { byId, clamp, drag, fill, make, paint, debounce, Signal } from "./dom";
import { FeedbackFit } from "./fit";
import { type Build, frameRate, type Picture, type ProbeRequest } from "./protocol";
import type { Socket } from "./socket";
import { secondsIn } from "./time";
import type { Workspace } from "./workspace";

export interface Point {
  x: number;
  y: number;
}

const widestFit = 1920;
const shortestRange = 30 * frameRate;
/** How long the picture may lag behind the text before the page says so. */
const badgeDelay = 600;

/** The picture, and the means to move it in time. */
export class Player {
  readonly canvas = byId("picture", HTMLCanvasElement);
  readonly painted = new Signal<Picture>();
  /** A place that was clicked to be inspected, as fractions of the picture from its bottom left. */
  readonly picked = new Signal<Point & { once: boolean }>();
  /** The picture was pressed for the shader's own use. */
  readonly pressed = new Signal();
  /** Clicks are for the lab, even if the shader reads the mouse. */
  picking = false;
  playing = !matchMedia("(prefers-reduced-motion: reduce)").matches;
  size = { width: 0, height: 0 };
  private readonly feedbackFit = new FeedbackFit();
  private editedAt = performance.now();
  private compiled = 0;
  private index = 0;
  private probe: ProbeRequest | null = null;
  private sentDisplay = "";
  private broken = false;
  private feedsBack = false;
  private hasPicture = false;
  private last?: Picture;
  private unanswered = 0;
  private times: number[] = [];
  private readonly scrubber = byId("scrubber", HTMLInputElement);
  private readonly clock = byId("time", HTMLInputElement);
  private readonly sizes = byId("size", HTMLSelectElement);

  constructor(
    private readonly socket: Socket,
    private readonly workspace: Workspace,
  ) {
    socket.on("picture", (news, pixels) => {
      if (pixels) paint(this.canvas, pixels);
      this.hasPicture ||= pixels !== undefined;
      this.last = news;
      // A hidden page has no animation frames, and so the server stops drawing for it.
      if (++this.unanswered === 1) requestAnimationFrame(() => this.answer());
    });
    workspace.built.on((build) => this.receive(build));
    const remind = debounce(badgeDelay + 1, () => this.showBadge());
    for (const signal of [workspace.changed, workspace.built]) signal.on(remind);
    workspace.changed.on(() => (this.editedAt = performance.now()));
    remind();
    new ResizeObserver(debounce(100, () => this.sendDisplay())).observe(this.canvas);
    this.sizes.onchange = () => this.sendDisplay();
    this.scrubber.oninput = () => this.stopAt(this.scrubber.valueAsNumber);
    this.clock.onfocus = () => {
      this.play(false);
      this.clock.select();
    };
    this.clock.onchange = () => {
      const seconds = secondsIn(this.clock.value);
      if (!Number.isNaN(seconds)) this.stopAt(Math.round(frameRate * seconds));
      this.clock.value = (this.index / frameRate).toFixed(2);
    };
    this.scrubber.onpointerup = () => setTimeout(() => this.showTime());
    this.canvas.onmousedown = (event) => this.press(event);
    this.listenToKeys();
    this.resume();
  }

  /** Returns the part of an address that opens a shader where this one's timeline stands. */
  moment(): string {
    return new URLSearchParams({ frame: String(this.index), playing: String(this.playing), size: this.sizes.value }).toString();
  }

  private resume(): void {
    const address = new URLSearchParams(location.hash.slice(1));
    if (address.has("frame")) {
      this.playing = address.get("playing") === "true";
      this.sizes.value = address.get("size") ?? "";
    }
    this.sendDisplay();
    if (!address.has("frame")) return;
    this.seek(Math.round(Number(address.get("frame"))) || 0);
    for (const name of ["frame", "playing", "size"]) address.delete(name);
    history.replaceState(null, "", `#${address.toString()}`);
  }

  play(playing: boolean): void {
    this.playing = playing;
    this.times = [];
    this.sendDisplay();
  }

  step(frames: number): void {
    if (this.playing) this.play(false);
    else this.socket.tell("step", frames);
  }

  seek(index: number): void {
    this.index = clamp(index, 0, 2 ** 30);
    this.socket.tell("seek", this.index);
    this.showTime();
  }

  showProbe(probe: ProbeRequest | null): void {
    this.probe = probe;
    this.sendDisplay();
  }

  private stopAt(index: number): void {
    this.play(false);
    this.seek(index);
  }

  private sendDisplay(): void {
    const [width, height] = this.sizes.value.split("×").map(Number);
    const shown = clamp(2 * Math.round((this.canvas.clientWidth * devicePixelRatio) / 2), 16, widestFit);
    const fit = this.workspace.build?.feedsBack ? this.feedbackFit.width : shown;
    this.size = width && height ? { width, height } : { width: fit, height: Math.round((fit * 9) / 16) };
    byId("screen").style.setProperty("--aspect", String(width && height ? width / height : 16 / 9));
    buttonOf("play").ariaPressed = String(this.playing);
    const display = { ...this.size, playing: this.playing, probe: this.probe };
    if (JSON.stringify(display) !== this.sentDisplay) this.socket.tell("display", display);
    this.sentDisplay = JSON.stringify(display);
  }

  private receive(build: Build): void {
    [this.broken, this.compiled] = [!build.works, build.revision];
    this.showBadge();
    if (!build.works) return;
    // Measuring the pane lays the page out, just as the picture is coming.
    if (build.feedsBack !== this.feedsBack) this.sendDisplay();
    this.feedsBack = build.feedsBack;
    this.canvas.title = build.readsMouse ? "Drag for iMouse. Alt-click to trace a pixel." : "";
    const views = byId("views");
    const labels = ["", ...build.buffers];
    if (views.dataset.labels !== labels.join()) {
      views.dataset.labels = labels.join();
      const buttons = labels.map((value) => make("button", { value, onclick: () => this.workspace.viewBuffer(value) }, value || "Image"));
      fill(views, make("h2", {}, "Show"), ...buttons).hidden = labels.length === 1;
    }
    for (const button of views.querySelectorAll("button")) button.ariaPressed = String(button.value === build.view);
  }

  private answer(): void {
    for (; this.unanswered > 0; this.unanswered--) this.socket.tell("painted", null);
    if (!this.last) return;
    const { index, wanted, final } = this.last;
    if (!this.scrubber.matches(":active")) this.index = wanted;
    Object.assign(this.canvas.dataset, { index, final });
    this.canvas.classList.toggle("exact", final && this.canvas.width < 0.6 * this.canvas.clientWidth);
    if (this.playing && this.sizes.value === "" && !this.probe && this.feedbackFit.shrinks(this.last, this.canvas.width)) this.sendDisplay();
    const now = performance.now();
    this.times = [...this.times.filter((time) => time > now - 1000), now];
    const rate = Math.round((1000 * (this.times.length - 1)) / (now - (this.times[0] ?? 0)));
    const pace = this.playing && rate ? `${rate} fps · ` : final || this.playing ? "" : "draft · ";
    fill(byId("rate"), this.hasPicture && `${pace}${this.canvas.width}×${this.canvas.height}`);
    this.showTime();
    this.showBadge();
    this.painted.raise(this.last);
  }

  private showTime(): void {
    // The range is the least that holds the frame, but it does not change under the user's hand.
    if (!this.scrubber.matches(":active")) this.scrubber.max = String(shortestRange * 2 ** Math.max(Math.ceil(Math.log2(this.index / shortestRange)), 0));
    this.scrubber.ariaValueText = `${(this.index / frameRate).toFixed(2)} seconds`;
    this.scrubber.valueAsNumber = this.index;
    fillSlider(this.scrubber);
    if (document.activeElement !== this.clock) this.clock.value = (this.index / frameRate).toFixed(2);
    this.clock.title = `Frame ${this.index}`;
  }

  private showBadge(): void {
    const { last } = this;
    const failed = this.broken || (last?.problems?.some((problem) => problem.severity === "error") ?? false);
    let text = last?.legend?.expression ?? "";
    if (failed) text = this.hasPicture ? "Last picture that worked" : "No picture until the error is mended";
    else if (last && last.wanted - last.index > 2) text = `Replaying the buffers: frame ${last.index} of ${last.wanted}`;
    else if (performance.now() - this.editedAt > badgeDelay) {
      if (this.compiled !== this.workspace.revision) text = "Compiling…";
      else if (last?.serial !== this.workspace.build?.serial) text = "Drawing…";
    }
    const badge = byId("badge");
    if (badge.textContent !== text) fill(badge, text);
    badge.hidden = text === "";
    badge.className = failed ? "failed" : "";
  }

  private press(event: MouseEvent): void {
    if (event.button !== 0) return;
    const pointOf = ({ clientX, clientY }: MouseEvent): Point => {
      const box = this.canvas.getBoundingClientRect();
      return { x: clamp((clientX - box.left) / box.width, 0, 1), y: clamp((box.bottom - clientY - 0.5) / box.height, 0, 1) };
    };
    const picks = this.picking || event.altKey || !this.workspace.build?.readsMouse;
    const report = (at: MouseEvent, down: boolean) => {
      if (!picks) this.socket.tell("pointer", { ...pointOf(at), down });
      else if (down) this.picked.raise({ ...pointOf(at), once: event.altKey });
    };
    // A click that only gives a game the keyboard should not stop it.
    if (picks && !this.picking && !event.altKey && this.workspace.build?.readsKeys) return;
    if (!picks) this.pressed.raise();
    report(event, true);
    drag((at) => report(at, true), (at) => report(at, false));
  }

  private listenToKeys(): void {
    const held = new Set<number>();
    const tell = (code: number, down: boolean) => {
      if (down) held.add(code);
      else held.delete(code);
      this.socket.tell("key", { code, down });
    };
    const hear = (event: KeyboardEvent) => {
      const down = event.type === "keydown";
      // eslint-disable-next-line @typescript-eslint/no-deprecated -- Shadertoy's keyboard is laid out by these codes.
      const code = event.keyCode;
      if (!down && held.has(code)) tell(code, false);
      if (!down || !this.workspace.build?.readsKeys || this.picking) return;
      tell(code, true);
      if (event.key !== "Tab" && !event.ctrlKey && !event.metaKey && !/^F\d/.test(event.key)) event.preventDefault();
    };
    this.canvas.addEventListener("keydown", hear);
    this.canvas.addEventListener("keyup", hear);
    this.canvas.onblur = () => {
      for (const code of held) tell(code, false);
    };
  }
}
