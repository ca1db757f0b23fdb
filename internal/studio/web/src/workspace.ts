import { isolateHistory } from "@codemirror/commands";
import { Annotation, type ChangeDesc, EditorState, type Extension, type Transaction, type TransactionSpec } from "@codemirror/state";
import { EditorView } from "@codemirror/view";
import { byId, Signal } from "./dom";
import { offsetOf } from "./places";
import type { Build, Document, Drafts, News, Place } from "./protocol";
import type { StoredDrafts, DraftStore } from "./storage";
import type { Socket } from "./socket";

/** A document, and the editor's text of it. */
export class Tab {
  /** What the editor's text was made from. The text is unknown for a draft that is older than the file. */
  base: { version: string; text?: string };
  /** The text that is on its way to the disk. */
  saving?: string;
  scroll?: ReturnType<EditorView["scrollSnapshot"]>;

  constructor(
    public disk: Document,
    public state: EditorState,
  ) {
    this.base = disk;
  }

  get name(): string {
    return this.disk.name;
  }

  get text(): string {
    return this.state.doc.toString();
  }

  get gone(): boolean {
    return this.disk.version === "";
  }

  get conflicts(): boolean {
    return !this.gone && this.base.version !== this.disk.version;
  }

  get unsaved(): boolean {
    return this.conflicts || this.text !== this.base.text;
  }
}

const nonce = EditorView.cspNonce.of(byId("script").nonce ?? "");
const replaced = Annotation.define<true>();
/** Marks an edit that only gives a parameter another value. If that is a uniform, it is shown before anything is compiled. */
export const movesUniform = Annotation.define<string>();

/** The open documents. It tells the server of each edit, and keeps unsaved text through a reload. */
export class Workspace {
  readonly view = new EditorView({
    parent: byId("editor"),
    extensions: nonce,
    dispatchTransactions: (all) => this.apply(this.active, all),
  });
  /** Some text has changed, or which tabs there are, or which is active. */
  readonly changed = new Signal();
  readonly moved = new Signal();
  readonly edited = new Signal<{ tab: Tab; changes: ChangeDesc }>();
  /** An edit has gone to the server. It carries the setting that it amounts to, if there is one. */
  readonly sent = new Signal<string>();
  readonly built = new Signal<Build>();
  tabs: Tab[] = [];
  /** Tabs that the shader no longer leads to, by name. One that comes back still has its history. */
  readonly closed = new Map<string, Tab>();
  active?: Tab;
  /** The last that worked. */
  build?: Build;
  revision = 0;
  /** Values that are not in the text, as --set has them. */
  settings: string[] = [];
  /** The unsaved text would outlive the page. */
  stored = true;
  private buffer = "";
  /** Unsaved text from before, for documents that the server has yet to list. */
  private readonly unopened: StoredDrafts;

  constructor(
    private readonly socket: Socket,
    private readonly store: DraftStore,
    private readonly extensions: (workspace: Workspace) => Extension,
  ) {
    this.unopened = { ...store.found };
    socket.on("documents", (news) => this.update(news));
    socket.on("build", (build) => {
      if (build.works) this.build = build;
      this.built.raise(build);
    });
    this.sendEdit();
  }

  tab(name: string): Tab | undefined {
    return this.tabs.find((tab) => tab.name === name);
  }

  drafts(): Drafts {
    return Object.fromEntries(this.tabs.filter((tab) => tab.unsaved).map((tab) => [tab.name, tab.text]));
  }

  dispatch(tab: Tab, spec: TransactionSpec): void {
    this.apply(tab, [tab.state.update(spec)]);
  }

  show(tab: Tab): void {
    if (tab === this.active) return;
    if (this.active) {
      // Setting the selection ends any completion or hover that is under way. Its answer would land in the next tab.
      this.view.dispatch({ selection: this.view.state.selection });
      this.active.scroll = this.view.scrollSnapshot();
    }
    this.active = tab;
    this.view.setState(tab.state);
    if (tab.scroll) this.view.dispatch({ effects: tab.scroll });
    this.changed.raise();
    this.moved.raise();
  }

  goTo(place: Place): void {
    const tab = this.tab(place.file);
    if (!tab) return;
    this.show(tab);
    const anchor = offsetOf(tab.state.doc, place.line, place.column);
    this.view.dispatch({ selection: { anchor }, effects: EditorView.scrollIntoView(anchor, { y: "center" }) });
    this.view.focus();
  }

  /** Names a place briefly. */
  describe(place: Place): string {
    const tab = this.tab(place.file);
    return tab && tab === this.active ? `line ${place.line}` : `${tab?.disk.label ?? place.file}:${place.line}`;
  }

