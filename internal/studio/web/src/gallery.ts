import { byId, fill, make, messageOf, paint } from "./dom";
import { addressOf } from "./files";
import type { Socket } from "./socket";

export async function showGallery(socket: Socket, input: string): Promise<void> {
  byId("gallery").hidden = false;
  fill(byId("back"), make("a", { href: addressOf(input) }, `Back to ${input}`)).hidden = input === "";
  const canvases = new Map<string, HTMLCanvasElement>();
  await socket.ask("gallery", null, ({ name, description, own }, pixels) => {
    const canvas = canvases.get(name) ?? make("canvas", { width: 16, height: 9, ariaHidden: "true" });
    canvases.set(name, canvas);
    if (pixels) paint(canvas, pixels);
    else if (own) byId("own").append(make("a", { href: addressOf(name) }, canvas, make("h3", {}, name.split(/[/\\]/).at(-1) ?? "")));
    else byId("scenes").append(make("a", { href: addressOf(name) }, canvas, make("h3", {}, name), make("p", {}, description)));
  });
}

/** Makes the buttons for a new shader work. */
export function offerNew(socket: Socket, scenes: string[]): void {
  const [name, from] = [byId("new-name", HTMLInputElement), byId("new-from", HTMLSelectElement)];
  from.append(...scenes.map((scene) => new Option(`The scene ${scene}`, scene)));
  for (const id of ["new", "new-card"]) {
    byId(id).onclick = () => {
      fill(byId("new-error"));
      byId("new-dialog", HTMLDialogElement).showModal();
      name.setSelectionRange(0, name.value.lastIndexOf("."));
    };
  }
  byId("new-form").onsubmit = (event) => {
    event.preventDefault();
    socket.ask("new", { name: name.value.trim(), from: from.value }).then(
      (path) => (location.hash = addressOf(path)),
      (error: unknown) => fill(byId("new-error"), messageOf(error)),
    );
  };
}
