import { Signal } from "./dom";
import type { Gpu } from "./gpu";
import { frameRate } from "./protocol";
import { Scaler } from "./webgl/scaler";

/** What the picture is to be. */
export interface Wanted {
  index: number;
  playing: boolean;
  feedsBack: boolean;
  size: { width: number; height: number };
}

/** The most milliseconds that one frame moves the time on, so that a page that was hidden carries on where it was. */
const longestFrame = 250;

/** Draws the moving picture on the GPU, over welkin's, and keeps the time meanwhile. */
export class Motion {
  /** A frame has been drawn. */
  readonly drawn = new Signal<number>();
  private readonly scaler = new Scaler();
  private requested = false;
  private active = false;
  /** When the last frame was drawn, unless there has been a rest since, and the part of a frame that had passed by then. */
  private last?: { at: number; spare: number };

  constructor(
    private readonly gpu: Gpu,
    private readonly wanted: () => Wanted,
  ) {}

  get showing(): boolean {
    return !this.gpu.canvas.hidden;
  }

  /** Draws the picture as it now is, and goes on while it plays. */
  start(): void {
    this.active = true;
    this.request();
  }

  /** Draws no more. The last frame stays up until it is hidden. */
  stop(): void {
    this.active = false;
    this.last = undefined;
  }

  hide(): void {
    this.stop();
    this.gpu.canvas.hidden = true;
  }

  private request(): void {
    if (this.requested) return;
    this.requested = true;
    requestAnimationFrame((now) => {
      this.requested = false;
      if (this.active) this.tick(now);
    });
  }

  private tick(now: number): void {
    const { index, playing, feedsBack, size } = this.wanted();
    const last = playing ? this.last : undefined;
    const interval = Math.min(now - (last?.at ?? now), longestFrame);
    const passed = (last?.spare ?? 0) + (interval * frameRate) / 1000;
    // Feedback can neither skip a frame nor change its size.
    const frames = feedsBack ? Math.min(Math.round(passed), 1) : Math.round(passed);
    const side = (full: number) => Math.max(Math.round(full * (feedsBack ? 1 : this.scaler.scale)), 1);
    const drawn = this.gpu.draw(index + frames, side(size.width), side(size.height));
    if (drawn !== index + frames || playing) this.request();
    if (drawn === undefined) return;
    if (last && !feedsBack) this.scaler.measure(interval / 1000, true);
    if (frames > 0 || !playing) this.gpu.input.endFrame();
    this.last = playing ? { at: now, spare: Math.min(passed - frames, 0.5) } : undefined;
    this.gpu.canvas.hidden = false;
    if (drawn >= index) this.drawn.raise(drawn);
  }
}
