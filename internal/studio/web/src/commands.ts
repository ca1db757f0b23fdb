import { byId, fill, make } from "./dom";

/** One table gives the buttons their actions and their tips, the keys theirs, and the list of shortcuts. */
export interface Command {
  title: string;
  /** Modifiers and a key, with spaces between. */
  keys: string;
  run(): void;
}

const isMac = navigator.userAgent.includes("Mac");

const spelt = (keys: string) => (isMac ? keys.replace("Ctrl", "⌘").replace("Alt", "⌥") : keys);

export const buttonOf = (name: string) => document.querySelector<HTMLButtonElement>(`[data-command=${name}]`) ?? make("button");

function keysOf(event: KeyboardEvent): string {
  // With Option, a Mac reports the symbol that the key would type.
  const typed = /^[ -~]+$/.test(event.key) ? event.key : ({ Comma: ",", Period: "." }[event.code] ?? event.code.replace(/^Key|^Digit/, ""));
  const modifiers = [(isMac ? event.metaKey : event.ctrlKey) && "Ctrl", event.altKey && "Alt", event.shiftKey && "Shift"];
  return [...modifiers, typed.length === 1 ? typed.toUpperCase() : typed].filter(Boolean).join(" ");
}

const ofTheEditor = {
  "Alt ↑ ↓": "Nudge the number at the cursor",
  Shift: "Drag a number finely",
  "Ctrl Space": "Complete a name",
  "Ctrl F": "Find and replace",
  "Ctrl /": "Comment out",
  F8: "Go to the next problem",
  "Esc Tab": "Leave the editor",
  Space: "Play or pause, outside the editor",
  "← ↑ ↓ →": "In the picture: move the traced pixel, or turn the camera",
};

export function install(commands: Record<string, Command>): void {
  for (const [name, command] of Object.entries(commands)) {
    const button = Object.assign(buttonOf(name), { title: `${command.title} (${spelt(command.keys)})`, onclick: () => command.run() });
    if (button.classList.contains("icon")) button.ariaLabel = command.title;
  }
  const run = (event: KeyboardEvent, command?: Command) => {
    if (!command || document.querySelector("dialog[open]")) return;
    event.preventDefault();
    event.stopPropagation();
    command.run();
  };
  addEventListener("keydown", (event) => run(event, Object.values(commands).find(({ keys }) => keys === keysOf(event))), { capture: true });
  addEventListener("keydown", (event) => {
    const isFree = event.target === document.body || (event.target instanceof Element && event.target.matches("canvas, [type=range]"));
    if (isFree && !event.defaultPrevented) run(event, { " ": commands.play, "?": commands.help }[event.key]);
  });
  const all = [...Object.values(commands).map(({ keys, title }) => [keys, title] as const), ...Object.entries(ofTheEditor)];
  const row = ([keys, title]: readonly [string, string]) =>
    make("div", {}, make("dt", {}, title), make("dd", {}, ...(keys === "Ctrl Space" ? keys : spelt(keys)).split(" ").map((key) => make("kbd", {}, key))));
  fill(byId("shortcuts"), ...all.map(row));
}
