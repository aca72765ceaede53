// Holds what the user is looking at, and has it drawn.
import { Address } from "./address.js";
import { RecordedBody } from "./body.js";
import { Camera } from "./camera.js";
import { Cards } from "./cards.js";
import { drawEventChart } from "./chart.js";
import { byId } from "./dom.js";
import { boxOfBodies, boxOfBody, boxOfEvent, boxOfQuery, bringIntoView, centerOn, fitView } from "./framing.js";
import { Legend } from "./legend.js";
import { ListPanel } from "./list_panel.js";
import { makeListings } from "./listings.js";
import { add, clamp, itemsAt, lastAt, sub } from "./maths.js";
import { drawOverlay } from "./overlay.js";
import { Painter } from "./painter.js";
import { isQuery } from "./queries.js";
import { buildScene } from "./scene.js";
import { SideChanges } from "./sides.js";
import { subjectsOf } from "./sights.js";
import { showStatus } from "./status.js";
import { WebGlRenderer } from "./webgl.js";

const SPEEDS = [0.1, 0.25, 0.5, 1, 2, 4];

export class Viewer {
  frame = 0;
  speed = 1;
  /** At most two bodies, and an event or a query. */
  marked = [];
  chosen = null;
  isPlaying = false;
  isFollowing = false;
  isComparing = false;
  isXray = false;
  hasGrid = true;
  hasQueries = true;
  camera = new Camera();
  cards = new Cards();
  scene = { items: [] };

  constructor(replay) {
    this.replay = replay;
    this.lastFrame = Math.max(0, replay.frameCount - 1);
    this.world = replay.enter(0);
    this.sideChanges = new SideChanges(replay);
    this.listings = makeListings(replay);
    this.listPanel = new ListPanel(this);
    this.legend = new Legend(replay.types, (type) => this.setHidden(type, !type.isHidden));
    this.address = new Address((number) => this.seek(number - replay.firstFrame));
    this.makeRenderer();
  }

  get events() {
    return this.listings.events.items;
  }

  get shownQueries() {
    const queries = itemsAt(this.listings.queries.items, this.frame).filter(isQuery);
    return queries.filter((query) => this.hasQueries || query === this.chosen);
  }

  get followed() {
    return this.isFollowing ? subjectsOf(this.marked, this.frame)[0] : undefined;
  }

  makeRenderer() {
    const gl = byId("scene").getContext("webgl2");
    this.renderer = gl ? new WebGlRenderer(gl) : new Painter(byId("scene").getContext("2d"));
    this.invalidate();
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
    const { camera } = this;
    camera.refresh();
    this.scene = buildScene(this, camera);
    this.renderer.draw(this.scene, camera);
    drawOverlay(byId("overlay").getContext("2d"), this, camera);
    this.legend.update(this);
    this.cards.update(this);
    this.listPanel.update();
    showStatus(this);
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

  /** The camera keeps its place by the body that it follows, or else in the world, wherever that is shifted. */
  show(wanted) {
    const { camera, replay, followed, frame: old } = this;
    const offset = followed && sub(camera.target, followed.placeAt(old).center);
    this.frame = clamp(wanted, 0, this.lastFrame);
    this.world = replay.enter(this.frame);
    camera.target = offset
      ? add(followed.placeAt(this.frame).center, offset)
      : replay.carry(camera.target, old, this.frame);
    this.address.write(replay.numberOf(this.frame));
    this.invalidate();
  }

  seek(frame) {
    this.isPlaying = false;
    this.show(frame);
    if (this.listPanel.listing.isTimed) this.listPanel.revealFrame();
  }

  togglePlay() {
    this.isPlaying = !this.isPlaying;
    if (this.isPlaying && this.frame === this.lastFrame) this.show(0);
    this.clock = { frame: this.frame, time: performance.now() };
    this.invalidate();
  }

  changeSpeed(step) {
    this.speed = SPEEDS[SPEEDS.indexOf(this.speed) + step] ?? this.speed;
    this.invalidate();
  }

  advance(now) {
    // A hidden tab gets no frames, and should not have played on meanwhile.
    const seconds = clamp((now - this.clock.time) / 1000, 0, 0.5);
    this.clock = { frame: this.clock.frame + seconds * this.replay.fps * this.speed, time: now };
    this.show(Math.floor(this.clock.frame));
    if (this.listPanel.listing.isTimed && !byId("list").matches(":hover")) this.listPanel.revealFrame();
    this.isPlaying = this.frame < this.lastFrame;
  }

  mark(bodies) {
    Object.assign(this, { marked: bodies, isComparing: false });
    if (this.followed) centerOn(this.camera, boxOfBody(this.followed, this.frame));
    this.invalidate();
  }

  clearMarks() {
    this.chosen = null;
    this.mark([]);
  }

  /** A second body joins the first, and one that is marked already leaves. */
  markBody(body, isAdded) {
    const others = this.marked.filter((other) => other !== body);
    if (!isQuery(this.chosen)) this.chosen = null;
    if (!isAdded && !this.isComparing) this.mark([body]);
    else this.mark(others.length < this.marked.length ? others : [...others.slice(0, 1), body]);
  }

  chooseBody(body, isAdded) {
    if (!body.isPresent(this.frame)) this.seek(body.nearestPresence(this.frame));
    const { type } = body.lookAt(this.frame);
    if (type.isHidden) this.setHidden(type, false);
    this.markBody(body, isAdded);
    return boxOfBodies(this.marked, this.frame);
  }

  chooseInFrame(row) {
    this.seek(row.frame);
    this.chosen = row;
    if (isQuery(row)) return boxOfQuery(row);
    if (row.bodies.length > 0) this.mark(row.bodies);
    return boxOfEvent(row);
  }

  /** A row of any list. */
  choose(row, isAdded) {
    const box = row instanceof RecordedBody ? this.chooseBody(row, isAdded) : this.chooseInFrame(row);
    if (box) bringIntoView(this.camera, box);
    if (this.listPanel.listing.items.includes(row)) this.listPanel.reveal(row);
  }

  /** Chooses the next row, or for a step of -1 the one before. */
  step({ items, isTimed }, step) {
    const current = items.indexOf(isTimed ? this.chosen?.frame === this.frame && this.chosen : this.marked.at(-1));
    const nearest = isTimed ? lastAt(items, this.frame - 1) + (step > 0 ? 1 : 0) : 0;
    const row = items[current >= 0 ? current + step : nearest];
    if (row) this.choose(row, !isTimed && this.marked.length === 2);
  }

  goToPair(frame) {
    this.seek(frame);
    bringIntoView(this.camera, boxOfBodies(this.marked, frame));
  }

  refilter(listings) {
    for (const listing of listings) listing.refilter();
    drawEventChart(byId("chart"), this.events, this.replay.frameCount);
    this.listPanel.revealFrame();
    this.invalidate();
  }

  setHidden(type, isHidden) {
    type.isHidden = isHidden;
    this.refilter(Object.values(this.listings));
  }

  toggle(setting) {
    this[setting] = !this[setting];
    this.invalidate();
  }

  toggleFollowing() {
    this.toggle("isFollowing");
    this.mark(this.marked);
  }

  fit() {
    fitView(this, this.camera);
    this.invalidate();
  }
}
