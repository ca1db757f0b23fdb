// Which passes to draw, and when. The rules are those of internal/render: a pass gets this frame's texels from an earlier
// one and the previous frame's from a later one, and it is skipped while its uniforms and its inputs stay as they were.
import { at, type Code, type Form, type Pass, type Size, type Uniform } from "./description";
import type { Device, Texture } from "./device";

/** All that gives the uniforms their values. */
export interface Moment {
  time: number;
  frame: number;
  delta: number;
  mouse: number[];
  pointer: number[];
  /** If it is not today. */
  date?: number[];
  settings: ReadonlyMap<string, number[]>;
}

interface Target {
  pass: Pass;
  size: Size;
  steps: number;
  /** The root needs its texels. */
  read: boolean;
  /** It has a part in feedback, so it is drawn once in a frame and no more. */
  feedback: boolean;
  /** All that decided its texels. */
  key?: string;
  /** The last finished texture. A pass that names itself, or keeps discarded texels, draws into back and swaps. */
  front?: Texture;
  back?: Texture;
}

const floats: Form = { shape: "flat", format: "float", mipmaps: false };

export function today(): number[] {
  const now = new Date();
  return [now.getFullYear(), now.getMonth(), now.getDate(), 3600 * now.getHours() + 60 * now.getMinutes() + now.getSeconds() + now.getMilliseconds() / 1000];
}

/** The passes that one root depends on, and their textures. */
export class Graph {
  /** Whether a frame depends on those before it. */
  readonly feedsBack: boolean;
  size: Size = [0, 0, 1];
  private readonly targets: Target[];
  private readonly root: Target;
  /** The frame that the textures hold. */
  private frame?: number;

  constructor(
    readonly device: Device,
    root: number,
  ) {
    this.targets = device.description.passes.map((pass) => ({ pass, size: [0, 0, 1], steps: 1, read: false, feedback: false }));
    this.root = at(this.targets, root);
    const follow = (target: Target) => {
      if (target.read) return;
      target.read = true;
      target.feedback ||= target.pass.discarded === "kept";
      for (const { from, index, reads } of target.pass.code?.samplers ?? []) {
        if (from !== "pass" || reads === "size") continue;
        const input = at(this.targets, index);
        if (reads === "late") target.feedback = input.feedback = true;
        follow(input);
      }
    };
    follow(this.root);
    this.feedsBack = this.targets.some((target) => target.feedback);
  }

  /** Fits the textures to a picture. Those whose size stays the same keep their texels. */
  resize(width: number, height: number): void {
    this.size = [width, height, 1];
    for (const target of this.targets) {
      const { size, steps, measure } = target.pass;
      const [x = 1, y = 1, z = 1, count = 1] = measure ? this.measure(measure) : [];
      const wanted: Size = size === "picture" ? this.size : size === "measured" ? [x, y, z] : size;
      if (wanted.join() !== target.size.join()) this.drop(target);
      target.size = wanted;
      target.steps = steps === "measured" ? count : steps;
    }
  }

  private measure(code: Code): number[] {
    const pixel = this.device.allocate(floats, [1, 1, 1]);
    this.device.drawInto(pixel);
    this.device.draw(code, pixel.size, code.uniforms.map(() => [...this.size, 0]), []);
    const numbers = this.device.read(pixel.size);
    this.device.free(pixel);
    // A GPU's quotient may fall just short of the whole number that it should be.
    return Array.from(numbers, (x) => Math.min(Math.max(Math.floor(x * (1 + 2 ** -22)), 1), 65536));
  }

  private drop(target: Target): void {
    this.device.free(target.front);
    this.device.free(target.back);
    target.front = target.back = target.key = undefined;
  }

  /** Makes the next frame start its feedback from zeros, and draw its picture whatever the canvas holds. */
  rewind(): void {
    this.frame = this.root.key = undefined;
    for (const target of this.targets) if (target.feedback) this.drop(target);
  }

  /** Draws all that the root reads. */
  advance(moment: Moment): void {
    for (const target of this.targets) {
      if (target.read && target !== this.root && (!target.feedback || moment.frame !== this.frame) && this.isStale(target, moment)) this.drawSteps(target, moment);
    }
    this.frame = moment.frame;
  }

