// A list of which only the rows near those in sight exist, so that a million cost no more than a hundred.
//
// Rows grow with their text. So in a long list, the point that is a share of the way through its rows is put at that
// share of the window's height, and the others are laid out from there.
import { clamp } from "./maths.js";

const LEAST_ROW_HEIGHT = 28;
const LONGEST_WHOLE_LIST = 100;
// Browsers cap an element's height, so a longer list scrolls faster than the pointer.
const TALLEST_LIST = 8e6;

export class Scroller {
  items = [];
  rows = new Map();

  /** `port` holds a spacer, which holds the rows. `makeRow` and `updateRow` take an item, and the second its row. */
  constructor(port, makeRow, updateRow) {
    Object.assign(this, { port, makeRow, updateRow, spacer: port.firstElementChild });
    this.holder = this.spacer.firstElementChild;
    port.addEventListener("scroll", () => this.update());
  }

  get isWhole() {
    return this.items.length <= LONGEST_WHOLE_LIST;
  }

  get range() {
    return Math.max(1, this.port.scrollHeight - this.port.clientHeight);
  }

  /** Rows that stay are not made anew, or a click during play would be lost. */
  keepRows(items) {
    const kept = new Set(items);
    for (const [item, row] of this.rows) {
      if (kept.has(item)) continue;
      row.remove();
      this.rows.delete(item);
    }
    items.forEach((item, i) => {
      if (!this.rows.has(item))
        this.rows.set(item, this.holder.insertBefore(this.makeRow(item), this.holder.children[i] ?? null));
      this.updateRow(item, this.rows.get(item));
    });
  }

  layOutLongList() {
    const { items, port } = this;
    const share = clamp(port.scrollTop / this.range, 0, 1);
    const index = Math.min(Math.floor(share * items.length), items.length - 1);
    const reach = Math.ceil(port.clientHeight / LEAST_ROW_HEIGHT) + 1;
    this.keepRows(items.slice(Math.max(0, index - reach), index + reach));
    const row = this.rows.get(items[index]);
    const anchor = row.offsetTop + (share * items.length - index) * row.offsetHeight;
    this.holder.style.top = `${port.scrollTop + share * port.clientHeight - anchor}px`;
  }

  isInSight(row) {
    const top = row && row.offsetTop + this.holder.offsetTop - this.port.scrollTop;
    return row && top >= -1 && top + row.offsetHeight <= this.port.clientHeight + 1;
  }

  update() {
    const height = Math.min(this.items.length * LEAST_ROW_HEIGHT, TALLEST_LIST);
    this.spacer.classList.toggle("long", !this.isWhole);
    this.spacer.style.height = this.isWhole ? "" : `${height}px`;
    if (this.isWhole) this.keepRows(this.items);
    else this.layOutLongList();
    // The Tab key stops at one row, and the arrows go on from there.
    const rows = [...this.holder.children];
    const inSight = rows.filter((row) => this.isInSight(row));
    const stop = inSight.find((row) => row.getAttribute("aria-current") === "true") ?? inSight[0] ?? rows[0];
    for (const row of rows) row.tabIndex = row === stop ? 0 : -1;
  }

  /** Where to scroll for a row to be a third of the way down. In a long list, it takes rows to be of one height. */
  scrollTopFor(index) {
    const { clientHeight } = this.port;
    const row = this.rows.get(this.items[index]);
    if (this.isWhole) return row.offsetTop - Math.max(0, clientHeight - row.offsetHeight) / 3;
    const share = (index * LEAST_ROW_HEIGHT - clientHeight / 3) / (this.items.length * LEAST_ROW_HEIGHT - clientHeight);
    return share * this.range;
  }

  scrollTo(top) {
    this.port.scrollTop = top;
    this.update();
  }

  /** Returns the row, if there is such an item. */
  reveal(index) {
    this.update();
    if (!this.items[index]) return undefined;
    const row = () => this.rows.get(this.items[index]);
    if (!this.isInSight(row())) this.scrollTo(this.scrollTopFor(index));
    if (!this.isInSight(row()) && !this.isWhole) this.scrollTo((index / (this.items.length - 1)) * this.range);
    return row();
  }
}
