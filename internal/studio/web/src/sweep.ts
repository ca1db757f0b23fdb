import { byId, fill, make, messageOf, paint } from "./dom";
import { isWhole, type Literal, rounded, stepFor, valueOf, written } from "./literal";
import { numberAt, replacing } from "./numbers";
import { placeOf } from "./places";
import type { Socket } from "./socket";
import type { Tab, Workspace } from "./workspace";

const cellCount = 6;

/** A sheet of pictures with one number varied. Choosing one writes its value into the source. */
export class Sweep {
  /** The number is known by its start, and by the text before it, which shows that it has not moved. */
  private target?: { tab: Tab; before: string };
  private readonly from = byId("sweep-from", HTMLInputElement);
  private readonly to = byId("sweep-to", HTMLInputElement);
  private readonly cells = byId("cells");

  constructor(
    private readonly socket: Socket,
    private readonly workspace: Workspace,
  ) {
    byId("sweep-close").onclick = () => {
      this.close();
      workspace.view.focus();
    };
    byId("sweep-form").onsubmit = (event) => {
      event.preventDefault();
      this.draw();
    };
    byId("sweep").onkeydown = (event) => {
      if (event.key === "Escape") byId("sweep-close").click();
    };
    workspace.changed.on(() => {
      if (this.target && !this.number()) this.close();
      this.markChosen();
    });
  }

  open(number: Literal, from: number, to: number): void {
    const tab = this.workspace.active;
    if (!tab) return;
    this.target = { tab, before: tab.state.sliceDoc(0, number.from) };
    [this.from.valueAsNumber, this.to.valueAsNumber] = [from, to];
    const line = tab.state.doc.lineAt(number.from);
    const lead = tab.state.sliceDoc(line.from, number.from).trimStart();
    fill(byId("sweep-title"), `Sweep, line ${line.number} `, make("code", {}, lead.length > 16 ? `…${lead.slice(-15)}` : lead, make("b", {}, number.text)));
    byId("sweep").hidden = false;
    this.draw();
    this.cells.querySelector("button")?.focus();
  }

  private close(): void {
    this.target = undefined;
    this.socket.cancel("sweep");
    byId("sweep").hidden = true;
  }

  private number(): Literal | undefined {
    if (!this.target) return undefined;
    const { tab, before } = this.target;
    return tab.text.startsWith(before) ? numberAt(tab.state, before.length + 1) : undefined;
  }

  private markChosen(): void {
    const number = this.number();
    for (const cell of this.cells.querySelectorAll("button")) cell.ariaPressed = String(number && valueOf(cell.value) === valueOf(number.text));
  }

  private choose(text: string): void {
    const [number, tab] = [this.number(), this.target?.tab];
    if (number && tab && !tab.disk.library) this.workspace.dispatch(tab, { changes: replacing(tab.state, number, text), userEvent: "input.sweep" });
  }

  private draw(): void {
    const [number, tab] = [this.number(), this.target?.tab];
    if (!number || !tab) return;
    const fail = (why: string) => fill(this.cells, make("p", { className: "error" }, why));
    if (this.workspace.build?.revision !== this.workspace.revision) {
      fail("The shader has to compile first.");
      return;
    }
    const [from, to] = [this.from.valueAsNumber, this.to.valueAsNumber];
    const step = isWhole(number.text) ? 1 : stepFor(to - from);
    const values = [...new Set(Array.from({ length: cellCount }, (_, i) => rounded(from + ((to - from) * i) / (cellCount - 1), step)))];
    const cells = values.map((x) => {
      const [value, canvas, caption] = [written(x, number.text), make("canvas", { width: 16, height: 9 }), make("span")];
      caption.append(value);
      return { x, canvas, caption, button: make("button", { value, className: "waiting", title: "Use this value", onclick: () => this.choose(value) }, canvas, caption) };
    });
    fill(this.cells, ...cells.map(({ button }) => button));
    this.markChosen();
    // To the compiler, a minus is no part of the number.
    const sign = number.text.startsWith("-") ? -1 : 1;
    const place = placeOf(tab.state.doc, number.from + Number(sign < 0));
    this.socket
      .ask("sweep", { file: tab.name, ...place, values: values.map((x) => String(sign * x)) }, (part, pixels) => {
        if (typeof part !== "object") return;
        const cell = cells.find(({ x }) => String(sign * x) === part.values[0]);
        if (!cell) return;
        cell.button.className = "";
        if (pixels) paint(cell.canvas, pixels);
        else cell.caption.append(`: ${part.error ?? ""}`);
      })
      // The server leaves out a value with which the shader does not compile, such as 0 for an array's size.
      .then(() => {
        const hadFocus = this.cells.contains(document.activeElement);
        for (const { button } of cells) if (button.className === "waiting") button.remove();
        if (hadFocus && !this.cells.contains(document.activeElement)) this.cells.querySelector("button")?.focus();
      })
      .catch((error: unknown) => fail(messageOf(error)));
  }
}
