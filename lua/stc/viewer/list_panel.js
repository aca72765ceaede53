// The tabs, the search field, and the list that is open.
import { byId, isAdding, makeButton } from "./dom.js";
import { lastAt } from "./maths.js";
import { Scroller } from "./scroller.js";

export class ListPanel {
  constructor(view) {
    this.view = view;
    this.scroller = new Scroller(
      byId("list"),
      (item) => makeButton("row", (event) => view.choose(item, isAdding(event))),
      (item, row) => this.updateRow(item, row),
    );
    for (const listing of Object.values(view.listings)) {
      byId(`${listing.name}-tab`).addEventListener("click", () => this.open(listing));
    }
    byId("search").addEventListener("input", (event) => {
      this.listing.phrase = event.target.value;
      view.refilter([this.listing]);
    });
    this.open(view.listings.events);
  }

  open(listing) {
    this.listing = listing;
    Object.assign(byId("search"), { value: listing.phrase, placeholder: listing.hint });
    byId("list").dataset.list = listing.name;
    this.revealFrame();
    this.view.invalidate();
  }

  updateRow(item, row) {
    const { replay, frame, chosen, marked } = this.view;
    const { isTimed, cellsOf } = this.listing;
    const content = isTimed ? item : item.lookAt(frame);
    if (row.content !== content) {
      row.content = content;
      row.replaceChildren(...cellsOf(item, replay, frame));
      row.title = [...row.querySelectorAll(".name")].map((name) => name.textContent).join("\n");
    }
    row.classList.toggle("away", isTimed ? item.frame > frame : !item.isPresent(frame));
    row.classList.toggle("now", item.frame === frame);
    row.setAttribute("aria-current", isTimed ? item === chosen : marked.includes(item));
  }

  /** The row is shown at the next update, when the cards have taken their room from the list. */
  reveal(item) {
    this.findWanted = () => this.listing.items.indexOf(item);
  }

  /** The first row of the frame shown, or else the last before it. */
  revealFrame() {
    this.findWanted = () => {
      const [{ items, isTimed }, { frame, marked }] = [this.listing, this.view];
      if (!isTimed) return Math.max(0, items.indexOf(marked.at(-1)));
      return Math.max(0, Math.min(lastAt(items, frame - 1) + 1, lastAt(items, frame)));
    };
  }

  update() {
    const { listing, scroller } = this;
    for (const other of Object.values(this.view.listings)) {
      const tab = byId(`${other.name}-tab`);
      tab.setAttribute("aria-pressed", other === listing);
      tab.lastElementChild.textContent = other.items.length.toLocaleString("en");
    }
    Object.assign(byId("no-rows"), { hidden: listing.items.length > 0, textContent: listing.emptyText });
    const hadFocus = scroller.holder.contains(document.activeElement);
    scroller.items = listing.items;
    const row = scroller.reveal(this.findWanted?.());
    if (hadFocus) row?.focus({ preventScroll: true });
    this.findWanted = undefined;
  }
}
