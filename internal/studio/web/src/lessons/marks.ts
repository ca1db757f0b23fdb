import { type Extension, StateField, type Text } from "@codemirror/state";
import { Decoration, type DecorationSet, EditorView } from "@codemirror/view";

const mark = Decoration.line({ class: "new" });

/** Finds lines of a step's own text in what the learner has made of it. */
export class StepLines {
  private readonly lines: string[];

  constructor(private readonly original: string) {
    this.lines = original.split("\n");
  }

  /** Returns the line's number now, or 0 if it has gone. Numbers in it may have changed, as a slider changes them. */
  find(doc: Text, line: number): number {
    if (doc.lines === this.lines.length) return line;
    const shape = (text = "") => text.replace(/-?\b\d[\d.]*/g, "0");
    const wanted = shape(this.lines[line - 1]);
    const alike = [...doc.iterLines()].flatMap((text, i) => (shape(text) === wanted ? [i + 1] : []));
    // Of several lines that are alike, such as closing braces, it keeps its place in the order.
    return alike[this.lines.slice(0, line - 1).filter((text) => shape(text) === wanted).length] ?? 0;
  }

  /** Returns a field that marks some lines, and follows them through edits. */
  marking(marked: number[]): StateField<DecorationSet> {
    const marksIn = (doc: Text) => Decoration.set(marked.map((line) => this.find(doc, line)).filter(Boolean).map((line) => mark.range(doc.line(line).from)), true);
    return StateField.define({
      create: ({ doc }) => marksIn(doc),
      update: (marks, { docChanged, changes, newDoc }) => (docChanged && newDoc.toString() === this.original ? marksIn(newDoc) : marks.map(changes)),
      provide: (field): Extension => EditorView.decorations.from(field),
    });
  }
}
