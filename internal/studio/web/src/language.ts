import { acceptCompletion, type Completion, type CompletionContext, type CompletionResult, insertCompletionText, selectedCompletion, selectedCompletionIndex } from "@codemirror/autocomplete";
import { HighlightStyle, StreamLanguage, syntaxHighlighting, syntaxTree } from "@codemirror/language";
import { clike } from "@codemirror/legacy-modes/mode/clike";
import type { EditorState, Extension } from "@codemirror/state";
import { type EditorView, hoverTooltip } from "@codemirror/view";
import { tags } from "@lezer/highlight";
import { includedBy, linesOf, preambleEnd, programStart } from "./directives";
import { make } from "./dom";
import type { Word } from "./protocol";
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

/** The built-ins and the library, once the server has listed them. */
export const dictionary = new Map<string, Word>();

function explain(word: Word): HTMLElement {
  const most = 4;
  const more = word.signatures.length - most;
  return make(
    "div",
    { className: "explanation" },
    ...word.signatures.toSorted((a, b) => a.length - b.length).slice(0, most).map((signature) => make("code", {}, signature)),
    more > 0 && make("small", {}, `and ${more} more`),
    make("p", {}, word.meaning),
  );
}

/** Reports whether every pass that runs the code at a place has a file of the library by then. */
function hasIncluded(workspace: Workspace, text: string, at: number, file: string): boolean {
  const common = workspace.tabs.find((tab) => tab.disk.label === "Common" && tab !== workspace.active)?.text ?? "";
  const own = [...linesOf(common), ...linesOf(text.slice(0, at), programStart(text, at))].filter(({ depth }) => depth === 0);
  const included = new Set(own.map(includedBy));
  for (const name of included) {
    const tab = workspace.tab(name ?? "");
    if (tab?.disk.library) for (const line of linesOf(tab.text)) included.add(includedBy(line));
  }
  return included.has(file);
}

function completionOf(word: Word, workspace: Workspace): Completion {
  const { name, file } = word;
  const completion: Completion = { label: name, detail: file?.replace("welkin/", ""), info: () => explain(word) };
  if (file) {
    completion.apply = (view, _, from, to) => {
      const text = view.state.doc.toString();
      const changes = hasIncluded(workspace, text, from, file) ? [] : { from: preambleEnd(text, programStart(text, from)), insert: `#include <${file}>\n` };
      view.dispatch(insertCompletionText(view.state, name, from, to), { changes });
    };
  }
  return completion;
}

/** What comes before a name that the user is making up. */
const beforeNewName = new RegExp(String.raw`(?:#\s*(?:define|undef|ifn?def|pragma.*)|\b(?:struct|${types.join("|")}))\s+$|\bdefined[\s(]+$`);

/** Enter takes a completion only if the user has moved to it, or it carries on from what is typed. Otherwise it starts a line. */
export function acceptOnEnter(view: EditorView): boolean {
  const { state } = view;
  const { head } = state.selection.main;
  const typed = state.sliceDoc(state.wordAt(head)?.from ?? head, head);
  const label = selectedCompletion(state)?.label ?? "";
  return (selectedCompletionIndex(state) !== 0 || (label.startsWith(typed) && label !== typed)) && acceptCompletion(view);
}

function complete(context: CompletionContext, workspace: Workspace): CompletionResult | null {
  const typed = context.matchBefore(/[\w.#]*/);
  if (!typed || !(/^[A-Za-z_]\w+$/.test(typed.text) || (context.explicit && /^\w*$/.test(typed.text))) || isProse(context.state, context.pos, -1)) return null;
  const { doc } = context.state;
  if (!context.explicit && beforeNewName.test(doc.sliceString(doc.lineAt(typed.from).from, typed.from))) return null;
  const others = workspace.tabs.filter((tab) => !tab.disk.library && tab !== workspace.active).map((tab) => tab.text);
  const code = [doc.sliceString(0, typed.from), doc.sliceString(context.pos), ...others].join("\n").replace(/\/\/.*|\/\*[^]*?\*\//g, "");
  const own = new Set([...(code.match(/(?<![\w.])[A-Za-z_]\w+/g) ?? []), ...keywords, ...types]);
  return {
    from: typed.from,
    options: [
      ...[...own].filter((name) => !dictionary.has(name)).map((label) => ({ label, boost: 1 })),
      ...[...dictionary.values()].map((word) => completionOf(word, workspace)),
    ],
    validFor: /^\w*$/,
  };
}

export function shaderLanguage(workspace: Workspace): Extension {
  return [
    language,
    syntaxHighlighting(colours),
    language.data.of({ autocomplete: (context: CompletionContext) => complete(context, workspace) }),
    hoverTooltip(({ state }, at) => {
      const range = state.wordAt(at);
      const word = range && dictionary.get(state.sliceDoc(range.from, range.to));
      return word && !isProse(state, at) ? { pos: range.from, end: range.to, above: true, create: () => ({ dom: explain(word) }) } : null;
    }, { hoverTime: 500 }),
  ];
}
