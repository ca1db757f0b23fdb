// What a player is told of a shader. internal/export/description.go writes it.

export interface Description {
  /** In the order in which they run. */
  passes: Pass[];
  image: number;
  sound?: number;
  pictures: Picture[];
  parameters: Parameter[];
}

export interface Form {
  shape: "flat" | "volume" | "cube";
  format: "byte" | "half" | "float";
  mipmaps: boolean;
}

export type Size = [width: number, height: number, depth: number];

export interface Pass extends Form {
  name: string;
  /** A pass has no code if only its size is asked for. */
  code?: Code;
  size: Size | "picture" | "measured";
  steps: number | "measured";
  /** Draws one pixel that holds the size and then the steps, where those follow the picture's size. */
  measure?: Code;
  /** What a discarded texel holds, if the code can discard. */
  discarded?: "zero" | "kept";
}

export interface Code {
  /** A whole fragment shader. It may declare the vec2 welkin_size, for the size of what it draws. */
  source: string;
  uniforms: Uniform[];
  samplers: Sampler[];
  /** Where it has more samplers than WebGL 2 promises units for, some of them are layers of these. */
  arrays?: TextureArray[];
  /** Its loops count their steps. Given the vec2 welkin_stride, it takes pixels that far apart, and draws only those that run out. */
  counted?: boolean;
}

export type Meaning = "resolution" | "time" | "frame" | "delta" | "rate" | "mouse" | "pointer" | "date" | "layer" | "step" | "sizes" | "times";

export interface Uniform {
  /** Its scalars, unless a meaning or a parameter gives others. */
  value: number[];
  meaning?: Meaning;
  parameter?: string;
  /** For "sizes", the pass behind each three scalars, or -1 where the value has them. For "times", the value is 1 for what plays. */
  passes?: number[];
  parts: Part[];
}

/** What one call of WebGL sets. */
export interface Part {
  name: string;
  call: `${1 | 2 | 3 | 4}${"f" | "i" | "ui"}` | `Matrix${2 | 3 | 4 | "2x3" | "2x4" | "3x2" | "3x4" | "4x2" | "4x3"}f`;
  offset: number;
  length: number;
}

export interface Sampler {
  name: string;
  from: "pass" | "picture";
  index: number;
  /** WebGL's numbers for the two filters. */
  minify: GLenum;
  magnify: GLenum;
  wrap: "repeat" | "clamp" | "mirror";
  /** Whether it gets the texels of this frame, those of the frame before, or only the size. */
  reads: "now" | "late" | "size";
  /** Its place in the array that has its name, if it is in one. */
  layer?: number;
}

/** A sampler2DArray that holds copies of passes of one format and filter. A smaller pass lies in its layer's first corner. */
export interface TextureArray {
  name: string;
  size: Size;
  wrap: Sampler["wrap"];
}

export interface Picture extends Form {
  size: Size;
  /** Each level's RGBA texels, from v = 0. Each byte is less that of the texel before; then comes zlib, and then base64. */
  levels: string[];
  keyboard: boolean;
}

export interface Parameter {
  name: string;
  description: string;
  kind: "float" | "whole" | "bool" | "colour";
  value: number[];
  range?: [number, number];
}

/** Returns an item that the description promises. */
export function at<T>(list: readonly T[], index: number): T {
  const item = list[index];
  if (item === undefined) throw new RangeError(`the description has no item ${index}`);
  return item;
}
