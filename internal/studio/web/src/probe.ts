import type { EditorState } from "@codemirror/state";
import { buttonOf } from "./commands";
import { byId, fill, make } from "./dom";
import { isProse, isReserved } from "./language";
import { placeOf } from "./places";
import type { Player } from "./player";
import type { Component, Legend, Picture, Value } from "./protocol";
import type { Workspace } from "./workspace";

export const channelColours = ["#e5776f", "#7cc487", "#74a9ee", "#9aa3b2"];

export const figure = (x: Value) => (typeof x === "string" ? x : String(Number(x.toPrecision(4))));

/** Returns what is selected, or else the variable at the cursor, as far as the field that the cursor is on. */
function expressionAt(state: EditorState): { from: number; text: string } | undefined {
  const { from, to, empty, head } = state.selection.main;
  const line = state.doc.lineAt(head);
  if (!empty) return from >= line.from && to <= line.to ? { from, text: state.sliceDoc(from, to).replace(/;\s*$/, "") } : undefined;
  const word = state.wordAt(head);
  const text = word && /(?<![\w.])[A-Za-z_][\w.]*$/.exec(state.sliceDoc(Math.max(line.from, word.to - 200), word.to))?.[0];
  if (!text || isReserved(text) || isProse(state, word.from) || /^\s*\(/.test(state.sliceDoc(word.to, line.to))) return undefined;
  return { from: word.to - text.length, text };
}

function histogram({ name, min, max, mean, finite, histogram: { low, high, counts } }: Component, colours: string[], labelled: boolean): HTMLElement {
  const label = labelled ? `${name}  ` : "";
  if (finite === 0 || min === max) return make("p", { className: "figures" }, label + (finite === 0 ? "no finite value" : `always ${figure(min)}`));
  const most = Math.max(...counts);
  const bars = counts.map((count, i) => {
    const bar = make("i");
    Object.assign(bar.style, { height: `${(100 * count) / most}%`, borderColor: colours[i % colours.length] });
    return bar;
  });
  const ends = [`${min < low ? "≤" : ""}${figure(low)}`, `${label}mean ${figure(mean)}`, `${max > high ? "≥" : ""}${figure(high)}`];
  return make("div", { className: "histogram" }, make("div", {}, ...bars), make("p", { className: "figures" }, ...ends.map((text) => make("span", {}, text))));
}

function explain({ components, ramp, pixels, reached }: Legend): HTMLElement[] {
  const mark = (className: string, label: string, count: number) =>
    count > 0 && make("span", { className: `mark ${className}` }, `${label} ${Math.max((100 * count) / pixels, 0.1).toFixed(1)}%`);
  const isScalar = components.length === 1;
  return [
    make("div", { className: isScalar ? "" : "vector" }, ...components.map((c, i) => histogram(c, isScalar ? ramp : channelColours.slice(i, i + 1), !isScalar))),
    make(
      "p",
      {},
      mark("nan", "NaN", Math.max(...components.map((c) => c.nan))),
      mark("infinite", "infinite", Math.max(...components.map((c) => c.infinite))),
      mark("never", "never got there", pixels - reached),
    ),
  ];
}

/** While it is on, the picture shows the value under the cursor. */
export class Probe {
  private on = false;
  private broken = false;
  private readonly heading = make("h3");
  private readonly body = make("div");
  private readonly visit = make(
    "select",
    { ariaLabel: "Which of a pixel's visits to the line", title: "In a loop, a pixel comes by many times", onchange: () => this.aim() },
    ...Object.entries({ last: "Last visit", first: "First visit", min: "Least", max: "Greatest", sum: "Sum", count: "Count" }).map(([value, text]) => new Option(text, value)),
  );

  constructor(
    private readonly workspace: Workspace,
    private readonly player: Player,
  ) {
    fill(byId("probe-card"), make("header", {}, this.heading, this.visit), this.body);
    workspace.moved.on(() => this.aim());
    workspace.built.on((build) => {
      this.broken = !build.works;
      this.aim();
    });
    player.painted.on((picture) => this.explain(picture));
  }

  toggle(): void {
    this.on = !this.on;
    buttonOf("probe").ariaPressed = String(this.on);
    byId("probe-card").hidden = !this.on;
    this.explain();
    this.aim();
    if (this.on) this.workspace.view.focus();
  }

  private aim(): void {
    // The last picture that worked has other lines.
    if (this.broken && this.on) return;
    const tab = this.workspace.active;
    const found = this.on && tab && expressionAt(tab.state);
    this.player.showProbe(found ? { file: tab.name, ...placeOf(tab.state.doc, found.from), expression: found.text, visit: this.visit.value } : null);
  }

  private explain(picture?: Picture): void {
    if (!this.on) return;
    const legend = picture?.legend;
    if (legend) {
      fill(this.heading, make("code", {}, legend.expression), ` ${legend.type}, line ${legend.line}`);
      fill(this.body, ...explain(legend));
    } else {
      const why = picture?.noProbe?.split("\n")[0]?.replace(/; the nearest are:$|^.*?error: /, "");
      fill(this.heading, "Probe");
      const advice = "Put the cursor on a variable inside a function, or select an expression.";
      fill(this.body, make("p", { className: "aside" }, why && !why.startsWith("there is no statement") ? `Nothing to show: ${why}.` : advice));
    }
  }
}