  override(settings: string[], moved?: string): void {
    if (settings.join(" ") === this.settings.join(" ")) return;
    this.settings = settings;
    this.sendEdit(moved);
  }

  viewBuffer(label: string): void {
    this.buffer = label;
    this.sendEdit();
  }

  /** Takes the disk's text, or the last that it had, in one step that can be undone. */
  revert(tab: Tab): void {
    if (!tab.gone || tab.base.text === undefined) tab.base = tab.disk;
    this.replace(tab, tab.base.text ?? "");
  }

  /** Reverts every tab, and returns a function that brings their text back. Each step is in its tab's history. */
  discard(): () => void {
    const dropped = this.tabs.filter((tab) => tab.unsaved).map((tab) => ({ tab, text: tab.text, base: tab.base }));
    for (const { tab } of dropped) this.revert(tab);
    return () => {
      for (const { tab, text, base } of dropped) {
        if (this.closed.delete(tab.name)) this.tabs.push(tab);
        tab.base = base;
        this.replace(tab, text);
      }
    };
  }

  private replace(tab: Tab, text: string): void {
    const old = tab.text;
    let [head, tail] = [0, 0];
    const shorter = Math.min(old.length, text.length);
    while (head < shorter && old[head] === text[head]) head++;
    while (tail < shorter - head && old.at(-1 - tail) === text.at(-1 - tail)) tail++;
    this.dispatch(tab, { changes: { from: head, to: old.length - tail, insert: text.slice(head, text.length - tail) }, annotations: [replaced.of(true), isolateHistory.of("full")] });
    this.sendEdit();
    this.storeDrafts();
  }

  private apply(tab: Tab | undefined, transactions: readonly Transaction[]): void {
    const isEdit = transactions.some((t) => t.docChanged && !t.annotation(replaced));
    if (tab) tab.state = transactions.at(-1)?.state ?? tab.state;
    // The server compiles while the page does the rest.
    if (isEdit) this.sendEdit(transactions[0]?.annotation(movesUniform));
    for (const { changes } of transactions) if (tab && !changes.empty) this.edited.raise({ tab, changes });
    if (tab === this.active) this.view.update(transactions);
    if (isEdit) this.storeDrafts();
    if (transactions.some((t) => t.docChanged || t.selection)) this.moved.raise();
  }

  private storeDrafts(): void {
    const kept = { ...this.unopened };
    for (const tab of this.tabs) if (tab.unsaved) kept[tab.name] = { text: tab.text, version: tab.base.version };
    this.stored = this.store.keep(kept);
    this.changed.raise();
  }

  private sendEdit(moved = ""): void {
    this.socket.tell("edit", { revision: ++this.revision, drafts: this.drafts(), settings: this.settings, view: this.buffer, moved, unsent: Object.keys(this.unopened) });
    this.sent.raise(moved);
  }

  private update({ names, changed = [] }: News["documents"]): void {
    const before = JSON.stringify(this.drafts());
    for (const disk of changed) {
      const tab = this.tab(disk.name) ?? this.closed.get(disk.name);
      if (tab && this.closed.delete(tab.name)) this.tabs.push(tab);
      if (tab) this.receive(tab, disk);
      else this.tabs.push(this.open(disk));
    }
    const rank = (tab: Tab) => names.indexOf(tab.name) >>> 0;
    for (const tab of this.tabs) if (!names.includes(tab.name) && !tab.unsaved) this.closed.set(tab.name, tab);
    this.tabs = this.tabs.filter((tab) => !this.closed.has(tab.name)).sort((a, b) => rank(a) - rank(b));
    const first = this.tabs.find((tab) => tab.disk.label === "Image") ?? this.tabs[0];
    if (first && !(this.active && this.tabs.includes(this.active))) this.show(first);
    if (JSON.stringify(this.drafts()) !== before) this.sendEdit();
    this.storeDrafts();
  }

  private open(disk: Document): Tab {
    const kept = this.unopened[disk.name];
    Reflect.deleteProperty(this.unopened, disk.name);
    const tab = new Tab(disk, EditorState.create({ doc: kept?.text ?? disk.text, extensions: [nonce, this.extensions(this), EditorState.readOnly.of(disk.library)] }));
    if (kept && kept.version !== disk.version && kept.text !== disk.text) tab.base = { version: kept.version };
    return tab;
  }

  /** Takes in a change on the disk. Unsaved text is never replaced: the tab then conflicts. */
  private receive(tab: Tab, disk: Document): void {
    const unsaved = tab.unsaved;
    tab.disk = disk;
    if (tab.gone) return;
    if ([tab.text, tab.base.text, tab.saving].includes(disk.text)) tab.base = disk;
    else if (!unsaved) this.revert(tab);
  }
}
