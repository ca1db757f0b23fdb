// The language of the lessons: the one last chosen with the switch, or else the browser's.
import { type Child, fill, make } from "../dom";
import type { Text } from "./course";

const key = "language";

function preferred(): keyof Text {
  const wanted = [...navigator.languages];
  try {
    wanted.unshift(localStorage.getItem(key) ?? "");
  } catch {
    // Storage is forbidden, so nothing was chosen.
  }
  return wanted.find((tag) => /^(en|zh)\b/.test(tag))?.startsWith("zh") ? "zh-CN" : "en";
}

let language = preferred();

export const say = (text: Text) => text[language];

export const either = (en: string, chinese: string) => say({ en, "zh-CN": chinese });

export const paragraphs = (text: Text) =>
  say(text)
    .split("\n")
    .map((line) => make("p", {}, ...line.split("`").map((part, i) => (i % 2 ? make("code", {}, part) : part))));

/** Fills an element, and does so again whenever the switch that `contents` is given is pressed. */
export function translated(element: HTMLElement, contents: (languageSwitch: HTMLElement) => Child[]): HTMLElement {
  const button = make("button", { name: "language", className: "quiet" });
  const draw = () => {
    // The switch names the other language, in that language.
    Object.assign(button, { lang: either("zh-CN", "en"), textContent: either("中文", "English") });
    element.lang = language;
    return fill(element, ...contents(button));
  };
  button.onclick = () => {
    language = language === "en" ? "zh-CN" : "en";
    draw();
    button.focus();
    try {
      localStorage.setItem(key, language);
    } catch {
      // The choice then lasts as long as the page.
    }
  };
  return draw();
}
