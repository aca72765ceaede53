// The cards below the list: on the chosen row, on a marked pair, and on each marked body.
import { byId, makeButton, makeElement, nameTag } from "./dom.js";
import { factsOfBody, factsOfQuery } from "./facts.js";
import { isQuery } from "./queries.js";
import { explainPair } from "./reasons.js";
import { NOTE_COLOR, queryColor } from "./styles.js";
import { spellNumbers } from "./words.js";

function cardOfChosen(view) {
  const { chosen } = view;
  if (chosen?.frame !== view.frame) return null;
  if (isQuery(chosen))
    return { kind: "query", title: chosen.name, color: queryColor(chosen), facts: factsOfQuery(chosen, view) };
  const facts = { at: chosen.point && spellNumbers(chosen.point) };
  return chosen.kind === "note" && { kind: "remark", title: chosen.text, color: NOTE_COLOR, facts };
}

function cardOfPair(view) {
  if (view.marked.length < 2) return null;
  const { hasEvent, reasons } = explainPair(view);
  // A frame that is shown needs no button.
  const lines = reasons.map(({ text, frame }) => ({ text, frame: frame === view.frame ? undefined : frame }));
  return { kind: hasEvent ? "pair" : "pair why", title: !hasEvent && "Why no event?", lines };
}

function cardOfBody(body, view) {
  const { label, type } = body.lookAt(view.frame);
  return { kind: "body", title: label, color: type.color, facts: factsOfBody(body, view) };
}

function makeCard({ kind, title, color, facts = {}, lines = [] }, view) {
  const makeFact = ([name, text]) => makeElement("div", "", makeElement("dt", "", name), makeElement("dd", "", text));
  const makeLink = (frame) =>
    makeButton("link", () => view.goToPair(frame), `Go to frame ${view.replay.numberOf(frame)}`);
  const makeLine = ({ text, frame }) =>
    makeElement("p", "", text, ...(frame === undefined ? [] : [" ", makeLink(frame)]));
  const known = Object.entries(facts).filter(([, text]) => text);
  const list = makeElement("dl", "", ...known.map(makeFact));
  return makeElement("div", `card ${kind}`, ...(title ? [nameTag(title, color)] : []), ...lines.map(makeLine), list);
}

export class Cards {
  /** By what they say. A card that stays the same is not made anew, or a click during play would be lost. */
  shown = new Map();

  update(view) {
    const cards = [cardOfChosen(view), cardOfPair(view), ...view.marked.map((body) => cardOfBody(body, view))];
    const wanted = new Map();
    for (const [i, card] of cards.entries()) {
      const key = i + JSON.stringify(card);
      if (card) wanted.set(key, this.shown.get(key) ?? makeCard(card, view));
    }
    for (const [key, element] of this.shown) if (!wanted.has(key)) element.remove();
    const holder = byId("cards");
    for (const [i, element] of [...wanted.values()].entries()) {
      if (holder.children[i] !== element) holder.insertBefore(element, holder.children[i] ?? null);
    }
    this.shown = wanted;
    byId("details").hidden = wanted.size === 0;
    byId("compare").hidden = view.marked.length !== 1;
    byId("compare").setAttribute("aria-pressed", view.isComparing);
  }
}
