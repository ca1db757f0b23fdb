// Plays a shader on a canvas with WebGL 2. It knows nothing of the page around it.
// docs/export.md describes the public members.
import { at, type Description, type Parameter } from "./description";
import { Device } from "./device";
import { Graph, type Moment, today } from "./graph";
import { Input } from "./input";
import { Scaler } from "./scaler";
import { soundSide, Speaker } from "./speaker";

export type { Description, Parameter };

/** The frames in a second of a seek, as in welkin render. */
const seekRate = 60;
/** How many frames of a seek are drawn before the page gets a turn. */
const seekBatch = 10;
/** The most seconds that one frame moves the time on. */
const longestFrame = 0.25;
/** The date of a seek, as in welkin render. */
const seekDate = (seconds: number) => [2020, 0, 1, seconds];

/** It sends "change" when a parameter, playing, muted or error changes. The canvas is clear while it has no picture. */
export class Player extends EventTarget {
  /** Says whether the shader can be drawn, once that is known. */
  ready: Promise<boolean>;
  readonly parameters: readonly Parameter[];
  readonly hasSound: boolean;
  /** Why it cannot be drawn. */
  error?: Error;

  readonly #canvas: HTMLCanvasElement;
  readonly #description: Description;
  readonly #settings = new Map<string, number[]>();
  readonly #scaler = new Scaler();
  readonly #life = new AbortController();
  readonly #input = new Input();
  #device?: Device;
  #graphs?: { image: Graph; sound?: Graph };
  #speaker?: Speaker;
  #clock = { time: 0, frame: 0, delta: 1 / seekRate };
  /** Many shaders move by the date, so it too stands still in a pause. */
  #date = today();
  #playing: boolean;
  #inView = true;
  /** Stands for the seek that is under way. */
  #seek?: object;
  #requested = false;
  /** When the last frame was drawn, unless there has been a rest since. */
  #last?: number;

