import { acceptCompletion, autocompletion, closeBrackets, closeBracketsKeymap, completionKeymap } from "@codemirror/autocomplete";
import { indentWithTab } from "@codemirror/commands";
import { bracketMatching, indentOnInput, indentUnit } from "@codemirror/language";
import { lintKeymap } from "@codemirror/lint";
import { search, searchKeymap } from "@codemirror/search";
import { countColumn, type Extension, Prec } from "@codemirror/state";
import { Decoration, EditorView, highlightActiveLine, highlightActiveLineGutter, keymap, lineNumbers } from "@codemirror/view";
import { minimalSetup } from "codemirror";
import { acceptOnEnter, shaderLanguage } from "./language";
import { notes } from "./notes";
import type { Socket } from "./socket";
import type { Workspace } from "./workspace";

/** Tells the style sheet how far each line is indented, so that what wraps can hang beneath it. */
const hanging = EditorView.decorations.of(({ state, viewport }) => {
  const marks = [];
  for (let n = state.doc.lineAt(viewport.from).number; n <= state.doc.lineAt(viewport.to).number; n++) {
    const { text, from } = state.doc.line(n);
    const depth = Math.min(countColumn(/^\s*/.exec(text)?.[0] ?? "", state.tabSize), 32);
    if (depth > 0) marks.push(Decoration.line({ attributes: { style: `--depth: ${depth}ch` } }).range(from));
  }
  return Decoration.set(marks);
});

export function editorFor(workspace: Workspace, socket: Socket): Extension {
  return [
    EditorView.darkTheme.of(true),
    EditorView.lineWrapping,
    hanging,
    // The list of problems comes up from below, and must not cover the line being typed.
    EditorView.scrollMargins.of(() => ({ bottom: 100 })),
    EditorView.contentAttributes.of({ "aria-label": "Source" }),
    keymap.of([{ key: "Tab", run: acceptCompletion }, indentWithTab, ...closeBracketsKeymap, ...searchKeymap, ...lintKeymap]),
    shaderLanguage(workspace, socket),
    minimalSetup,
    lineNumbers(),
    notes,
    highlightActiveLine(),
    highlightActiveLineGutter(),
    indentUnit.of("    "),
    indentOnInput(),
    bracketMatching(),
    closeBrackets(),
    autocompletion({ icons: false, defaultKeymap: false }),
    Prec.highest(keymap.of(completionKeymap.map((binding) => (binding.key === "Enter" ? { ...binding, run: acceptOnEnter } : binding)))),
    search({ top: true }),
  ];
}
