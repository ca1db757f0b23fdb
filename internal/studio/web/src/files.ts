import { byId, fill, make, messageOf } from "./dom";
import type { Player } from "./player";
import type { Socket } from "./socket";
import type { Tab, Workspace } from "./workspace";

export const addressOf = (input: string) => `#open=${encodeURIComponent(input)}`;

/** A name without its extension, or a tab's brackets. */
export const stemOf = (label: string) => label.replace(/\.[^.]*$/, "").replace(/^[<.]+|>$/g, "") || "shader";

/** Something that the banner says, and the buttons beside it. */
interface Notice {
  text: string;
  actions: (HTMLElement | false)[];
}

const action = (name: string, label: string, onclick: () => void) => make("button", { name, onclick }, label);

/** The row of tabs, and all about saving. */
export class Files {
  private notice?: Notice;
  private shown = "";
  /** The end of the last save. Each waits for it, so that it knows the version that the last one left. */
  private saved = Promise.resolve();

  constructor(
    private readonly socket: Socket,
    private readonly workspace: Workspace,
    private readonly label: string,
    private readonly player: Player,
  ) {
    workspace.changed.on(() => this.draw());
    byId("discard").onclick = () => this.discard();
    const library = byId("library", HTMLSelectElement);
    library.onchange = () => {
      workspace.goTo({ file: library.value, line: 1 });
      library.value = "";
    };
    byId("copy-form").onsubmit = (event) => {
      event.preventDefault();
      this.saveCopy().catch((error: unknown) => fill(byId("copy-error"), messageOf(error)));
    };
  }

  /** Saves every file with unsaved text, and asks about the first that cannot simply be written. */
  save(): void {
    this.saved = this.saved.then(() => this.saveAll());
  }

  private async saveAll(): Promise<void> {
    const { workspace } = this;
    this.dismiss();
    for (const tab of workspace.tabs) if (tab.unsaved && !tab.conflicts && !tab.disk.copyBecause) await this.write(tab);
    const left = [workspace.active, ...workspace.tabs].find((tab) => tab?.unsaved) ?? workspace.active;
    if (!left) return;
    workspace.show(left);
    if (left.disk.copyBecause) this.askForCopy();
    else if (left.conflicts) byId("banner").animate({ filter: ["brightness(1.8)", "none"] }, 500);
    else if (left.gone && !left.unsaved) await this.write(left);
  }

  askForCopy(tab = this.workspace.active): void {
    if (!tab || byId("copy-dialog", HTMLDialogElement).open) return;
    this.workspace.show(tab);
    const label = tab.name.endsWith("]") ? this.label : (tab.name.split(/[/\\]/).at(-1) ?? "");
    const extension = tab.name.endsWith("]") ? ".json" : (/\.\w+$/.exec(label)?.[0] ?? ".glsl");
    const name = byId("copy-name", HTMLInputElement);
    name.value = `my-${stemOf(label)}${extension}`;
    fill(byId("copy-why"), tab.disk.copyBecause);
    fill(byId("copy-error"));
    byId("copy-dialog", HTMLDialogElement).showModal();
    name.setSelectionRange(0, name.value.length - extension.length);
  }

  private async write(tab: Tab): Promise<void> {
    tab.saving = tab.text;
    try {
      await this.socket.ask("save", { name: tab.name, text: tab.text, over: tab.disk.version });
    } catch (error) {
      this.notify(`Not saved: ${messageOf(error)}`, action("keep-both", "Save a copy", () => this.askForCopy(tab)));
    }
    tab.saving = undefined;
  }

