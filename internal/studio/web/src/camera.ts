import type { Controls } from "./controls";
import { clamp } from "./dom";
import { rounded } from "./literal";

/** The camera of a shader that has the parameters of the library's camera.glsl. */
export class Camera {
  constructor(private readonly controls: Controls) {}

  get exists(): boolean {
    return this.controls.canSet("cameraBearing");
  }

  /** Returns a function that turns the view from where it is now, by so many heights of the picture to the right and up. */
  grab(): (right: number, up: number) => void {
    const { controls } = this;
    const [bearing = 0, pitch = 0, fov = 55] = ["cameraBearing", "cameraPitch", "cameraFov"].map((name) => controls.values(name)[0]);
    return (right, up) => {
      controls.set("cameraBearing", 0, [rounded((bearing + fov * right) % 360, 0.01)]);
      const [lowest, highest] = controls.rangeOf("cameraPitch") ?? [-90, 90];
      if (controls.canSet("cameraPitch")) controls.set("cameraPitch", 0, [rounded(clamp(pitch + fov * up, lowest, highest), 0.01)]);
    };
  }
}