  /** Draws a frame on the canvas. */
  show(moment: Moment): void {
    this.advance(moment);
    if (this.isStale(this.root, moment)) this.drawLayer(this.root, moment, undefined, 0, 0);
  }

  /** Returns one layer of the root as RGBA floats, as a block of sound is drawn. */
  read(moment: Moment, layer: number): Float32Array {
    this.advance(moment);
    this.drawLayer(this.root, moment, this.front(this.root), layer, 0);
    return this.device.read(this.size);
  }

  /** Reports whether a pass has to be drawn, and takes it that it then is. */
  private isStale(target: Target, moment: Moment): boolean {
    const { uniforms = [], samplers = [] } = target.pass.code ?? {};
    const inputs = samplers.map(({ from, index, reads }) => {
      if (from === "picture") return at(this.device.pictures, index).version;
      const input = at(this.targets, index);
      return [input.size, reads === "size" || (reads === "now" && input === target) ? 0 : (input.front?.version ?? 0)];
    });
    const before = target.key;
    target.key = [target.steps, inputs, uniforms.map((uniform) => this.valueOf(uniform, moment, 0, 0))].join();
    return target.key !== before || target.pass.discarded === "kept";
  }

  private front(target: Target): Texture {
    return (target.front ??= this.device.allocate(target.pass, target.size));
  }

  private drawSteps(target: Target, moment: Moment): void {
    const { device } = this;
    const own = target.pass.code?.samplers.filter(({ from, index }) => from === "pass" && this.targets[index] === target) ?? [];
    if (target.front && own.some(({ reads }) => reads === "now")) {
      // With no feedback, the first step reads zeros.
      for (let layer = 0; layer < target.size[2]; layer++) {
        device.drawInto(target.front, layer);
        device.clear();
      }
    }
    const swaps = own.length > 0 || target.pass.discarded === "kept";
    for (let step = 0; step < target.steps; step++) {
      const into = swaps ? (target.back ?? device.allocate(target.pass, target.size)) : this.front(target);
      for (let layer = 0; layer < target.size[2]; layer++) this.drawLayer(target, moment, into, layer, step);
      if (swaps) [target.front, target.back] = [into, target.front];
    }
  }

  private drawLayer({ pass: { code, discarded }, size }: Target, moment: Moment, into: Texture | undefined, layer: number, step: number): void {
    if (!code) return;
    const { device } = this;
    const textures = code.samplers.map(({ from, index }) => (from === "picture" ? at(device.pictures, index) : this.front(at(this.targets, index))));
    const units = device.units(code, textures);
    device.drawInto(into, layer);
    if (discarded === "zero") device.clear();
    device.draw(code, size, code.uniforms.map((uniform) => this.valueOf(uniform, moment, layer, step)), units);
  }

  private valueOf(uniform: Uniform, moment: Moment, layer: number, step: number): number[] {
    const given = uniform.parameter === undefined ? this.meant(uniform, moment, layer, step) : moment.settings.get(uniform.parameter);
    return given ? uniform.value.map((own, i) => given[i] ?? own) : uniform.value;
  }

  private meant({ meaning, value, passes = [] }: Uniform, moment: Moment, layer: number, step: number): number[] | undefined {
    switch (meaning) {
      case "resolution":
        return this.size;
      case "time":
      case "frame":
      case "delta":
        return [moment[meaning]];
      case "rate":
        return [1 / moment.delta];
      case "mouse":
      case "pointer":
        return moment[meaning];
      case "date":
        return moment.date ?? today();
      case "layer":
        return [layer];
      case "step":
        return [step];
      case "times":
        return value.map((plays) => plays * moment.time);
      case "sizes":
        return passes.flatMap((index, i) => {
          const input = this.targets[index];
          if (!input) return value.slice(3 * i, 3 * i + 3);
          return [input.size[0], input.size[1], input.pass.shape === "cube" ? 1 : input.size[2]];
        });
      case undefined:
        return undefined;
    }
  }
}
