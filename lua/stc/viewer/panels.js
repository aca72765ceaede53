// The legend, the list of events, the details of the marked bodies and the timeline's chart.
// Recorded text enters the page through text nodes only.
import { lastAt } from "./maths.js";
import { beginPainting } from "./painter.js";
import { cssColor } from "./replay.js";
import { SHAPE_KINDS } from "./shapes.js";

const ROW_HEIGHT = 28;
// Browsers cap an element's height, so a longer list scrolls faster than the pointer.
const TALLEST_LIST = 8e6;
const MOST_LISTED = 6;

export const byId = (id) => document.getElementById(id);
export const counted = (count, one, many) => `${count.toLocaleString("en")} ${count === 1 ? one : many}`;

function makeElement(tag, className, ...children) {
  const element = document.createElement(tag);
  element.className = className;
  element.append(...children);
  return element;
}

function swatch(type) {
  const element = makeElement("span", "swatch");
  element.style.color = cssColor(type.color);
  return element;
}

const nameTag = (look) => makeElement("span", "tag", swatch(look.type), makeElement("bdi", "name", look.label));

export class Legend {
  constructor(types, onToggle) {
    this.rows = types.map((type) => {
      const count = makeElement("span", "count");
      const button = makeElement("button", "type", swatch(type), makeElement("bdi", "name", type.label), count);
      button.title = `Hide or show ${type.label}`;
      button.addEventListener("click", () => onToggle(type));
      byId("legend").append(button);
      return { type, button, count };
    });
  }

  update(view) {
    const counts = new Map();
    for (const body of view.world.bodies) {
      const { type } = body.lookAt(view.frame);
      counts.set(type, (counts.get(type) ?? 0) + 1);
    }
    for (const { type, button, count } of this.rows) {
      button.setAttribute("aria-pressed", !type.isHidden);
      count.textContent = counts.get(type) ?? 0;
    }
  }
}

/** Only the rows in sight exist, so a million events cost no more than ten. */
export class EventList {
  constructor(replay, view, onChoose) {
    Object.assign(this, { replay, view, onChoose, rows: new Map(), scroller: byId("events") });
    this.scroller.addEventListener("scroll", () => this.update());
  }

  /** How many pixels of rows pass for each pixel scrolled. */
  get gearing() {
    const height = this.view.events.length * ROW_HEIGHT;
    const { clientHeight } = this.scroller;
    return height > TALLEST_LIST ? (height - clientHeight) / (TALLEST_LIST - clientHeight) : 1;
  }

  reveal(index) {
    const { scrollTop, clientHeight } = this.scroller;
    const offset = index * ROW_HEIGHT - scrollTop * this.gearing;
    if (offset >= 0 && offset + ROW_HEIGHT <= clientHeight) return;
    this.scroller.scrollTop = (index * ROW_HEIGHT - clientHeight / 2) / this.gearing;
  }

  revealFrame(frame) {
    this.reveal(Math.max(0, lastAt(this.view.events, frame)));
  }

  makeRow(event) {
    const frame = makeElement("span", "count", event.frame + this.replay.firstFrame);
    const kind = makeElement("span", `kind ${event.kind}`, event.kind);
    const row = makeElement("button", "event", frame, kind, ...event.stay.looks.map(nameTag));
    row.title = event.stay.looks.map((look) => `${look.label} (${look.type.label})`).join(" and ");
    row.addEventListener("click", () => this.onChoose(event));
    return row;
  }

  update() {
    const { events, frame, chosen } = this.view;
    const content = byId("event-rows");
    content.style.height = `${Math.min(events.length * ROW_HEIGHT, TALLEST_LIST)}px`;
    byId("no-events").hidden = events.length > 0;
    byId("event-count").textContent = events.length.toLocaleString("en");
    const { scrollTop, clientHeight } = this.scroller;
    const first = Math.floor((scrollTop * this.gearing) / ROW_HEIGHT);
    const inSight = events.slice(first, first + Math.ceil(clientHeight / ROW_HEIGHT) + 1);
    for (const [event, row] of this.rows) {
      if (inSight.includes(event)) continue;
      row.remove();
      this.rows.delete(event);
    }
    // Rows that stay are not made anew, or a click during play would be lost.
    inSight.forEach((event, i) => {
      if (!this.rows.has(event))
        this.rows.set(event, content.insertBefore(this.makeRow(event), content.children[i] ?? null));
      const row = this.rows.get(event);
      row.style.top = `${(first + i) * ROW_HEIGHT - scrollTop * (this.gearing - 1)}px`;
      row.classList.toggle("future", event.frame > frame);
      row.classList.toggle("now", event.frame === frame);
      row.setAttribute("aria-current", event === chosen);
    });
  }
}

function shortList(texts) {
  const rest = texts.length - MOST_LISTED;
  return texts.slice(0, MOST_LISTED).join(", ") + (rest > 0 ? ` and ${rest} more` : "") || "none";
}

function describePart({ shape }) {
  if (!shape) return "script-defined (its bounds)";
  const { name } = SHAPE_KINDS[shape.kind - 1];
  return shape.params.name ? `${name} “${shape.params.name}”` : name;
}

function detailCard(body, { frame, world }) {
  const look = body.lookAt(frame);
  const others = world.stays.filter((stay) => stay.bodies.includes(body));
  const state = body.isPresent(frame) ? look.state : "not in the manager";
  const facts = {
    type: look.type.label + (state === "enabled" ? "" : ` (${state})`),
    ...(look.tags.length > 0 && { tags: shortList(look.tags) }),
    ...(look.parent && { parent: look.parent.lookAt(frame).label }),
    position: body
      .poseAt(frame)
      .slice(0, 3)
      .map((value) => Number(value.toFixed(3)))
      .join(", "),
    shapes: shortList(look.parts.map(describePart)),
    touches: shortList(others.map((stay) => stay.looks[stay.bodies[0] === body ? 1 : 0].label)),
  };
  const rows = Object.entries(facts).flatMap(([name, text]) => [
    makeElement("dt", "", name),
    makeElement("dd", "", text),
  ]);
  return makeElement("div", "card", nameTag(look), makeElement("dl", "", ...rows));
}

export function showDetails(view) {
  byId("details").replaceChildren(...view.marked.map((body) => detailCard(body, view)));
}

/** Enters as bars above the timeline's middle, exits below. */
export function drawEventChart(canvas, events, frameCount) {
  const { clientWidth: width, clientHeight: height } = canvas;
  const context = canvas.getContext("2d");
  beginPainting(context, width, height);
  const barWidth = 3;
  const barCount = Math.max(1, Math.floor(width / barWidth));
  const bars = { enter: new Uint32Array(barCount), exit: new Uint32Array(barCount) };
  let tallest = 1;
  for (const { frame, kind } of events) {
    tallest = Math.max(tallest, ++bars[kind][Math.round((frame / Math.max(1, frameCount - 1)) * (barCount - 1))]);
  }
  for (const [kind, counts] of Object.entries(bars)) {
    context.fillStyle = getComputedStyle(canvas).getPropertyValue(`--${kind}`);
    counts.forEach((count, bar) => {
      const size = Math.sqrt(count / tallest) * (height / 2 - 3);
      context.fillRect(bar * barWidth, kind === "enter" ? height / 2 - 1 - size : height / 2 + 1, barWidth - 1, size);
    });
  }
}
