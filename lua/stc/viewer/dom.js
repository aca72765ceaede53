// Small parts of the page. Recorded text enters it through text nodes and `title` only.
import { cssColor } from "./canvas.js";

export const byId = (id) => document.getElementById(id);

export function makeElement(tag, className, ...children) {
  const element = document.createElement(tag);
  element.className = className;
  element.append(...children);
  return element;
}

export function makeButton(className, onClick, ...children) {
  const button = makeElement("button", className, ...children);
  button.addEventListener("click", onClick);
  return button;
}

export function swatch(color) {
  const element = makeElement("span", "swatch");
  element.style.color = cssColor(color);
  return element;
}

export const nameTag = (text, color) =>
  makeElement("span", "tag", ...(color ? [swatch(color)] : []), makeElement("bdi", "name", text));

export const bodyTag = (look) => nameTag(look.label, look.type.color);

/** Whether a click asks for one more body, rather than another. */
export const isAdding = (event) => event.shiftKey || event.ctrlKey || event.metaKey;