  private async saveCopy(): Promise<void> {
    const { workspace } = this;
    const name = workspace.active?.name ?? "";
    const { path, whole } = await this.socket.ask("copy", { name, as: byId("copy-name", HTMLInputElement).value.trim(), drafts: workspace.drafts() });
    byId("copy-dialog", HTMLDialogElement).close();
    // The text is safe in the copy. That in other files must not be left behind.
    const isCopied = (tab: Tab) => tab.name === name || (name.endsWith("]") && tab.name.endsWith("]"));
    if (whole && workspace.tabs.every((tab) => isCopied(tab) || !tab.unsaved)) {
      workspace.discard();
      location.hash = `${addressOf(path)}&${this.player.moment()}`;
    } else {
      this.notify(`Saved a copy as ${path}.`);
    }
  }

  private discard(): void {
    const restore = this.workspace.discard();
    const undo = () => {
      restore();
      this.dismiss();
    };
    this.notify("The unsaved changes were discarded.", action("undo", "Undo", undo));
    this.workspace.view.focus();
  }

  private notify(text: string, ...actions: HTMLElement[]): void {
    this.notice = { text, actions: [...actions, action("dismiss", "Dismiss", () => this.dismiss())] };
    this.drawBanner();
  }

  private dismiss(): void {
    this.notice = undefined;
    this.drawBanner();
  }

  private draw(): void {
    const { workspace } = this;
    const { tabs, active } = workspace;
    const state = JSON.stringify([workspace.stored, active?.name, tabs.map((tab) => [tab.name, tab.unsaved, tab.conflicts, tab.gone])]);
    if (state === this.shown) return;
    this.shown = state;

    const unsaved = tabs.some((tab) => tab.unsaved);
    document.title = `${unsaved ? "• " : ""}${this.label} – welkin`;
    const changes = workspace.stored ? "Unsaved changes" : "Unsaved changes, which the browser cannot keep through a reload";
    fill(byId("saved"), unsaved ? changes : tabs[0]?.disk.copyBecause || tabs.some((tab) => tab.gone) ? "" : "Saved");
    byId("discard").hidden = !unsaved;
    const hadFocus = byId("tabs").contains(document.activeElement);
    const button = (tab: Tab) =>
      make(
        "button",
        { title: tab.name, className: tab.conflicts ? "conflicts" : "", ariaCurrent: String(tab === active), onclick: () => workspace.show(tab) },
        tab.disk.label,
        tab.unsaved && make("i", { role: "img", ariaLabel: "unsaved" }),
        tab.disk.library && make("small", {}, "read only"),
      );
    fill(byId("tabs"), ...tabs.filter((tab) => !tab.disk.library || tab === active).map(button));
    if (hadFocus) document.querySelector<HTMLElement>("#tabs [aria-current=true]")?.focus();
    const library = tabs.filter((tab) => tab.disk.library).map((tab) => new Option(tab.disk.label, tab.name));
    fill(byId("library"), new Option("Library", ""), ...library).hidden = library.length === 0;
    this.drawBanner();
  }

  /** Each file that needs a decision has a row of its own, so that nothing can hide it. */
  private drawBanner(): void {
    const notices = [...this.workspace.tabs.map((tab) => this.noticeFor(tab)), this.notice].filter((notice) => notice !== undefined);
    const rows = notices.map(({ text, actions }) => make("div", {}, make("span", {}, text), make("div", {}, ...actions)));
    fill(byId("banner"), ...rows).hidden = rows.length === 0;
  }

  private noticeFor(tab: Tab): Notice | undefined {
    const keepMine = () => {
      this.dismiss();
      this.saved = this.saved.then(() => this.write(tab));
    };
    const write = (label: string) => !tab.disk.copyBecause && action("keep-mine", label, keepMine);
    const copy = action("keep-both", "Save a copy", () => this.askForCopy(tab));
    if (tab.gone) return { text: `${tab.disk.label} is no longer on disk.`, actions: [write("Save it again") || copy] };
    if (!tab.conflicts) return undefined;
    const load = action("take-theirs", "Load from disk", () => this.workspace.revert(tab));
    return { text: `${tab.disk.label} has changed on disk too.`, actions: [load, copy, write("Overwrite")] };
  }
}
