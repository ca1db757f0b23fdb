import { byId, make, paint } from "../dom";
import { addressOf } from "../files";
import type { Socket } from "../socket";
import { either, say, translated } from "./translation";

/** Puts the courses in the gallery, after the user's own shaders. */
export async function showCourses(socket: Socket): Promise<void> {
  const courses = await socket.ask("courses", null);
  const covers = new Map(courses.map(({ name }) => [name, make("canvas", { width: 16, height: 9 })]));
  const section = make("section", { id: "courses" });
  translated(section, (languageSwitch) => {
    section.ariaLabel = either("Courses", "课程");
    const cards = courses.map(({ name, title, summary, steps }) =>
      make(
        "a",
        { href: addressOf(steps[0]?.name ?? "") },
        covers.get(name) ?? false,
        make("h3", {}, say(title)),
        make("p", {}, say(summary), " ", make("small", {}, either(`${steps.length} steps`, `共 ${steps.length} 步`))),
      ),
    );
    return [make("header", {}, make("h2", {}, either("Learn, a few lines at a time", "每次几行，学会着色器")), languageSwitch), make("div", {}, ...cards)];
  });
  byId("own-shaders").after(section);
  await socket.ask("covers", null, ({ name }, pixels) => {
    const cover = covers.get(name);
    if (cover && pixels) paint(cover, pixels);
  });
}
