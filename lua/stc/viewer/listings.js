// The three lists: what each holds, what its rows say, and by what they are found.
import { bodyTag, makeElement, nameTag } from "./dom.js";
import { describeShape } from "./facts.js";
import { isQuery } from "./queries.js";
import { Search } from "./search.js";

const MOST_HITS_IN_ROW = 2;

const textsOfLook = ({ label, type, tags }) => [label, type.label, ...tags];
const looksOf = ({ bodies, body, frame }) => [...(body ? [body] : []), ...bodies].map((one) => one.lookAt(frame));
const dimText = (text) => makeElement("span", "dim", text);

function timedCells(replay, { frame, kind }, ...contents) {
  const badge = makeElement("span", "kind", kind);
  badge.dataset.kind = kind;
  return [makeElement("span", "count", replay.numberOf(frame)), badge, makeElement("span", "what", ...contents)];
}

function cellsOfEvent(event, replay) {
  return timedCells(replay, event, ...(event.text === undefined ? looksOf(event).map(bodyTag) : [nameTag(event.text)]));
}

function cellsOfQuery(query, replay) {
  if (!isQuery(query)) return cellsOfEvent(query, replay);
  const { name, body, shape, bodies, frame } = query;
  const subject = body ? [bodyTag(body.lookAt(frame))] : shape ? [dimText(describeShape(shape))] : [];
  const hit = [...new Set(bodies)];
  const tags = hit.slice(0, MOST_HITS_IN_ROW).map((other) => bodyTag(other.lookAt(frame)));
  const arrow = hit.length > 0 ? [dimText("→")] : [];
  const rest = hit.length > tags.length ? [dimText("…")] : [];
  return timedCells(replay, query, makeElement("code", "", name), ...subject, ...arrow, ...tags, ...rest);
}

function cellsOfBody(body, _, frame) {
  const look = body.lookAt(frame);
  return [makeElement("span", "what", bodyTag(look), dimText([look.type.label, ...look.tags].join(" · ")))];
}

class Listing {
  phrase = "";

  constructor(fields) {
    Object.assign(this, fields);
    this.search = new Search(this.all, this.textsOf);
    this.refilter();
  }

  refilter() {
    const isHidden = (row) => this.isTimed && looksOf(row).some((look) => look.type.isHidden);
    this.items = this.search.find(this.phrase).filter((row) => !isHidden(row));
  }

  get emptyText() {
    return this.all.length === 0 ? this.whenNone : `No ${this.name} match the search and the types shown.`;
  }
}

export function makeListings(replay) {
  const textsOfRow = (row) => [row.kind, row.text, row.name, row.filter, ...looksOf(row).flatMap(textsOfLook)];
  const timed = { isTimed: true, textsOf: (row) => textsOfRow(row).filter(Boolean) };
  return {
    events: new Listing({
      ...timed,
      name: "events",
      all: replay.events,
      cellsOf: cellsOfEvent,
      hint: "Filter by name, type, tag, kind or text",
      whenNone:
        "No enters or exits. Only pairs that a rule matches are tested: mark two bodies to see why they have none.",
    }),
    queries: new Listing({
      ...timed,
      name: "queries",
      all: replay.queries,
      cellsOf: cellsOfQuery,
      hint: "Filter by call, body, hit or miss",
      whenNone: "No rays, sweeps, queries or moves were recorded.",
    }),
    bodies: new Listing({
      name: "bodies",
      all: replay.bodies.filter((body) => body.nearestPresence(0) < Infinity),
      textsOf: (body) => body.looks.filter((look) => look.shapes).flatMap(textsOfLook),
      cellsOf: cellsOfBody,
      hint: "Search by name, type or tag",
      whenNone: "No bodies.",
    }),
  };
}