  /** The canvas must get its size from CSS. The mouse and the keys are read from source. */
  constructor(canvas: HTMLCanvasElement, description: Description, source: GlobalEventHandlers = canvas) {
    super();
    this.#canvas = canvas;
    this.#description = description;
    this.parameters = description.parameters;
    this.hasSound = description.sound !== undefined;
    const { signal } = this.#life;
    this.#input.listen(canvas, source, signal, () => this.#request());

    const calm = matchMedia("(prefers-reduced-motion: reduce)");
    this.#playing = !calm.matches;
    calm.addEventListener("change", () => (calm.matches ? this.pause() : this.play()), { signal });

    const resized = new ResizeObserver(() => this.#request());
    const scrolled = new IntersectionObserver((entries) => {
      this.#inView = entries.at(-1)?.isIntersecting ?? true;
      this.#rest();
    });
    for (const observer of [resized, scrolled]) {
      observer.observe(canvas);
      signal.addEventListener("abort", () => observer.disconnect());
    }
    const followRatio = () => {
      matchMedia(`(resolution: ${devicePixelRatio}dppx)`).addEventListener("change", followRatio, { signal, once: true });
      this.#request();
    };
    followRatio();
    document.addEventListener("visibilitychange", () => this.#rest(), { signal });

    const lost = (event: Event) => {
      event.preventDefault(); // or the browser would not restore it
      this.#device = undefined;
      this.#unload();
    };
    canvas.addEventListener("webglcontextlost", lost, { signal });
    canvas.addEventListener("webglcontextrestored", () => void (this.ready = this.#load()), { signal });
    this.ready = this.#load();
  }

  get time(): number {
    return this.#clock.time;
  }

  get playing(): boolean {
    return this.#playing;
  }

  play(): void {
    this.#playing = true;
    this.#rest();
    this.#announce();
  }

  pause(): void {
    this.#playing = false;
    this.#rest();
    this.#announce();
  }

  get muted(): boolean {
    return !this.#speaker;
  }

  set muted(muted: boolean) {
    if (muted) void this.#speaker?.context.close();
    this.#speaker = muted || !this.hasSound ? undefined : (this.#speaker ?? new Speaker());
    this.#announce();
  }

  get(name: string): number[] {
    return [...(this.#settings.get(name) ?? this.#parameter(name).value)];
  }

  /** Takes what --set does: a number, a boolean, a list of them, or #rrggbb. One number fills a vector. */
  set(name: string, value: number | boolean | string | readonly (number | boolean)[]): void {
    const { kind } = this.#parameter(name);
    const old = this.get(name);
    let numbers: number[];
    if (typeof value === "string" && /^#([\da-f]{2}){3,4}$/i.test(value)) {
      numbers = (value.match(/\w\w/g) ?? []).map((pair) => parseInt(pair, 16) / 255);
      if (numbers.length === 3 && old.length === 4) numbers.push(1);
    } else if (typeof value === "object") {
      numbers = Array.from(value, Number);
    } else {
      numbers = old.map(() => (value === "" ? NaN : Number(value)));
    }
    if (numbers.length !== old.length || !numbers.every(Number.isFinite)) {
      throw new RangeError(`'${name}' takes ${old.length === 1 ? "a number" : `${old.length} numbers`}, but was given ${JSON.stringify(value)}`);
    }
    this.#settings.set(name, kind === "whole" ? numbers.map(Math.round) : kind === "bool" ? numbers.map((x) => Number(x !== 0)) : numbers);
    this.#request();
    this.#announce();
  }

  /** Goes to a time. Feedback is played again from frame 0. It resolves once the frame is drawn, or a later seek has taken over. */
  async seek(seconds: number): Promise<void> {
    if (!Number.isFinite(seconds)) throw new RangeError(`cannot seek to ${seconds}`);
    const seek = (this.#seek = {});
    const clock = { time: seconds, frame: Math.round(seconds * seekRate), delta: 1 / seekRate };
    this.#rest();
    await this.ready;
    const graph = this.#graphs?.image;
    const stands = () => this.#seek === seek && this.#graphs?.image === graph;
    if (graph && stands()) {
      this.#guarded(() => this.#fit(graph));
      graph.rewind();
      for (let frame = 0; graph.feedsBack && frame < clock.frame && stands(); frame++) {
        this.#guarded(() => graph.advance({ ...this.#moment(graph), ...clock, frame, time: frame / seekRate, date: seekDate(frame / seekRate) }));
        if ((frame + 1) % seekBatch === 0) await graph.device.idle();
      }
    }
    if (this.#seek !== seek) return;
    this.#clock = clock;
    this.#date = seekDate(seconds);
    if (graph && stands()) this.#guarded(() => this.#show(graph));
    this.#seek = undefined;
    this.#rest();
  }

  /** Stops for good, and frees the GPU's memory. The canvas can then be given to another player. */
  destroy(): void {
    this.#life.abort();
    this.muted = true;
    this.#unload();
  }

  #parameter(name: string): Parameter {
    const found = this.parameters.find((parameter) => parameter.name === name);
    if (!found) throw new RangeError(`the shader has no live parameter '${name}'; it has ${this.parameters.map((p) => p.name).join(", ") || "none"}`);
    return found;
  }

  #announce(): void {
    this.dispatchEvent(new Event("change"));
  }

  async #load(): Promise<boolean> {
    this.#unload();
    const gl = this.#canvas.getContext("webgl2", { alpha: false, antialias: false, depth: false });
    const device = (this.#device = gl ? new Device(gl, this.#description) : undefined);
    try {
      if (!device) throw new Error("this browser has no WebGL 2");
      await device.load();
      if (this.#device !== device) return false;
      const { image, sound } = this.#description;
      this.#graphs = { image: new Graph(device, image), sound: sound === undefined ? undefined : new Graph(device, sound) };
      this.#graphs.sound?.resize(soundSide, soundSide);
      this.#input.keysChanged = true;
      this.#rest();
      return true;
    } catch (error) {
      if (this.#device === device) this.#fail(error);
      return false;
    } finally {
      // It may have made textures since it was given up.
      if (this.#life.signal.aborted) device?.destroy();
    }
  }

  #unload(): void {
    this.#device?.destroy();
    this.#device = this.#graphs = undefined;
    this.#canvas.style.opacity = "0";
    this.#speaker?.stop();
  }

  #fail(error: unknown): void {
    // A lost context makes any call fail, and is no fault of the shader's.
    if (!this.#device?.gl.isContextLost()) this.error = error instanceof Error ? error : new Error(String(error));
    this.#unload();
    this.#announce();
  }

  #guarded(draw: () => void): void {
    try {
      draw();
    } catch (error) {
      this.#fail(error);
    }
  }

  /** Stops the clock and the sound. The next frame starts them again, if the shader is playing and can be seen. */
  #rest(): void {
    this.#last = undefined;
    this.#speaker?.stop();
    this.#request();
  }

  #request(): void {
    if (this.#requested) return;
    this.#requested = true;
    requestAnimationFrame((now) => {
      this.#requested = false;
      const graphs = this.#graphs;
      // A canvas that has just been hidden has no size, and the observer has yet to say so.
      const seen = this.#inView && !document.hidden && this.#canvas.clientWidth > 0;
      if (graphs && seen && !this.#seek) this.#guarded(() => this.#tick(now, graphs.image, graphs.sound));
    });
  }

  #tick(now: number, image: Graph, sound: Graph | undefined): void {
    const interval = this.#playing ? (now - (this.#last ?? now)) / 1000 : 0;
    if (interval > 0) {
      const delta = Math.min(interval, longestFrame);
      this.#clock = { time: this.#clock.time + delta, frame: this.#clock.frame + 1, delta };
      // A change of size restarts feedback, which is worth it only to be rid of a low frame rate.
      this.#scaler.measure(interval, !image.feedsBack);
    }
    if (this.#playing) this.#date = today();
    this.#fit(image);
    this.#show(image);
    if (interval > 0 || !this.#playing) this.#input.endFrame();
    if (!this.#playing) return;
    if (sound) this.#speaker?.follow(this.time, (block) => sound.read({ ...this.#moment(sound), time: 0, frame: 0, delta: 1 / seekRate }, block));
    this.#last = now;
    this.#request();
  }

  /** Gives the canvas its pixels. Feedback cannot outlast a change of size, so it starts again. */
  #fit(graph: Graph): void {
    const canvas = this.#canvas;
    const { gl } = graph.device;
    const { clientWidth, clientHeight } = canvas;
    const ratio = devicePixelRatio * this.#scaler.scale;
    const [width = 1, height = 1] = [clientWidth, clientHeight].map((side) => Math.max(Math.round(side * ratio), 1));
    if (canvas.width === width && canvas.height === height && graph.size[0] > 0) return;
    [canvas.width, canvas.height] = [width, height];
    graph.resize(gl.drawingBufferWidth, gl.drawingBufferHeight);
    graph.rewind();
    if (graph.feedsBack) this.#clock = { time: 0, frame: 0, delta: 1 / seekRate };
  }

  #moment(graph: Graph): Moment {
    return { ...this.#clock, ...this.#input.places(graph.size), date: this.#date, settings: this.#settings };
  }

  #show(graph: Graph): void {
    const { device } = graph;
    this.#description.pictures.forEach(({ keyboard }, i) => {
      if (keyboard && this.#input.keysChanged) device.fill(at(device.pictures, i), this.#input.keys);
    });
    this.#input.keysChanged = false;
    graph.show(this.#moment(graph));
    this.#canvas.style.opacity = "";
  }
}
