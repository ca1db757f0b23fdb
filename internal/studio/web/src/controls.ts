import { byId, clamp, fill, make } from "./dom";
import { rounded, stepFor, valueOf, written } from "./literal";
import { Parameter, settingOf, settingsFor } from "./parameters";
import type { Build, Control, Drafts } from "./protocol";
import { movesUniform, type Workspace } from "./workspace";

const keyOf = ({ type, name }: Control) => `${type} ${name}`;

const sizeOf = (control: Control) => control.default?.length ?? control.numerals.length;

/** A range for a number whose author gave none: from zero to a round number, a few times as far. */
function rangeAround(x: number, whole: boolean): [number, number] {
  const power = 10 ** Math.floor(Math.log10(2 * Math.abs(x) || 0.5));
  const end = Math.max(rounded(([2, 5, 10].find((k) => k * power >= 2 * Math.abs(x)) ?? 10) * power, power), whole ? 4 : 0, x === 0 ? 1 : 0);
  return [x < 0 ? -end : 0, end];
}

/** Shows how far along a slider is, for the style sheet. */
export function fillSlider(slider: HTMLInputElement): void {
  const [low, high] = [Number(slider.min), Number(slider.max)];
  slider.style.setProperty("--along", String((slider.valueAsNumber - low) / (high - low)));
}

/** Sliders and pickers for the shader's parameters. */
export class Controls {
  private found = new Map<string, Parameter>();
  /** The values of uniforms that have no numbers in the source to rewrite. GLSL ES allows a uniform none. */
  private readonly held = new Map<string, number[]>();
  private layout = "";
  private state = "";
  private refreshers: (() => void)[] = [];
  private readonly more = make("details");

  constructor(
    private readonly workspace: Workspace,
    private readonly fixed: string[],
  ) {
    workspace.built.on((build) => this.receive(build));
    workspace.edited.on(({ tab, changes }) => {
      for (const parameter of this.found.values()) if (parameter.tab === tab) parameter.follow(changes);
    });
    workspace.changed.on(() => this.update());
  }

  /** Returns the unsaved changes: as settings if that is all they are, since a command can repeat those. */
  changes(): { drafts: Drafts; settings: string[] } {
    const settable = [...this.found.values()].filter(({ control }) => !this.fixed.includes(control.name));
    const all = this.workspace.tabs.filter((tab) => tab.unsaved).map((tab) => (tab.gone ? undefined : settingsFor(tab, settable)));
    const { settings } = this.workspace;
    return all.every((own) => own !== undefined) ? { drafts: {}, settings: [...settings, ...all.flat()] } : { drafts: this.workspace.drafts(), settings };
  }

  private receive({ works, revision, controls }: Build): void {
    // Until the latest text has been compiled, the old places move with it.
    if (!works || revision !== this.workspace.revision) return;
    const all = controls.map((control) => new Parameter(control, control.default && !control.macro ? undefined : this.workspace.tab(control.file)));
    this.found = new Map(all.filter(({ control, tab }) => tab ?? control.default).map((parameter) => [parameter.control.name, parameter]));
    this.sendHeld();
    this.update();
  }

  private sendHeld(moved?: string): void {
    const held = [...this.found.values()].filter(({ control, tab }) => !tab && this.held.has(keyOf(control)));
    this.workspace.override(held.map(({ control }) => settingOf(control, this.values(control.name))), moved);
  }

  private update(): void {
    const shown = [...this.found.values()].map(({ control }) => control);
    const layout = JSON.stringify(shown.map((p) => [p.name, p.kind, sizeOf(p), p.range, p.marked, p.description]));
    const state = JSON.stringify(shown.map(({ name }) => this.values(name)));
    if (layout !== this.layout) this.draw(shown);
    else if (state === this.state) return;
    [this.layout, this.state] = [layout, state];
    for (const refresh of this.refreshers) refresh();
  }

  private draw(all: Control[]): void {
    this.refreshers = [];
    const first = all.some((p) => p.marked) ? all.filter((p) => p.marked) : all;
    const rest = all.filter((p) => !first.includes(p));
    fill(
      byId("controls"),
      ...first.flatMap((p) => this.rows(p)),
      rest.length > 0 && fill(this.more, make("summary", {}, `${rest.length} more`), ...rest.flatMap((p) => this.rows(p))),
      all.length === 0 && make("p", { className: "aside" }, "A constant or a macro with a plain value gets a control here, as in ", make("code", {}, "const float size = 0.5; // [0, 1]")),
    );
  }

  canSet(name: string): boolean {
    return this.values(name).length > 0 && !this.fixed.includes(name);
  }

