import { buttonOf } from "./commands";
import { byId, clamp, fill, make, paint, debounce, Signal } from "./dom";
import { FeedbackFit } from "./fit";
import { Gpu } from "./gpu";
import { Motion } from "./motion";
import type { Build, Picture, ProbeRequest } from "./protocol";
import type { Socket } from "./socket";
import { Timeline } from "./timeline";
import type { Workspace } from "./workspace";

export interface Point {
  x: number;
  y: number;
}

const widestFit = 1920;
/** How long the picture may lag behind the text before the page says so. */
const badgeDelay = 600;
const remarkTime = 6000;
/** A picture at rest that comes within so many milliseconds of a change may have been drawn before it. */
const overtakenWithin = 100;

/** The picture, and the means to move it in time. */
export class Player {
  readonly canvas = byId("picture", HTMLCanvasElement);
  readonly painted = new Signal<Picture>();
  /** A frame has been shown, by welkin or by the GPU, or the picture has been paused. */
  readonly moved = new Signal<number>();
  /** A place that was clicked to be inspected, as fractions of the picture from its bottom left. */
  readonly picked = new Signal<Point & { once: boolean }>();
  /** The picture was pressed for the shader's own use, or for its camera. */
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
  /** When the user last changed what the GPU draws. */
  private touchedAt = 0;
  /** The GPU draws the moving picture, and so the page keeps the time. */
  private onGpu = false;
  private remarked = "";
  private readonly forgetRemark = debounce(remarkTime, () => this.remark(""));
  private readonly gpu: Gpu;
  private readonly motion: Motion;
  private readonly timeline = new Timeline(() => this.play(false), (index) => this.stopAt(index));
  private readonly sizes = byId("size", HTMLSelectElement);

  constructor(
    private readonly socket: Socket,
    private readonly workspace: Workspace,
  ) {
    const gpu = (this.gpu = new Gpu(socket, workspace));
    this.motion = new Motion(gpu, () => ({ index: this.index, playing: this.playing, feedsBack: this.feedsBack, size: this.size }));
    this.motion.drawn.on((index) => this.showFrame(index, gpu.canvas, false));
    gpu.adjusted.on(() => this.touch());
    gpu.changed.on(() => {
      if (gpu.reason) this.motion.hide();
      if (gpu.reason && gpu.forced) this.remark(`welkin is drawing, since ${gpu.reason}`);
      this.sendDisplay();
    });
    socket.on("picture", (news, pixels) => this.take(news, pixels));
    socket.closed.on(() => this.play(false));
    workspace.built.on((build) => this.receive(build));
    const remind = debounce(badgeDelay + 1, () => this.showBadge());
    for (const signal of [workspace.changed, workspace.built]) signal.on(remind);
    workspace.changed.on(() => (this.editedAt = performance.now()));
    remind();
    new ResizeObserver(debounce(100, () => this.sendDisplay())).observe(this.canvas);
    this.sizes.onchange = () => this.sendDisplay();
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
    const stops = this.playing && !playing;
    this.playing = playing;
    this.times = [];
    this.sendDisplay();
    if (stops && this.onGpu) this.seek(this.index);
    if (stops) this.moved.raise(this.index);
  }

  step(frames: number): void {
    if (this.playing) this.play(false);
    else if (this.onGpu) this.seek(this.index + frames);
    else this.socket.tell("step", frames);
  }

  seek(index: number): void {
    this.index = clamp(index, 0, 2 ** 30);
    this.socket.tell("seek", this.index);
    this.timeline.show(this.index);
    this.touch();
  }

  point(at: Point, down: boolean): void {
    this.socket.tell("pointer", { ...at, down });
    this.gpu.input.point(at, down);
    this.touch();
  }

  key(code: number, down: boolean): void {
    this.socket.tell("key", { code, down });
    this.gpu.input.setKey(code, down);
    this.touch();
  }

  /** Says something over the picture, for a few seconds. */
  remark(text: string): void {
    this.remarked = text;
    this.showBadge();
    if (text) this.forgetRemark();
  }

