import { clamp, fill, make } from "./dom";
import { channelColours, figure } from "./probe";
import type { GraphResult } from "./protocol";

function shape(tag: string, attributes: Record<string, string>, ...children: Element[]): SVGElement {
  const element = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  element.append(...children);
  return element;
}

/** Draws a graph's curves, with a gap where a value is not finite. The pointer reads values off it. */
export function plot({ expression, axis, range: [from, to], curves }: GraphResult): HTMLElement {
  const finite = curves.flat().filter((y) => typeof y === "number");
  if (finite.length === 0) return make("p", { className: "aside" }, "It has no finite value in this range.");
  const [low, high] = [Math.min(...finite), Math.max(...finite)];
  const last = (curves[0]?.length ?? 2) - 1;
  // The picture is a square of 100 units, stretched.
  const down = (y: number) => (low === high ? 50 : 96 - (92 * (y - low)) / (high - low));
  const lines = curves.map((curve, i) => {
    const d = curve.map((y, at) => (typeof y === "number" ? `${typeof curve[at - 1] === "number" ? "L" : "M"}${(100 * at) / last} ${down(y)}` : "")).join("");
    return shape("path", { d, stroke: curves.length === 1 ? "currentColor" : (channelColours[i] ?? "") });
  });
  const zeros = [low < 0 && high > 0 && `M0 ${down(0)}h100`, from * to < 0 && `M${(100 * from) / (from - to)} 0v100`];
  const cursor = shape("path", { class: "rule" });
  const picture = shape("svg", { viewBox: "0 0 100 100", preserveAspectRatio: "none" }, shape("path", { class: "rule", d: zeros.filter(Boolean).join("") }), cursor, ...lines);
  const reading = make("output");
  const ariaLabel = `${expression} runs between ${figure(low)} and ${figure(high)}, as ${axis} goes from ${figure(from)} to ${figure(to)}`;
  const element = make("div", { className: "plot", role: "img", ariaLabel }, picture, make("span", {}, figure(high)), make("span", {}, figure(low)), reading);
  element.onpointermove = ({ clientX }) => {
    const box = picture.getBoundingClientRect();
    const at = Math.round(last * clamp((clientX - box.left) / box.width, 0, 1));
    cursor.setAttribute("d", `M${(100 * at) / last} 0v100`);
    fill(reading, `${figure(from + ((to - from) * at) / last)} → ${curves.map((curve) => figure(curve[at] ?? 0)).join(", ")}`);
  };
  element.onpointerleave = () => {
    cursor.removeAttribute("d");
    fill(reading);
  };
  return element;
}
