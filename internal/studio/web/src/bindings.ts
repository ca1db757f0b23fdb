// Reads and edits the lines by which a shader's own text binds its channels.
import type { ChangeSpec } from "@codemirror/state";
import { type Line, linesOf, preambleEnd } from "./directives";

export interface Binding {
  /** A file's name, "self", or empty for none. */
  source: string;
  /** In lower case, or empty for the source's own. */
  filter: string;
  wrap: string;
}

const settings = { filter: "MinFilter", wrap: "WrapMode" } as const;

function linesAbout(text: string, index: number): (Line & { setting: string; value: string })[] {
  return linesOf(text).flatMap((line) => {
    const [, setting = "", value] = new RegExp(String.raw`^#\s*iChannel${index}(?:::(\w+))?\s+["'](.*)["']`).exec(line.code) ?? [];
    return value === undefined ? [] : [{ ...line, setting, value }];
  });
}

export function bindingIn(text: string, index: number): Binding {
  const lines = linesAbout(text, index);
  const valueOf = (wanted: string) => lines.findLast(({ setting }) => setting === wanted)?.value ?? "";
  const filter = valueOf(settings.filter).toLowerCase();
  return { source: valueOf("").replace("file://", ""), filter: filter.includes("mipmap") ? "mipmap" : filter, wrap: valueOf(settings.wrap).toLowerCase() };
}

/** Returns the edit that gives one part of a binding a value. To have no source is to have no line at all. */
export function rebound(text: string, index: number, part: keyof Binding, value: string): ChangeSpec {
  const lines = linesAbout(text, index);
  if (value === "") return lines.map(({ from, to }) => ({ from, to }));
  const setting = part === "source" ? "" : settings[part];
  // VS Code's extension reads these spellings too.
  const names: Record<string, string> = { nearest: "Nearest", linear: "Linear", mipmap: "LinearMipMapLinear", repeat: "Repeat", clamp: "Clamp", mirror: "Mirror" };
  const written = part !== "source" ? (names[value] ?? "") : value === "self" ? value : `file://${value}`;
  const old = lines.findLast((line) => line.setting === setting);
  if (old) {
    const from = old.from + text.slice(old.from).search(/["']/) + 1;
    return { from, to: from + old.value.length, insert: written };
  }
  const from = lines.at(-1)?.to ?? preambleEnd(text);
  return { from, insert: `${from > 0 && text[from - 1] !== "\n" ? "\n" : ""}#iChannel${index}${setting && `::${setting}`} "${written}"\n` };
}

/** Returns the edit that declares a computed texture, under a name that is free. */
export function newTable(text: string): { from: number; insert: string } {
  let suffix = "";
  for (let n = 2; new RegExp(String.raw`\b(table|drawTable)${suffix}\b`).test(text); n++) suffix = String(n);
  const insert = `
// Read it with texture(table${suffix}, uv). It is drawn again only when something that it reads has changed.
uniform sampler2D table${suffix};
#pragma welkin pass table${suffix} = drawTable${suffix} size(256, 256) linear repeat
vec4 drawTable${suffix}(vec2 texel) {
    return vec4(texel / 256.0, 0.5, 1.0);
}

`;
  const from = preambleEnd(text);
  return { from, insert: from === 0 ? insert.slice(1) : insert };
}
