import { Camera } from "./camera";
import { Channels } from "./channels";
import { buttonOf, install } from "./commands";
import { Controls } from "./controls";
import { byId, clamp, drag, fill, messageOf } from "./dom";
import { editorFor } from "./editor";
import { Export } from "./export";
import { Files, stemOf } from "./files";
import { offerNew, showGallery } from "./gallery";
import { Gestures } from "./gestures";
import { Grapher } from "./grapher";
import { showCourses } from "./lessons/gallery";
import { showLesson } from "./lessons/pane";
import { numbers, openMenuAtCursor, type Sweeper } from "./numbers";
import { Player } from "./player";
import { Probe } from "./probe";
import { showProblems } from "./problems";
import { Shading } from "./shading";
import { DraftStore } from "./storage";
import { Socket } from "./socket";
import { Sound } from "./sound";
import { Sweep } from "./sweep";
import { Trace } from "./trace";
import { Workspace } from "./workspace";

function stop(why: string): void {
  fill(byId("stopped"), why).hidden = false;
}

/** Says what becomes of the text once the server has gone. It can still be edited, so the answer may change. */
function reportStop(socket: Socket, workspace: Workspace, label: string): void {
  socket.closed.on(({ code }) => {
    const report = () => {
      let fate = "No text is unsaved.";
      if (workspace.tabs.some((tab) => tab.unsaved)) {
        fate = workspace.stored ? `Your unsaved text is still here, and comes back if you start the studio as before and open ${label}.` : "The browser cannot keep your unsaved text, so copy it from here.";
      }
      const tooBig = 1009;
      stop(code === tooBig ? "The unsaved text is past the limit of 8 MB. Shorten it, and reload." : `The studio has stopped, so nothing can be drawn or saved. ${fate}`);
    };
    workspace.changed.on(report);
    report();
  });
}

function enableDivider(): void {
  const divider = byId("divider");
  const move = (percent: number) => {
    divider.ariaValueNow = clamp(percent, Number(divider.ariaValueMin), Number(divider.ariaValueMax)).toFixed(1);
    byId("studio").style.setProperty("--stage", `${divider.ariaValueNow}%`);
  };
  move(innerWidth < 1700 ? 50 : 54);
  divider.onmousedown = (event) => {
    event.preventDefault();
    drag(({ clientX }) => move((100 * clientX) / innerWidth));
  };
  divider.onkeydown = ({ key }) => move(Number(divider.ariaValueNow) + ({ ArrowLeft: -2, ArrowRight: 2 }[key] ?? 0));
}

async function showStudio(socket: Socket, input: string, folder: string): Promise<void> {
  const store = await DraftStore.open(JSON.stringify([folder, input]));
  socket.closed.on(() => store.release());
  const { label, fixed } = await socket.ask("open", input);
  fill(byId("title"), label);
  for (const part of [byId("studio"), ...byId("actions").querySelectorAll("button")]) part.hidden = false;
  enableDivider();

  const sweeper: Sweeper = (number, from, to) => sweep.open(number, from, to);
  const workspace = new Workspace(socket, store, (own) => [editorFor(own, socket), numbers(sweeper)]);
  const controls = new Controls(workspace, fixed);
  const player = new Player(socket, workspace);
  const files = new Files(socket, workspace, label, player);
  new Gestures(workspace, player, new Camera(controls));
  const sound = new Sound(socket, workspace, player);
  const probe = new Probe(workspace, player);
  const trace = new Trace(socket, workspace, player);
  const graph = new Grapher(socket, workspace, player);
  const channels = new Channels(socket, workspace, files);
  const shading = new Shading(socket, workspace, player);
  const sweep = new Sweep(socket, workspace);
  const exporter = new Export(socket, workspace, player, controls, stemOf(label));
  showProblems(socket, workspace);
  reportStop(socket, workspace, label);

  const enlarge = () => (buttonOf("enlarge").ariaPressed = String(byId("studio").classList.toggle("enlarged")));
  install({
    play: { title: "Play or pause", keys: "Ctrl Enter", run: () => player.play(!player.playing) },
    back: { title: "Back one frame", keys: "Alt ,", run: () => player.step(-1) },
    forward: { title: "On one frame", keys: "Alt .", run: () => player.step(1) },
    rewind: { title: "Back to the start", keys: "Alt R", run: () => player.seek(0) },
    sound: { title: "Play the sound, or mute it", keys: "Alt S", run: () => sound.toggle() },
    enlarge: { title: "Show only the picture", keys: "Alt Z", run: enlarge },
    probe: { title: "Probe the variable at the cursor", keys: "Alt P", run: () => probe.toggle() },
    trace: { title: "Trace a pixel", keys: "Alt T", run: () => trace.toggle() },
    graph: { title: "Graph the selected expression", keys: "Alt G", run: () => graph.toggle() },
    ablate: { title: "Ablate: shade lines by what they add to the picture", keys: "Alt M", run: () => shading.toggle("ablate") },
    cost: { title: "Shade lines by what they cost", keys: "Alt C", run: () => shading.toggle("cost") },
    number: { title: "Open the menu of the number at the cursor", keys: "Alt N", run: () => openMenuAtCursor(workspace.view, sweeper) },
    channels: { title: "Show the channels", keys: "Alt I", run: () => channels.toggle() },
    save: { title: "Save", keys: "Ctrl S", run: () => files.save() },
    copy: { title: "Save a copy", keys: "Ctrl Shift S", run: () => files.askForCopy() },
    export: { title: "Export a still, a film, a page or a Unity shader", keys: "Ctrl E", run: () => exporter.open() },
    help: { title: "List the shortcuts", keys: "F1", run: () => byId("help-dialog", HTMLDialogElement).showModal() },
  });
  await showLesson(socket, workspace, input, sweeper, graph);
}

async function main(): Promise<void> {
  // A page shows one thing for all its life, and its drafts are safe in storage.
  addEventListener("hashchange", () => location.reload());
  const socket = await Socket.connect();
  socket.closed.on(() => stop("The studio has stopped."));
  const { input, folder, scenes } = await socket.ask("hello", null);
  for (const where of document.querySelectorAll(".where")) where.textContent = `It goes in ${folder}.`;
  for (const button of document.querySelectorAll<HTMLElement>("dialog .close")) button.onclick = () => button.closest("dialog")?.close();
  fill(byId("folder"), folder);
  offerNew(socket, scenes);
  const wanted = location.hash === "#gallery" ? "" : (new URLSearchParams(location.hash.slice(1)).get("open") ?? input);
  await (wanted === "" ? Promise.all([showCourses(socket), showGallery(socket, input)]) : showStudio(socket, wanted, folder));
}

main().catch((error: unknown) => stop(messageOf(error)));
