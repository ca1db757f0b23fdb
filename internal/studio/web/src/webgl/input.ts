// The mouse and the keyboard, as Shadertoy has them. No event is cancelled, so the page around works as it did.
import type { Size } from "./description";

const keyCount = 256;
const [down, pressed, toggled, released] = [0, 1, 2, 3];

export class Input {
  /** The keyboard's RGBA texels: a row for each state above, with a column for each key code. */
  readonly keys = new Uint8Array(4 * keyCount * 4).map((_, i) => (i % 4 === 3 ? 255 : 0));
  /** Set when the keys change, for whoever uploads them to clear. */
  keysChanged = false;
  // Places are fractions of the canvas, from its bottom left, so that they outlast a change of its size.
  private hover = { x: 0, y: 0 };
  private drag = this.hover;
  private click = this.hover;
  private held = false;
  private clicked = false;

  /** Events come from source, which for a canvas behind a page's content is the window. */
  listen(canvas: HTMLCanvasElement, source: GlobalEventHandlers, signal: AbortSignal, changed: () => void): void {
    const on = <K extends keyof GlobalEventHandlersEventMap>(type: K, handle: (event: GlobalEventHandlersEventMap[K]) => void) => {
      const listener = (event: GlobalEventHandlersEventMap[K]) => {
        handle(event);
        changed();
      };
      source.addEventListener(type, listener, { signal });
    };
    const move = (event: PointerEvent) => {
      const box = canvas.getBoundingClientRect();
      if (box.width > 0 && box.height > 0) this.hover = { x: (event.clientX - box.left) / box.width, y: (box.bottom - event.clientY) / box.height };
      if (this.held) this.point(this.hover, (event.buttons & 1) !== 0);
    };
    on("pointermove", move);
    on("pointerup", move);
    on("pointercancel", () => (this.held = false));
    on("pointerdown", (event) => {
      move(event);
      if (event.button !== 0 || [this.hover.x, this.hover.y].some((x) => x < 0 || x > 1)) return;
      this.held = false;
      this.point(this.hover, true);
    });
    /* eslint-disable @typescript-eslint/no-deprecated -- shaders know keys by these codes */
    on("keydown", (event) => {
      const { target } = event;
      if (!(target instanceof HTMLElement && (target.isContentEditable || target.matches("input, textarea, select")))) this.setKey(event.keyCode, true);
    });
    on("keyup", (event) => this.setKey(event.keyCode, false));
    /* eslint-enable @typescript-eslint/no-deprecated */
    on("blur", () => {
      for (let code = 0; code < keyCount; code++) this.setKey(code, false);
    });
  }

  /** Presses the button at a place, drags there, or lets go. */
  point(at: { x: number; y: number }, isDown: boolean): void {
    if (isDown && !this.held) [this.click, this.clicked] = [at, true];
    if (isDown) this.drag = this.hover = at;
    this.held = isDown;
  }

  private is(row: number, code: number): boolean {
    return this.keys[4 * (row * keyCount + code)] === 255;
  }

  private put(row: number, code: number, on: boolean): void {
    this.keysChanged ||= this.is(row, code) !== on;
    this.keys[4 * (row * keyCount + code)] = on ? 255 : 0;
  }

  setKey(code: number, isDown: boolean): void {
    if (code >= keyCount || this.is(down, code) === isDown) return;
    this.put(down, code, isDown);
    this.put(isDown ? pressed : released, code, true);
    if (isDown) this.put(toggled, code, !this.is(toggled, code));
  }

  /** Returns iMouse, and where the pointer is whether or not its button is held, in the pixels of a picture. */
  places([width, height]: Size): { mouse: number[]; pointer: number[] } {
    const pixels = ({ x, y }: { x: number; y: number }): [number, number] => [Math.round(x * width), Math.round(y * height)];
    const [x, y] = pixels(this.click);
    return { mouse: [...pixels(this.drag), this.held || this.clicked ? x : 0 - x, this.clicked ? y : 0 - y], pointer: pixels(this.hover) };
  }

  /** Ends what lasts for one frame: a click, a press and a release. */
  endFrame(): void {
    this.clicked = false;
    for (let code = 0; code < keyCount; code++) {
      this.put(pressed, code, false);
      this.put(released, code, false);
    }
  }
}
