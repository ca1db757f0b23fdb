// Keeps track of where the parameters' numbers are while the text is edited. The compiler says where they start out.
import type { ChangeDesc, ChangeSpec } from "@codemirror/state";
import { beforeIncludes } from "./directives";
import { digits, type Literal, valueOf } from "./literal";
import { offsetOf } from "./places";
import type { Control } from "./protocol";
import type { Tab } from "./workspace";

const literal = new RegExp(`true|false|[-+]?${digits}`, "y");

function literalAt(text: string, offset: number): string | undefined {
  literal.lastIndex = offset;
  return literal.exec(text)?.[0];
}

/** Writes a value as --set has it. */
export const settingOf = ({ name, kind }: Control, values: number[]) => `${name}=${values.map((x) => (kind === "switch" ? x !== 0 : x)).join()}`;

export class Parameter {
  private spans: [number, number][] = [];

  /** The tab's text must be the one that was compiled. A parameter with no numbers in the text has no tab. */
  constructor(
    readonly control: Control,
    readonly tab?: Tab,
  ) {
    if (!tab) return;
    this.spans = control.numerals.map(({ line, column, length }) => {
      const from = offsetOf(tab.state.doc, line, column);
      return [from, from + length];
    });
  }

  /** Returns the change that adds the parameter's macro to its tab, and a function to call once that is made. */
  define(tab: Tab, texts: string[]): [ChangeSpec, () => void] {
    const from = beforeIncludes(tab.text);
    const head = `#define ${this.control.macro ?? ""} ${texts.length > 1 ? `${this.control.type}(` : ""}`;
    let next = from + head.length;
    const spans = texts.map((text): [number, number] => [next, (next += text.length + ", ".length) - ", ".length]);
    return [{ from, insert: `${head}${texts.join(", ")}${texts.length > 1 ? ")" : ""}\n` }, () => (this.spans = spans)];
  }

  get undefinedMacro(): boolean {
    return this.control.macro !== undefined && this.spans.length === 0;
  }

  follow(changes: ChangeDesc): void {
    this.spans = this.spans.map(([from, to]) => [changes.mapPos(from, -1), changes.mapPos(to, 1)]);
  }

  /** Its numbers as the text now has them. If typing has made one into something else, there are none. */
  get numbers(): Literal[] {
    const all = this.spans.map(([from, to]) => ({ from, to, text: this.tab?.state.doc.sliceString(from, to) ?? "" }));
    return all.every(({ text }) => literalAt(text, 0) === text) ? all : [];
  }
}

/** Returns the settings that turn a tab's saved text into its edited one, if only the parameters' numbers differ. */
export function settingsFor(tab: Tab, parameters: Parameter[]): string[] | undefined {
  const [saved, edited] = [tab.disk.text, tab.text];
  const numbers = parameters.filter((p) => p.tab === tab).flatMap((p) => p.numbers.map((number) => ({ ...number, parameter: p })));
  const changed = new Set<Parameter>();
  // The edited text is copied with the saved numbers in it, and must then be the saved text.
  let [undone, next] = ["", 0];
  for (const { from, to, text, parameter } of numbers.sort((a, b) => a.from - b.from)) {
    if (from < next) continue;
    const line = tab.state.doc.lineAt(from);
    const { macro } = parameter.control;
    if (macro && !new RegExp(String.raw`#\s*define\s+${macro}\b`).test(saved)) {
      // The control has added the whole line.
      changed.add(parameter);
      [undone, next] = [undone + edited.slice(next, line.from), line.to + 1];
      continue;
    }
    undone += edited.slice(next, from);
    const old = literalAt(saved, undone.length) ?? text;
    if (old !== text) changed.add(parameter);
    [undone, next] = [undone + old, to];
  }
  if (undone + edited.slice(next) !== saved) return undefined;
  // A setting gives one number or all, and Unity lets a colour leave out its alpha.
  const fits = ({ control, numbers }: Parameter) => [1, Number(control.type.at(-1))].includes(numbers.length);
  return [...changed].every(fits) ? [...changed].map(({ control, numbers }) => settingOf(control, numbers.map(({ text }) => valueOf(text)))) : undefined;
}