  /** Has the GPU show a change at once. The server follows with the picture at rest. */
  private touch(): void {
    if (!this.onGpu) {
      this.gpu.input.endFrame();
      return;
    }
    this.touchedAt = performance.now();
    this.canvas.dataset.final = "false";
    this.motion.start();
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
    const wasOnGpu = this.onGpu;
    this.onGpu = this.gpu.ready && !this.probe;
    const display = { ...this.size, playing: this.playing, probe: this.probe, webgl: this.onGpu };
    if (JSON.stringify(display) !== this.sentDisplay) this.socket.tell("display", display);
    this.sentDisplay = JSON.stringify(display);
    if (!wasOnGpu || this.onGpu) return;
    this.motion.stop();
    if (this.playing) this.seek(this.index);
  }

  private receive(build: Build): void {
    [this.broken, this.compiled] = [!build.works, build.revision];
    this.showBadge();
    if (!build.works) return;
    // Measuring the pane lays the page out, just as the picture is coming.
    if (build.feedsBack !== this.feedsBack) this.sendDisplay();
    this.feedsBack = build.feedsBack;
    const views = byId("views");
    const labels = ["", ...build.buffers];
    if (views.dataset.labels !== labels.join()) {
      views.dataset.labels = labels.join();
      const buttons = labels.map((value) => make("button", { value, onclick: () => this.workspace.viewBuffer(value) }, value || "Image"));
      fill(views, make("h2", {}, "Show"), ...buttons).hidden = labels.length === 1;
    }
    for (const button of views.querySelectorAll("button")) button.ariaPressed = String(button.value === build.view);
  }

  /** Takes in a frame of the server's. It has no pixels if it is left to the GPU. */
  private take(news: Picture, pixels?: ImageData): void {
    this.last = news;
    if (pixels) {
      paint(this.canvas, pixels);
      this.hasPicture = true;
      if (!this.onGpu) this.motion.hide();
      else if (news.final) this.comeToRest(news);
    } else if (this.onGpu && !news.problems) {
      this.motion.start();
    }
    // A hidden page has no animation frames, and so the server stops drawing for it.
    if (++this.unanswered === 1) requestAnimationFrame(() => this.answer());
  }

  /** Shows welkin's picture at rest in place of the GPU's, once it is sure that no change has overtaken it. */
  private comeToRest(news: Picture): void {
    if (news !== this.last || news.index !== this.index || this.playing) return;
    const wait = this.touchedAt + overtakenWithin - performance.now();
    if (wait > 0) {
      setTimeout(() => this.comeToRest(news), wait);
      return;
    }
    this.motion.hide();
    this.canvas.dataset.final = "true";
    this.showFrame(this.index, this.canvas, true);
  }

  private answer(): void {
    for (; this.unanswered > 0; this.unanswered--) this.socket.tell("painted", null);
    if (!this.last) return;
    const { index, wanted, final } = this.last;
    Object.assign(this.canvas.dataset, { index, final: final && !this.motion.showing });
    this.canvas.classList.toggle("exact", final && this.canvas.width < 0.6 * this.canvas.clientWidth);
    if (!this.onGpu && this.playing && this.sizes.value === "" && !this.probe && this.feedbackFit.shrinks(this.last, this.canvas.width)) this.sendDisplay();
    if (!this.motion.showing) this.showFrame(this.onGpu || this.timeline.held ? this.index : wanted, this.canvas, final);
    this.showBadge();
    this.painted.raise(this.last);
  }

  private showFrame(index: number, { width, height }: HTMLCanvasElement, final: boolean): void {
    const now = performance.now();
    this.times = [...this.times.filter((time) => time > now - 1000), now];
    const rate = Math.round((1000 * (this.times.length - 1)) / (now - (this.times[0] ?? 0)));
    const pace = this.playing && rate ? `${rate} fps` : final || this.playing ? "" : "draft";
    if (this.hasPicture) fill(byId("rate"), pace, make("span", {}, `${pace && " · "}${width}×${height}`)).title = `${width}×${height}`;
    this.index = index;
    this.timeline.show(index);
    this.moved.raise(index);
  }

  private showBadge(): void {
    const { last } = this;
    const failed = this.broken || (last?.problems?.some((problem) => problem.severity === "error") ?? false);
    let text = last?.legend?.expression ?? this.remarked;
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
}
