// Holds what the user is looking at, and ties the controls to it.
import { attachGestures, Camera } from "./camera.js";
import { clamp, joinBoxes, lastAt } from "./maths.js";
import { drawOverlay } from "./overlay.js";
import { Painter } from "./painter.js";
import { byId, counted, drawEventChart, EventList, Legend, showDetails } from "./panels.js";
import { readReplay, worldAt } from "./replay.js";
import { buildScene, gridCell, pickBody } from "./scene.js";
import { WebGlRenderer } from "./webgl.js";

function makeRenderer() {
  const canvas = byId("scene");
  const gl = canvas.getContext("webgl2");
  return gl ? new WebGlRenderer(gl) : new Painter(canvas.getContext("2d"));
}

class Viewer {
  frame = 0;
  marked = [];
  chosen = null;
  isPlaying = false;
  isXray = false;
  hasGrid = true;
  items = [];

  constructor(replay) {
    this.replay = replay;
    this.lastFrame = Math.max(0, replay.frameCount - 1);
    this.events = replay.events;
    this.world = worldAt(replay, 0);
    this.camera = new Camera();
    this.renderer = makeRenderer();
    this.legend = new Legend(replay.types, (type) => this.toggleType(type));
    this.eventList = new EventList(replay, this, (event) => this.choose(event));
  }

  /** Asks for one redraw, however often it is called before the next one. */
  invalidate() {
    this.pending ??= requestAnimationFrame((now) => {
      if (this.isPlaying) this.advance(now);
      this.pending = undefined;
      this.draw();
      if (this.isPlaying) this.invalidate();
    });
  }

  draw() {
    const { replay, camera, frame, world } = this;
    camera.refresh();
    this.items = buildScene(replay, this, camera);
    this.renderer.draw(this.items, camera, replay.stage);
    drawOverlay(byId("overlay").getContext("2d"), replay, this, camera);
    this.legend.update(this);
    showDetails(this);
    this.eventList.update();
    const number = frame + replay.firstFrame;
    byId("frame").textContent = replay.frameCount ? `${number} / ${this.lastFrame + replay.firstFrame}` : "no frames";
    byId("time").textContent = `${((number - 1) / replay.fps).toFixed(2)} s`;
    byId("census").textContent = [
      counted(world.bodies.length, "body", "bodies"),
      counted(world.stays.length, "touching pair", "touching pairs"),
      `grid ${Number(gridCell(camera).toPrecision(1))}`,
    ].join(" · ");
    byId("scrubber").value = frame;
    byId("play").setAttribute("aria-label", this.isPlaying ? "Pause" : "Play");
    byId("xray").setAttribute("aria-pressed", this.isXray);
    byId("grid").setAttribute("aria-pressed", this.hasGrid);
  }

  fitsWindow() {
    return this.camera.width === byId("scene").clientWidth && this.camera.height === byId("scene").clientHeight;
  }

  resize() {
    for (const canvas of document.querySelectorAll("canvas")) {
      canvas.width = Math.max(1, Math.round(canvas.clientWidth * devicePixelRatio));
      canvas.height = Math.max(1, Math.round(canvas.clientHeight * devicePixelRatio));
    }
    this.camera.width = byId("scene").clientWidth || 1;
    this.camera.height = byId("scene").clientHeight || 1;
    drawEventChart(byId("chart"), this.events, this.replay.frameCount);
  }

  show(frame) {
    this.frame = clamp(frame, 0, this.lastFrame);
    this.world = worldAt(this.replay, this.frame);
    this.invalidate();
  }

  seek(frame) {
    this.isPlaying = false;
    this.show(frame);
    this.eventList.revealFrame(this.frame);
  }

  togglePlay() {
    this.isPlaying = !this.isPlaying;
    if (this.isPlaying && this.frame === this.lastFrame) this.show(0);
    this.clock = { frame: this.frame, time: performance.now() };
    this.invalidate();
  }

  advance(now) {
    // A hidden tab gets no frames, and should not have played on meanwhile.
    const seconds = clamp((now - this.clock.time) / 1000, 0, 0.5);
    this.clock = { frame: this.clock.frame + seconds * this.replay.fps * Number(byId("speed").value), time: now };
    this.show(Math.floor(this.clock.frame));
    if (!byId("events").matches(":hover")) this.eventList.revealFrame(this.frame);
    this.isPlaying = this.frame < this.lastFrame;
  }

  mark(bodies, event = null) {
    this.marked = bodies;
    this.chosen = event;
    this.invalidate();
  }

