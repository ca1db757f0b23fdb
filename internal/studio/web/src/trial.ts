// Decides whether the browser's WebGL can stand in for welkin, from one small frame that both have drawn.
import { frameRate, type Trial } from "./protocol";
import type { Graph, Moment } from "./webgl/graph";

/** In levels of 255: the mean difference that goes unnoticed, and the difference that makes a pixel another colour. */
const [meanLimit, pixelLimit] = [2, 48];
/** The share of pixels that may have another colour, as those on an edge or in a glitter do. */
const strayLimit = 0.005;
/** The seconds that it takes to hear from any GPU, which say nothing of its speed. */
const latency = 0.008;
/** The seconds for a frame past which there is no second try, since the page waits meanwhile. */
const hopeless = 0.2;

/** Returns a frame's moment as welkin has it. */
export function momentAt(frame: number, mouse: number[], settings: Moment["settings"]): Moment {
  const time = frame / frameRate;
  return { frame, time, delta: 1 / frameRate, date: [2020, 0, 1, time], mouse, pointer: mouse, settings };
}

/** Compares welkin's picture with WebGL's, whose rows run from the bottom. */
function differs({ data, width, height }: ImageData, other: Uint8Array): boolean {
  let [sum, strays] = [0, 0];
  for (let pixel = 0; pixel < width * height; pixel++) {
    const flipped = (height - 1 - Math.floor(pixel / width)) * width + (pixel % width);
    const apart = [0, 1, 2].map((i) => Math.abs((data[4 * pixel + i] ?? 0) - (other[4 * flipped + i] ?? 0)));
    sum += apart.reduce((a, b) => a + b) / 3;
    strays += Number(Math.max(...apart) > pixelLimit);
  }
  return sum > meanLimit * width * height || strays > strayLimit * width * height;
}

/** Draws the trial's frame on the graph's canvas, and returns why welkin should go on drawing, if it should. */
export async function objection(graph: Graph, trial: Trial, expected: ImageData, settings: Moment["settings"]): Promise<string | undefined> {
  const { device } = graph;
  const { gl } = device;
  const { width, height } = expected;
  Object.assign(gl.canvas, { width, height });
  graph.resize(width, height);
  // The first frame also draws the tables, and is waited for without holding up the page.
  graph.show(momentAt(trial.index - 1, trial.mouse, settings));
  await device.idle();
  const pixels = new Uint8Array(4 * width * height);
  // Another program may hold the GPU up for a moment, so it gets a few tries.
  for (let tries = 0; tries < 3; tries++) {
    const start = performance.now();
    graph.rewind();
    graph.show(momentAt(trial.index + tries, trial.mouse, settings));
    gl.readPixels(0, 0, width, height, gl.RGBA, gl.UNSIGNED_BYTE, pixels);
    const seconds = (performance.now() - start) / 1000;
    if (tries === 0 && differs(expected, pixels)) return "the GPU draws another picture, as it does with a hash made from sin";
    if (seconds < trial.seconds + latency) return undefined;
    if (seconds > hopeless) break;
  }
  return "the GPU is slower";
}
