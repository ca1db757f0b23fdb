import { buttonOf } from "./commands";
import { byId, debounce, fill, make, messageOf } from "./dom";
import { placeOf } from "./places";
import type { Player } from "./player";
import { plot } from "./plot";
import { figure } from "./probe";
import type { GraphResult } from "./protocol";
import type { Socket } from "./socket";
import type { Tab, Workspace } from "./workspace";

/** While it is on, it graphs what was last selected: an expression, or the name of a function. */
export class Grapher {
  /** The expression's place, which moves with edits, so that a number in it can be dragged. */
  private target?: { tab: Tab; from: number; to: number };
  private axis = "";
  private range: [number, number] | null = null;
  private readonly card = byId("graph-card");
  private readonly form = byId("graph-form");
  private readonly axes = byId("graph-axis", HTMLSelectElement);
  private readonly ends = [byId("graph-from", HTMLInputElement), byId("graph-to", HTMLInputElement)] as const;
  private readonly runSoon = debounce(120, () => this.run());

  constructor(
    private readonly socket: Socket,
    private readonly workspace: Workspace,
    player: Player,
  ) {
    workspace.moved.on(() => this.aim());
    workspace.edited.on(({ tab, changes }) => {
      if (this.target?.tab === tab) this.target = { tab, from: changes.mapPos(this.target.from, -1), to: changes.mapPos(this.target.to, 1) };
    });
    let shown = 0;
    player.painted.on(({ serial, final }) => {
      if (serial !== shown || final) this.runSoon();
      shown = serial;
    });
    this.axes.onchange = () => this.along(this.axes.value, null);
    for (const end of this.ends) {
      end.onchange = () => {
        const [from, to] = [this.ends[0].valueAsNumber, this.ends[1].valueAsNumber];
        this.along(this.axes.value, Number.isFinite(from - to) && from !== to ? [from, to] : null);
      };
    }
  }

  toggle(): void {
    this.card.hidden = !this.card.hidden;
    buttonOf("graph").ariaPressed = String(!this.card.hidden);
    this.socket.cancel("graph");
    this.target = undefined;
    this.say("Select an expression, or the name of a function.");
    this.aim();
    if (!this.card.hidden) this.workspace.view.focus();
  }

  /** Graphs the selection between two ends. */
  open(from: number, to: number): void {
    if (this.card.hidden) this.toggle();
    this.along("", [from, to]);
  }

  private along(axis: string, range: [number, number] | null): void {
    [this.axis, this.range] = [axis, range];
    this.runSoon();
  }

  private aim(): void {
    const tab = this.workspace.active;
    if (this.card.hidden || !tab) return;
    const { from, to, empty } = tab.state.selection.main;
    if (empty || (this.target?.tab === tab && this.target.from === from && this.target.to === to)) return;
    this.target = { tab, from, to };
    this.along("", null);
  }

  private say(text: string): void {
    fill(byId("graph-title"), "Graph");
    fill(byId("graph-plot"), make("p", { className: "aside" }, text));
    fill(byId("graph-held"));
    this.form.hidden = !this.range;
  }

  private run(): void {
    if (this.card.hidden || !this.target || this.workspace.build?.revision !== this.workspace.revision) return;
    const { tab, from, to } = this.target;
    const text = tab.state.sliceDoc(from, to);
    const place = placeOf(tab.state.doc, from + text.length - text.trimStart().length);
    this.socket.ask("graph", { file: tab.name, ...place, expression: text.trim().replace(/;$/, ""), axis: this.axis, range: this.range }).then(
      (result) => this.show(result),
      (error: unknown) => this.say(`Nothing to show: ${messageOf(error).split("\n")[0]?.replace(/^.*?error: /, "") ?? ""}.`),
    );
  }

  private show(result: GraphResult): void {
    const { expression, variables, axis, range } = result;
    fill(byId("graph-title"), make("code", { title: expression }, expression));
    fill(byId("graph-plot"), plot(result));
    fill(this.axes, ...variables.map(({ name }) => new Option(name))).value = axis;
    this.ends.forEach((end, i) => (end.value = String(range[i])));
    this.form.hidden = false;
    const held = variables.filter(({ name, local }) => local && name !== axis).map(({ name, held }) => `${name} = ${figure(held)}`);
    fill(byId("graph-held"), held.length > 0 && `With ${held.join(", ")}.`);
  }
}
