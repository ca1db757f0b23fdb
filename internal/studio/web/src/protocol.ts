// What the page and the server say to each other. The Go types of the same names explain the fields.
import type { Course } from "./lessons/course";
import type { Description } from "./webgl/description";

export interface Document {
  name: string;
  label: string;
  text: string;
  version: string;
  library: boolean;
  copyBecause: string;
}

export interface Place {
  file: string;
  line: number;
  column?: number;
}

export interface Problem extends Required<Place> {
  severity: "error" | "warning";
  length: number;
  message: string;
}

export interface Control {
  name: string;
  type: string;
  kind: "number" | "whole" | "colour" | "switch";
  range?: [number, number];
  description: string;
  marked: boolean;
  live: boolean;
  file: string;
  numerals: { line: number; column: number; length: number }[];
  default?: number[];
  macro?: string;
}

export interface Build {
  serial: number;
  revision: number;
  works: boolean;
  problems: Problem[];
  controls: Control[];
  buffers: string[];
  view: string;
  feedsBack: boolean;
  readsMouse: boolean;
  readsKeys: boolean;
  readsClip: boolean;
  hasRays: boolean;
  hasSound: boolean;
  songs: string[];
}

export interface ProbeRequest extends Required<Place> {
  expression: string;
  visit: string;
}

/** A shader's value, which is a string if it is NaN or infinite. */
export type Value = number | string;

export interface Component {
  name: string;
  min: number;
  max: number;
  mean: number;
  finite: number;
  nan: number;
  infinite: number;
  histogram: { low: number; high: number; counts: number[] };
}

export interface Legend {
  line: number;
  expression: string;
  type: string;
  reached: number;
  pixels: number;
  components: Component[];
  ramp: string[];
}

export interface Picture {
  serial: number;
  index: number;
  wanted: number;
  inputs: number;
  final: boolean;
  step?: number;
  legend?: Legend;
  noProbe?: string;
  problems?: Problem[];
}

export interface Note extends Place {
  text: string;
  detail?: string;
  weight: number;
}

export interface Findings {
  revision: number;
  notes: Note[];
  summary: string;
}

export interface TraceResult extends Findings {
  pass: string;
  pixel: { x: number; y: number };
  colour: Value[];
  discarded: boolean;
  truncated: boolean;
  births: Note[];
}

export interface Explanation {
  name: string;
  declarations: string[];
  comment: string;
}

export interface Suggestion extends Explanation {
  /** The library's file that the shader must include for it, at the start of includeLine. */
  include?: string;
  includeLine?: number;
}

export interface GraphResult {
  expression: string;
  variables: { name: string; held: number; local: boolean }[];
  axis: string;
  range: [number, number];
  curves: Value[][];
}

export interface Channel {
  index: number;
  source: string;
  filter: string;
  wrap: string;
  read: boolean;
  fixed: boolean;
}

export interface ChannelChoices {
  isPass: boolean;
  media: string[];
  buffers: string[];
}

export interface Trial {
  index: number;
  mouse: number[];
  seconds: number;
}

export type Drafts = Record<string, string>;

export interface ExportRequest {
  name: string;
  replace: boolean;
  width: number;
  height: number;
  samples: number;
  seconds: number;
  rate: number;
  fromStart: boolean;
  loop: boolean;
  projection: string;
  noControls: boolean;
  urp: boolean;
  skybox: boolean;
  drafts: Drafts;
  settings: string[];
}

export interface News {
  documents: { names: string[]; changed?: Document[] };
  build: Build;
  picture: Picture;
}

/** The ops that have no answer, with their arguments. */
export interface Notifications {
  edit: { revision: number; drafts: Drafts; settings: string[]; view: string; moved: string; unsent: string[] };
  display: { width: number; height: number; playing: boolean; probe: ProbeRequest | null; webgl: boolean };
  seek: number;
  step: number;
  pointer: { x: number; y: number; down: boolean };
  key: { code: number; down: boolean };
  painted: null;
  cancel: keyof Requests;
}

/** The ops that are answered: their arguments, their answer, and what comes meanwhile. */
export interface Requests {
  hello: [null, { input: string; folder: string; scenes: string[] }, never];
  open: [string, { label: string; fixed: string[] }, never];
  gallery: [null, unknown, { name: string; description: string; own: boolean }];
  new: [{ name: string; from: string }, string, never];
  courses: [null, Course[], never];
  covers: [null, unknown, { name: string }];
  complete: [Place, Suggestion[] | undefined, never];
  hover: [Place, Explanation | undefined, never];
  save: [{ name: string; text: string; over: string }, boolean, never];
  copy: [{ name: string; as: string; drafts: Drafts }, { path: string; whole: boolean }, never];
  trace: [{ file: string; x: number; y: number }, TraceResult, never];
  cost: [{ file: string }, Findings, number];
  ablate: [{ file: string }, Findings, number | Findings];
  sweep: [Required<Place> & { values: string[] }, unknown, number | { values: string[]; error?: string }];
  graph: [Required<Place> & { expression: string; axis: string; range: [number, number] | null }, GraphResult, never];
  channels: [string, ChannelChoices, Channel];
  upload: [{ beside: string; name: string; size: number; offset: number; data: string }, string, never];
  buffer: [string, string, never];
  webgl: [{ pictures: string; trial: boolean }, { revision: number; description: Description; pictures: string }, Trial];
  sound: [number, string, never];
  command: [ExportRequest, { line: string; taken: boolean; notes: string[] }, never];
  export: [ExportRequest, { path: string; others: number; notes: string[] }, number];
}

export const frameRate = 60;
