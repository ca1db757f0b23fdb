import type { Camera } from "./camera";
import { clamp, drag } from "./dom";
import type { Player, Point } from "./player";
import type { Workspace } from "./workspace";

/** How many pixels a press may wander and still be a click. */
const slack = 3;
/** How far an arrow key turns the camera, in heights of the picture. */
const keyTurn = 0.05;

export const arrowOf = (key: string): number[] => ({ ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, 1], ArrowDown: [0, -1] })[key] ?? [];

/** Shares the mouse and the keys on the picture among the lab, the shader and its camera, in that order. */
export class Gestures {
  constructor(
    private readonly workspace: Workspace,
    private readonly player: Player,
    private readonly camera: Camera,
  ) {
    const { canvas } = player;
    canvas.onmousedown = (event) => this.press(event);
    this.listenToKeys();
    workspace.built.on(({ works, readsMouse }) => {
      if (!works) return;
      canvas.classList.toggle("turns", !readsMouse && camera.exists);
      canvas.title = readsMouse ? "Drag for iMouse. Alt-click to trace a pixel." : camera.exists ? "Drag, or press the arrow keys, to turn the camera. Click to trace a pixel." : "";
    });
  }

  private pointOf({ clientX, clientY }: MouseEvent): Point {
    const box = this.player.canvas.getBoundingClientRect();
    return { x: clamp((clientX - box.left) / box.width, 0, 1), y: clamp((box.bottom - clientY - 0.5) / box.height, 0, 1) };
  }

  private press(event: MouseEvent): void {
    if (event.button !== 0) return;
    const { player } = this;
    const { readsMouse, readsKeys } = this.workspace.build ?? {};
    const isForLab = player.picking || event.altKey;
    const pick = (at: MouseEvent) => player.picked.raise({ ...this.pointOf(at), once: event.altKey });
    if (!isForLab && readsMouse) {
      player.pressed.raise();
      player.point(this.pointOf(event), true);
      drag((at) => player.point(this.pointOf(at), true), (at) => player.point(this.pointOf(at), false));
    } else if (!isForLab && this.camera.exists) {
      this.turnCamera(event);
    } else if (isForLab || !readsKeys) {
      // A click that only gives a game the keyboard should not stop it.
      pick(event);
      drag(pick);
    }
  }

  /** The scene follows the pointer. A click traces one pixel, and leaves the next drag to the camera. */
  private turnCamera(start: MouseEvent): void {
    const { player } = this;
    const [turn, height] = [this.camera.grab(), player.canvas.clientHeight];
    let turned = false;
    const move = ({ clientX, clientY }: MouseEvent) => {
      if (!turned && Math.hypot(clientX - start.clientX, clientY - start.clientY) <= slack) return;
      turned = true;
      player.pressed.raise();
      turn((start.clientX - clientX) / height, (clientY - start.clientY) / height);
    };
    drag(move, () => turned || player.picked.raise({ ...this.pointOf(start), once: true }));
  }

  private listenToKeys(): void {
    const { player } = this;
    const held = new Set<number>();
    const tell = (code: number, down: boolean) => {
      if (down) held.add(code);
      else held.delete(code);
      player.key(code, down);
    };
    const hear = (event: KeyboardEvent) => {
      const down = event.type === "keydown";
      // eslint-disable-next-line @typescript-eslint/no-deprecated -- Shadertoy's keyboard is laid out by these codes.
      const code = event.keyCode;
      if (!down && held.has(code)) tell(code, false);
      if (!down || player.picking) return;
      const [right, up = 0] = arrowOf(event.key);
      if (this.workspace.build?.readsKeys) {
        tell(code, true);
        if (event.key !== "Tab" && !event.ctrlKey && !event.metaKey && !/^F\d/.test(event.key)) event.preventDefault();
      } else if (right !== undefined && this.camera.exists) {
        event.preventDefault();
        this.camera.grab()(keyTurn * right, keyTurn * up);
      }
    };
    player.canvas.addEventListener("keydown", hear);
    player.canvas.addEventListener("keyup", hear);
    player.canvas.onblur = () => {
      for (const code of held) tell(code, false);
    };
  }
}
