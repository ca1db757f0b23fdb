import { byId, debounce, messageOf, Signal } from "./dom";
import type { Build, Trial } from "./protocol";
import type { Socket } from "./socket";
import { momentAt, objection } from "./trial";
import { at, type Description } from "./webgl/description";
import { Device } from "./webgl/device";
import { Graph } from "./webgl/graph";
import { Input } from "./webgl/input";
import type { Workspace } from "./workspace";

/** How long the text must rest before the browser compiles it, which may take far longer than welkin does. */
const loadDelay = 300;
/** How many frames of feedback are replayed before the page gets a turn. */
const replayBatch = 10;
/** How many frames the GPU may have in hand. With more, a slow one would pile them up; with one, a fast one would wait. */
const maxUnfinished = 2;

/** Returns what decides a description's code. The values of its parameters do not. */
const codeOf = ({ passes }: Description) => JSON.stringify(passes, (_, part: { parameter?: string } | null) => (part?.parameter ? { ...part, value: [] } : part));

/** Whether the browser has WebGL, but only on the processor, where welkin is far faster. */
function isEmulated(): boolean {
  const gl = document.createElement("canvas").getContext("webgl2", { failIfMajorPerformanceCaveat: true });
  const info = gl?.getExtension("WEBGL_debug_renderer_info");
  const name = info ? String(gl?.getParameter(info.UNMASKED_RENDERER_WEBGL)) : "";
  gl?.getExtension("WEBGL_lose_context")?.loseContext();
  return !gl || /swiftshader|llvmpipe|software|basic render/i.test(name);
}

/** Keeps the shader loaded on the viewer's GPU, whenever that may draw the moving picture in welkin's place. */
export class Gpu {
  readonly canvas = byId("moving", HTMLCanvasElement);
  readonly input = new Input();
  /** It has become ready, or has stopped being so, or has another reason. */
  readonly changed = new Signal();
  /** A slider has moved a parameter that it can set. */
  readonly adjusted = new Signal();
  /** Why it is not ready, unless it soon may be. */
  reason = "";
  private readonly choice = byId("drawer", HTMLSelectElement);
  private loaded?: { graph: Graph; code: string; revision: number };
  private pictures = { name: "", list: [] as Description["pictures"] };
  private settings = new Map<string, number[]>();
  /** The last revision that did more than move a parameter that the GPU can set. */
  private rewritten = 0;
  /** The last frame of feedback that has been drawn. */
  private reached = -1;
  /** The last code that failed its trial. */
  private rejected = { code: "", why: "" };
  private emulated?: boolean;
  private unfinished = 0;
  /** Stands for the loading that is under way. */
  private loading?: object;

  constructor(
    private readonly socket: Socket,
    private readonly workspace: Workspace,
  ) {
    const loadSoon = debounce(loadDelay, () => this.load());
    workspace.sent.on((moved) => this.follow(moved));
    workspace.built.on(({ works }) => {
      if (!works) return;
      this.loading = undefined;
      socket.cancel("webgl");
      if (this.loaded && this.rewritten > this.loaded.revision) this.unload("");
      loadSoon();
    });
    this.choice.onchange = () => {
      // Choosing again judges afresh.
      [this.emulated, this.rejected] = [undefined, { code: "", why: "" }];
      this.unload("");
      this.load();
    };
    this.canvas.addEventListener("webglcontextlost", (event) => {
      event.preventDefault(); // or the browser would not restore it for the next edit
      this.unload("the browser has reset the GPU");
    });
  }

  get ready(): boolean {
    return this.loaded !== undefined;
  }

  /** The user has asked for the GPU, whatever it draws. */
  get forced(): boolean {
    return this.choice.value === "gpu";
  }

  /** Draws a frame, or of feedback, as far towards it as is quick. It returns the frame drawn, or nothing while the GPU is behind. */
  draw(frame: number, width: number, height: number): number | undefined {
    const graph = this.loaded?.graph;
    if (!graph || this.unfinished >= maxUnfinished) return undefined;
    try {
      if (graph.device.ranOut()) throw new Error("a loop is too long for the GPU");
      const drawn = this.show(graph, frame, width, height);
      this.unfinished++;
      void graph.device.idle().then(() => this.unfinished--);
      return drawn;
    } catch (error) {
      this.unload(messageOf(error));
      return undefined;
    }
  }