  rangeOf(name: string): Control["range"] {
    return this.found.get(name)?.control.range;
  }

  values(name: string): number[] {
    const parameter = this.found.get(name);
    if (!parameter) return [];
    return parameter.tab && !parameter.undefinedMacro ? parameter.numbers.map(({ text }) => valueOf(text)) : (this.held.get(keyOf(parameter.control)) ?? parameter.control.default ?? []);
  }

  /** Gives new values, from one of a parameter's numbers on. */
  set(name: string, first: number, values: number[]): void {
    const parameter = this.found.get(name);
    if (!parameter || !values.every(Number.isFinite)) return;
    const { control, tab, numbers } = parameter;
    const whole = control.kind === "whole";
    const all = this.values(name).toSpliced(first, values.length, ...values.map((x) => (whole ? Math.round(x) : x)));
    const moved = settingOf(control, all);
    if (!tab) {
      this.held.set(keyOf(control), all);
      this.sendHeld(moved);
      this.update();
      return;
    }
    if (parameter.undefinedMacro) {
      const [changes, made] = parameter.define(tab, all.map((x) => written(Number(x.toPrecision(7)), "", whole)));
      this.workspace.dispatch(tab, { changes, annotations: movesUniform.of(moved) });
      made();
      this.update();
      return;
    }
    const changes = numbers.slice(first, first + values.length).map(({ from, to, text }, i) => {
      const x = values[i] ?? 0;
      return { from, to, insert: control.kind === "switch" ? String(x !== 0) : written(x, text, whole) };
    });
    this.workspace.dispatch(tab, { changes, annotations: movesUniform.of(moved) });
  }

  private rows(control: Control): HTMLElement[] {
    const { name, kind, description } = control;
    const size = sizeOf(control);
    const row = (part: string, inputs: HTMLElement[]) => {
      for (const input of inputs) Object.assign(input, { ariaLabel: name + part, name: name + part });
      const label = make("div", {}, make("span", {}, name), part);
      return make("div", { className: "control", title: `${name}${part}${description && ": "}${description}` }, label, ...inputs);
    };
    if (this.fixed.includes(name)) return [row("", [make("p", { className: "aside" }, "fixed by --set")])];
    const singles = Array.from({ length: size }, (_, i) => i).slice(kind === "colour" ? 3 : 0);
    return [
      ...(kind === "colour" ? [row("", this.picker(name))] : []),
      ...singles.map((i) => row(size > 1 ? `.${(kind === "colour" ? "rgba" : "xyzw").charAt(i)}` : "", kind === "switch" ? this.checkbox(name, i) : this.slider(control, i))),
    ];
  }

  private checkbox(name: string, i: number): HTMLElement[] {
    const box = make("input", { type: "checkbox", oninput: () => this.set(name, i, [Number(box.checked)]) });
    this.refreshers.push(() => (box.checked = this.values(name)[i] === 1));
    return [box];
  }

  private picker(name: string): HTMLElement[] {
    const picker = make("input", { type: "color" });
    const code = make("output");
    // A colour brighter than white keeps its strength.
    let gain = 1;
    picker.oninput = () => this.set(name, 0, [1, 3, 5].map((at) => rounded((gain * parseInt(picker.value.slice(at, at + 2), 16)) / 255, 0.001)));
    this.refreshers.push(() => {
      const rgb = this.values(name).slice(0, 3);
      if (rgb.length === 0) return;
      gain = Math.max(1, ...rgb, document.activeElement === picker ? gain : 1);
      code.value = picker.value = `#${rgb.map((x) => Math.round(255 * clamp(x / gain, 0, 1)).toString(16).padStart(2, "0")).join("")}`;
    });
    return [picker, code];
  }

  private slider({ name, kind, range }: Control, i: number): HTMLElement[] {
    const whole = kind === "whole";
    const slider = make("input", { type: "range", oninput: () => this.set(name, i, [slider.valueAsNumber]) });
    const field = make("input", { type: "number", step: whole ? "1" : "any", onchange: () => this.set(name, i, [field.valueAsNumber]) });
    let ends = kind === "colour" ? ([0, 1] as const) : range;
    this.refreshers.push(() => {
      const x = this.values(name)[i];
      if (x === undefined) return;
      if (!ends || (!range && (x < ends[0] || x > ends[1]))) ends = rangeAround(x, whole);
      Object.assign(slider, { min: ends[0], max: ends[1], step: whole ? 1 : rounded(stepFor(ends[1] - ends[0]), 1e-30), value: x });
      field.value = String(whole ? x : Number(x.toPrecision(4)));
      fillSlider(slider);
    });
    return [slider, field];
  }
}