  choose(event) {
    this.isPlaying = false;
    this.show(event.frame);
    this.mark(event.stay.bodies, event);
    // The details take room from the list.
    showDetails(this);
    this.eventList.reveal(this.events.indexOf(event));
  }

  stepEvent(step) {
    const current = this.chosen?.frame === this.frame ? this.events.indexOf(this.chosen) : -1;
    const nearest = lastAt(this.events, this.frame - 1) + (step > 0 ? 1 : 0);
    const event = this.events[current >= 0 ? current + step : nearest];
    if (event) this.choose(event);
  }

  filterEvents() {
    const words = byId("search").value.toLowerCase().split(/\s+/).filter(Boolean);
    this.events = this.replay.events.filter(({ kind, stay: { looks } }) => {
      if (looks.some((look) => look.type.isHidden)) return false;
      const texts = [kind, ...looks.flatMap((look) => [look.label, look.type.label])];
      return words.every((word) => texts.some((text) => text.toLowerCase().includes(word)));
    });
    drawEventChart(byId("chart"), this.events, this.replay.frameCount);
    this.invalidate();
  }

  toggleType(type) {
    type.isHidden = !type.isHidden;
    this.filterEvents();
  }

  toggle(setting) {
    this[setting] = !this[setting];
    this.invalidate();
  }

  /** Frames the marked bodies, or else everything. */
  fit() {
    const box = joinBoxes(this.marked.map((body) => body.placeAt(this.frame).box).filter(Boolean));
    this.camera.fit(box ?? this.replay.stage, box ? 2.5 : 1.08);
    this.invalidate();
  }
}

function attachControls(viewer) {
  const step = (way) => (event) => viewer.seek(viewer.frame + way * (event.shiftKey ? 10 : 1));
  const commands = [
    { key: " ", button: "play", run: () => viewer.togglePlay() },
    { key: "arrowleft", button: "back", run: step(-1) },
    { key: "arrowright", button: "forward", run: step(1) },
    { key: "arrowup", button: "previous-event", run: () => viewer.stepEvent(-1) },
    { key: "arrowdown", button: "next-event", run: () => viewer.stepEvent(1) },
    { key: "home", run: () => viewer.seek(0) },
    { key: "end", run: () => viewer.seek(Infinity) },
    { key: "f", button: "fit", run: () => viewer.fit() },
    { key: "x", button: "xray", run: () => viewer.toggle("isXray") },
    { key: "g", button: "grid", run: () => viewer.toggle("hasGrid") },
    { key: "escape", run: () => viewer.mark([]) },
  ];
  for (const { button, run } of commands) if (button) byId(button).addEventListener("click", run);
  addEventListener("keydown", (event) => {
    const command = commands.find(({ key }) => key === event.key.toLowerCase());
    if (!command || event.ctrlKey || event.metaKey || event.altKey || event.target.matches("#search, #speed")) return;
    event.preventDefault();
    command.run(event);
  });
  byId("scrubber").addEventListener("input", (event) => viewer.seek(Number(event.target.value)));
  byId("search").addEventListener("input", () => viewer.filterEvents());
  attachGestures(byId("overlay"), viewer.camera, {
    onMove: () => viewer.invalidate(),
    onClick: (x, y) => viewer.mark([pickBody(viewer.items, viewer.camera.rayThrough(x, y))].filter(Boolean)),
  });
  byId("scene").addEventListener("webglcontextlost", (event) => event.preventDefault());
  byId("scene").addEventListener("webglcontextrestored", () => {
    viewer.renderer = makeRenderer();
    viewer.invalidate();
  });
}

function start() {
  const replay = readReplay(JSON.parse(byId("recording").textContent));
  const viewer = new Viewer(replay);
  document.title = replay.title;
  byId("title").textContent = replay.title;
  byId("summary").textContent = [
    counted(replay.frameCount, "frame", "frames") + (replay.firstFrame > 1 ? " (the latest)" : ""),
    `${replay.fps} a second`,
  ].join(" · ");
  byId("scrubber").max = viewer.lastFrame;
  attachControls(viewer);
  viewer.resize();
  viewer.fit();
  const followLink = () => {
    const number = /^#frame=(\d+)$/.exec(location.hash)?.[1];
    if (number) viewer.seek(Number(number) - replay.firstFrame);
  };
  addEventListener("hashchange", followLink);
  followLink();
  new ResizeObserver(() => {
    if (viewer.fitsWindow()) return;
    viewer.resize();
    viewer.draw();
  }).observe(byId("stage"));
  // For the browser's console, and the tests.
  globalThis.viewer = viewer;
}

start();