  private show(graph: Graph, frame: number, width: number, height: number): number {
    const { canvas, input } = this;
    const { device } = graph;
    if (String(graph.size) !== String([width, height, 1]) || frame < this.reached) {
      Object.assign(canvas, { width, height });
      graph.resize(width, height);
      graph.rewind();
      this.reached = -1;
    }
    device.description.pictures.forEach(({ keyboard }, i) => {
      if (keyboard && input.keysChanged) device.fill(at(device.pictures, i), input.keys);
    });
    input.keysChanged = false;
    const moment = (index: number) => momentAt(index, input.places(graph.size).mouse, this.settings);
    if (graph.feedsBack) {
      const last = Math.min(frame, this.reached + replayBatch);
      for (let index = this.reached + 1; index < last; index++) graph.advance(moment(index));
      frame = this.reached = last;
    }
    graph.show(moment(frame));
    return frame;
  }

  private follow(moved: string): void {
    const [name = "", value = ""] = moved.split("=");
    const old = this.loaded && this.settings.get(name);
    if (!old) {
      this.rewritten = this.workspace.revision;
      return;
    }
    // As with --set, one number fills a vector.
    const given = value.split(",").map((text) => (text === "true" ? 1 : Number(text) || 0));
    this.settings.set(name, old.map((x, i) => (given.length === 1 ? given[0] : given[i]) ?? x));
    this.adjusted.raise();
  }

  private unload(reason: string): void {
    this.loaded?.graph.device.destroy();
    this.loaded = this.loading = undefined;
    this.reason = reason;
    this.announce();
  }

  private announce(): void {
    const { choice, ready, reason } = this;
    const automatic = choice.options[0];
    if (automatic) automatic.text = choice.value === "" ? `Auto: ${ready ? "GPU" : "welkin"}` : "Auto";
    choice.title = ready ? "Your GPU draws the picture while it moves, and welkin draws it at rest." : `welkin draws the moving picture${reason && `, since ${reason}`}.`;
    this.changed.raise();
  }

  /** Returns what speaks against the GPU before any code has been compiled. */
  private refusal({ feedsBack, readsClip }: Build): string | undefined {
    if (this.choice.value === "welkin") return "you chose it";
    if (readsClip) return "a channel has a clip or a song";
    if (this.forced) return undefined;
    if (feedsBack) return "the shader feeds back, and the GPU's buffers would drift from welkin's";
    this.emulated ??= isEmulated();
    return this.emulated ? "this browser has no WebGL 2 on a GPU" : undefined;
  }

  private load(): void {
    const { build } = this.workspace;
    const refusal = build && this.refusal(build);
    if (refusal) this.unload(refusal);
    if (!build || refusal) return;
    const loading = (this.loading = {});
    this.fetch(() => this.loading === loading).catch((error: unknown) => {
      if (this.loading === loading) this.unload(messageOf(error).split("\n")[0] ?? "");
    });
  }

  private async fetch(isWanted: () => boolean): Promise<void> {
    let trial: [Trial, ImageData] | undefined;
    const request = { pictures: this.pictures.name, trial: !this.forced && !this.loaded };
    const { description, pictures, revision } = await this.socket.ask("webgl", request, (part, pixels) => (trial = pixels && [part, pixels]));
    if (!isWanted() || revision !== this.workspace.revision) return;
    if (pictures === this.pictures.name) description.pictures = this.pictures.list;
    this.pictures = { name: pictures, list: description.pictures };
    this.settings = new Map(description.parameters.map(({ name, value }) => [name, value]));
    const code = codeOf(description) + pictures;
    if (this.loaded?.code === code) {
      this.loaded.revision = revision;
      return;
    }
    if (trial && code === this.rejected.code) throw new Error(this.rejected.why);
    const { loading } = this;
    this.unload("");
    [this.loading, this.canvas.hidden] = [loading, true];
    const gl = this.canvas.getContext("webgl2", { alpha: false, antialias: false, depth: false });
    if (!gl) throw new Error("this browser has no WebGL 2");
    const device = new Device(gl, description);
    try {
      await device.load();
      const graph = new Graph(device, description.image);
      const why = trial && isWanted() && (await objection(graph, ...trial, this.settings));
      if (!isWanted() || revision !== this.workspace.revision) return;
      if (why) {
        this.rejected = { code, why };
        throw new Error(why);
      }
      graph.size = [0, 0, 1];
      [this.loaded, this.input.keysChanged] = [{ graph, code, revision }, true];
      this.announce();
    } finally {
      if (this.loaded?.graph.device !== device) device.destroy();
    }
  }
}
