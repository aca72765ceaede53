// The events of a recording, and its stays: the frames, `from` up to but not including `to`, in which two bodies touch.
import { counted } from "./words.js";

export const pairKey = (a, b) => `${Math.min(a.id, b.id)} ${Math.max(a.id, b.id)}`;

/** The row that stands for what a frame had no room for. */
export const lostRow = (frame, count, one, many) => ({
  frame,
  kind: "more",
  text: `${counted(count, one, many)} not recorded`,
  bodies: [],
});

export class EventLog {
  events = [];
  stays = [];
  open = new Map();

  /** After a restore, a pair may enter twice or exit without having entered. */
  addPairEvent(frame, kind, bodies, point) {
    const key = pairKey(...bodies);
    if (this.open.has(key)) this.open.get(key).to = frame;
    this.open.delete(key);
    if (kind === "enter" || kind === "touch") {
      this.stays.push({ bodies, from: frame, to: Infinity, hasEnter: kind === "enter" });
      this.open.set(key, this.stays.at(-1));
    }
    if (kind === "enter" || kind === "exit") this.events.push({ frame, kind, bodies, point });
  }

  addFrame(frame, { events = [], lostEvents }, bodies) {
    for (const [kind, first, second, point] of events) {
      if (typeof first === "string") this.events.push({ frame, kind, text: first, point: second, bodies: [] });
      else this.addPairEvent(frame, kind, [bodies[first], bodies[second]], point);
    }
    if (lostEvents) this.events.push(lostRow(frame, lostEvents, "more event", "more events"));
  }
}
