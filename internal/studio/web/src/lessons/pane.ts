import { StateEffect, type StateField } from "@codemirror/state";
import { type DecorationSet, EditorView } from "@codemirror/view";
import { buttonOf } from "../commands";
import { byId, type Child, make } from "../dom";
import { addressOf } from "../files";
import type { Grapher } from "../grapher";
import { numberAt, type Sweeper } from "../numbers";
import type { Socket } from "../socket";
import type { Tab, Workspace } from "../workspace";
import type { Course, Step } from "./course";
import { StepLines } from "./marks";
import { either, paragraphs, say, translated } from "./translation";

/** If the shader that is open is a step of a course, shows its lesson above the editor. */
export async function showLesson(socket: Socket, workspace: Workspace, input: string, sweep: Sweeper, graph: Grapher): Promise<void> {
  if (!/^\w+-\d+$/.test(input)) return;
  const courses = await socket.ask("courses", null);
  while (!workspace.active) await new Promise<void>((go) => workspace.changed.on(go));
  const course = courses.find(({ steps }) => steps.some(({ name }) => name === input));
  const [step, tab] = [course?.steps.find(({ name }) => name === input), workspace.tab(input)];
  // A file of the user's may have a step's name, and that can be saved in place.
  if (course && step && tab?.disk.copyBecause) new Lesson(workspace, tab, course, step, sweep, graph).show();
}

class Lesson {
  private readonly pane = make("section", { id: "lesson", tabIndex: -1 });
  private readonly lines: StepLines;
  private readonly marks: StateField<DecorationSet>;
  private readonly reset = make("button", { name: "reset", className: "quiet", onclick: () => byId("discard").click() });

  constructor(
    private readonly workspace: Workspace,
    private readonly tab: Tab,
    private readonly course: Course,
    private readonly step: Step,
    private readonly sweep: Sweeper,
    private readonly graph: Grapher,
  ) {
    this.lines = new StepLines(tab.disk.text);
    this.marks = this.lines.marking(step.marked);
  }

  show(): void {
    const { workspace, tab, pane } = this;
    byId("source").prepend(translated(pane, (languageSwitch) => this.contents(languageSwitch)));
    workspace.dispatch(tab, { effects: StateEffect.appendConfig.of(this.marks) });
    const enableReset = () => (this.reset.disabled = !tab.unsaved);
    workspace.changed.on(enableReset);
    enableReset();
    // The parameters at the top are in the controls anyway, so the editor starts at the first change in a function.
    const first = this.changes().find((at) => at >= tab.text.lastIndexOf("\n", tab.text.indexOf("{")));
    if (first !== undefined) this.select(first, first);
    pane.focus({ preventScroll: true });
  }

  private contents(languageSwitch: HTMLElement): Child[] {
    const { course, step } = this;
    const index = course.steps.indexOf(step);
    const [previous, next] = [course.steps[index - 1], course.steps[index + 1]];
    const button = (name: string, label: string, onclick: () => void) => make("button", { name, className: name === "try" ? "" : "quiet", onclick }, label);
    const link = (to: Step, i: number) => {
      const title = either(`Step ${i + 1}: `, `第 ${i + 1} 步：`) + say(to.title);
      return make("a", { href: addressOf(to.name), title, ariaLabel: title, ariaCurrent: to === step ? "step" : null }, String(i + 1));
    };
    this.pane.ariaLabel = either("Lesson: ", "课程：") + say(step.title);
    this.reset.textContent = either("Reset", "重置");
    return [
      make("header", {}, make("span", {}, say(course.title)), make("nav", { ariaLabel: either("Steps", "步骤") }, ...course.steps.map(link)), languageSwitch),
      make(
        "article",
        { tabIndex: 0, ariaLabel: say(step.title) },
        make("h2", {}, say(step.title)),
        ...paragraphs(step.body),
        make("div", { className: "exercise" }, ...paragraphs(step.try.text), button("try", either("Try it", "试一试"), () => this.startExercise())),
      ),
      make(
        "footer",
        {},
        step.marked.length > 0 && button("change", either("Next change", "下一处改动"), () => this.goToNextChange()),
        this.reset,
        button("keep", either("Save as a file", "另存为文件"), () => buttonOf("save").click()),
        make("span"),
        previous !== undefined && make("a", { href: addressOf(previous.name), rel: "prev" }, either("Previous", "上一步")),
        make("a", { href: next ? addressOf(next.name) : "#gallery", rel: "next" }, next ? either("Next", "下一步") : either("All courses", "全部课程")),
      ),
    ];
  }

  /** Returns where each run of marked lines starts. */
  private changes(): number[] {
    const { state } = this.tab;
    const marked: number[] = [];
    state.field(this.marks).between(0, state.doc.length, (from) => {
      marked.push(state.doc.lineAt(from).number);
    });
    return marked.filter((line, i) => marked[i - 1] !== line - 1).map((line) => state.doc.line(line).from);
  }

  private goToNextChange(): void {
    const changes = this.changes();
    const at = changes.find((from) => from > this.tab.state.selection.main.head) ?? changes[0];
    if (at !== undefined) this.select(at, at);
  }

  private select(anchor: number, head: number): void {
    this.workspace.show(this.tab);
    this.workspace.view.dispatch({ selection: { anchor, head }, effects: EditorView.scrollIntoView(anchor, { y: "start", yMargin: 48 }) });
  }

  /** Takes the learner to the exercise's tool, with its subject chosen. */
  private startExercise(): void {
    const { tool, subject, from, to, line } = this.step.try;
    const { state } = this.tab;
    const own = state.doc.line(this.lines.find(state.doc, line) || 1);
    const column = own.text.indexOf(` ${subject}${tool === "graph" ? "(" : " "}`);
    if (column < 0) {
      // An edit has removed it, and Reset brings it back.
      this.reset.focus();
      return;
    }
    if (tool === "slider") {
      const slider = document.querySelector<HTMLElement>(`#controls [type=range]:is([name="${subject}"], [name="${subject}.x"])`);
      slider?.focus();
      slider?.parentElement?.animate({ background: ["#86bdf566", "transparent"] }, 1500);
      return;
    }
    const at = own.from + column + 1;
    this.select(at, at + subject.length);
    if (tool === "sweep") {
      const number = numberAt(state, at + `${subject} = `.length);
      if (number) this.sweep(number, from, to);
    } else if (tool === "graph") {
      this.graph.open(from, to);
    } else if (buttonOf(tool).ariaPressed !== "true") {
      buttonOf(tool).click();
    }
  }
}
