import { acceptCompletion, type Completion, type CompletionContext, type CompletionResult, insertCompletionText, selectedCompletion, selectedCompletionIndex } from "@codemirror/autocomplete";
import { HighlightStyle, StreamLanguage, syntaxHighlighting, syntaxTree } from "@codemirror/language";
import { clike } from "@codemirror/legacy-modes/mode/clike";
import type { EditorState, Extension } from "@codemirror/state";
import { type EditorView, hoverTooltip } from "@codemirror/view";
import { tags } from "@lezer/highlight";
import { make } from "./dom";
import { offsetOf, placeOf } from "./places";
import type { Explanation, Suggestion } from "./protocol";
import type { Socket } from "./socket";
import type { Workspace } from "./workspace";

const setOf = (words: string[]) => Object.fromEntries(words.map((word) => [word, true]));
const sized = (names: string) => names.split(" ").flatMap((name) => [2, 3, 4].map((size) => `${name}${size}`));

const keywords = "break case const continue default discard do else for highp if in inout lowp mediump out precision return static struct switch uniform varying while".split(" ");
const types = [
  ..."void bool int uint float half fixed sampler2D sampler3D samplerCube float2x2 float3x3 float4x4".split(" "),
  ...sized("vec ivec uvec bvec mat float half fixed"),
];

/** GLSL, and enough of Cg. The rest of a directive's line is coloured as code. */
const language = StreamLanguage.define(
  clike({
    name: "glsl",
    keywords: setOf(keywords),
    types: setOf(types),
    blockKeywords: setOf("do else for if struct switch while".split(" ")),
    atoms: setOf(["true", "false"]),
    hooks: { "#": (stream: { match(pattern: RegExp): unknown }) => (stream.match(/^\s*(include.*|\w*)/) ? "meta" : false) },
  }),
);

const colours = HighlightStyle.define([
  { tag: tags.comment, class: "comment" },
  { tag: [tags.keyword, tags.meta], class: "keyword" },
  { tag: tags.typeName, class: "type" },
  { tag: [tags.number, tags.atom], class: "number" },
  { tag: tags.string, class: "string" },
]);

export const isProse = (state: EditorState, at: number, side: 1 | -1 = 1) => /comment|string/i.test(syntaxTree(state).resolveInner(at, side).name);

export const isReserved = (name: string) => keywords.includes(name) || types.includes(name);

function explain({ declarations, comment }: Explanation): HTMLElement {
  const most = 4;
  const more = declarations.length - most;
  return make(
    "div",
    { className: "explanation" },
    ...declarations.toSorted((a, b) => a.length - b.length).slice(0, most).map((declaration) => make("code", {}, declaration)),
    more > 0 && make("small", {}, `and ${more} more`),
    comment !== "" && make("p", {}, comment),
  );
}

function completionOf(suggestion: Suggestion): Completion {
  const { name, declarations, include, includeLine = 1 } = suggestion;
  const completion: Completion = { label: name, detail: include?.replace("welkin/", ""), boost: include ? 0 : 1 };
  if (declarations.length > 0) completion.info = () => explain(suggestion);
  if (include) {
    completion.apply = (view, _, from, to) => {
      view.dispatch(insertCompletionText(view.state, name, from, to), { changes: { from: offsetOf(view.state.doc, includeLine), insert: `#include <${include}>\n` } });
    };
  }
  return completion;
}

/** Enter takes a completion only if the user has moved to it, or it carries on from what is typed. Otherwise it starts a line. */
export function acceptOnEnter(view: EditorView): boolean {
  const { state } = view;
  const { head } = state.selection.main;
  const typed = state.sliceDoc(state.wordAt(head)?.from ?? head, head);
  const label = selectedCompletion(state)?.label ?? "";
  return (selectedCompletionIndex(state) !== 0 || (label.startsWith(typed) && label !== typed)) && acceptCompletion(view);
}

export function shaderLanguage(workspace: Workspace, socket: Socket): Extension {
  const place = (state: EditorState, at: number) => ({ file: workspace.active?.name ?? "", ...placeOf(state.doc, at) });
  const complete = async (context: CompletionContext): Promise<CompletionResult | null> => {
    const typed = context.matchBefore(/\w*/);
    if (!typed || (typed.text.length < 2 && !context.explicit)) return null;
    const suggestions = await socket.ask("complete", place(context.state, context.pos));
    return suggestions ? { from: typed.from, options: suggestions.map(completionOf), validFor: /^\w*$/ } : null;
  };
  return [
    language,
    syntaxHighlighting(colours),
    language.data.of({ autocomplete: complete }),
    hoverTooltip(async ({ state }, at) => {
      const range = state.wordAt(at);
      const explanation = range && (await socket.ask("hover", place(state, at)));
      return explanation ? { pos: range.from, end: range.to, above: true, create: () => ({ dom: explain(explanation) }) } : null;
    }, { hoverTime: 500 }),
  ];
}
