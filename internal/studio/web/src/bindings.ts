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

function linesAbout(text: string, index: number): (Line & { setting: string; value: string })[] {
  return linesOf(text).flatMap((line) => {
    const [, setting = "", value] = new RegExp(String.raw`^#\s*iChannel${index}(?:::(\w+))?\s+["'](.*)["']`).exec(line.code) ?? [];
    return value === undefined ? [] : [{ ...line, setting, value }];
  });
}

export function bindingIn(text: string, index: number): Binding {
  const lines = linesAbout(text, index);
  const valueOf = (wanted: string) => lines.findLast(({ setting }) => setting === wanted)?.value ?? "";
  const filter = valueOf("MinFilter").toLowerCase();
  return { source: valueOf("").replace("file://", ""), filter: filter.includes("mipmap") ? "mipmap" : filter, wrap: valueOf("WrapMode").toLowerCase() };
}

/** Returns the lines' settings for a choice, as VS Code's extension spells them. The source's own line has no setting. */
function settingsFor(part: keyof Binding, value: string): Record<string, string> {
  const word = value.charAt(0).toUpperCase() + value.slice(1);
  if (part === "source") return { "": value === "self" ? value : `file://${value}` };
  if (part === "wrap") return { WrapMode: word };
  return value === "mipmap" ? { MinFilter: "LinearMipMapLinear", MagFilter: "Linear" } : { MinFilter: word, MagFilter: word };
}

/** Returns the edit that gives one part of a binding a value. To have no source is to have no line at all. */
export function rebound(text: string, index: number, part: keyof Binding, value: string): ChangeSpec {
  const lines = linesAbout(text, index);
  if (value === "") return lines.map(({ from, to }) => ({ from, to }));
  const end = lines.at(-1)?.to ?? preambleEnd(text);
  return Object.entries(settingsFor(part, value)).map(([setting, insert]) => {
    const old = lines.findLast((line) => line.setting === setting);
    const line = `#iChannel${index}${setting && `::${setting}`} "${insert}"`;
    if (!old) return { from: end, insert: end > 0 && text[end - 1] !== "\n" ? `\n${line}` : `${line}\n` };
    const from = old.from + text.slice(old.from).search(/["']/) + 1;
    return { from, to: from + old.value.length, insert };
  });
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
