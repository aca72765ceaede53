// The types, each with a count of its bodies, and a click to hide it.
import { byId, makeButton, makeElement, nameTag } from "./dom.js";

export class Legend {
  constructor(types, onToggle) {
    this.rows = types.map((type) => {
      const count = makeElement("span", "count");
      const button = makeButton("type", () => onToggle(type), nameTag(type.label, type.color), count);
      button.title = `Hide or show ${type.label}`;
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
