// Numbers and lists as people read them.

const MOST_LISTED = 40;

export const counted = (count, one, many) => `${count.toLocaleString("en")} ${count === 1 ? one : many}`;
export const quoted = (text) => `“${text}”`;

/** Three decimals, or three digits of what is small but more than rounding. */
export function spellNumber(value) {
  const isSmall = Math.abs(value) < 0.1 && Math.abs(value) >= 1e-6;
  return String(Number(isSmall ? value.toPrecision(3) : value.toFixed(3)));
}

export const spellNumbers = (values) => values.map(spellNumber).join(", ");

export function shortList(texts) {
  const rest = texts.length - MOST_LISTED;
  return texts.slice(0, MOST_LISTED).join(", ") + (rest > 0 ? ` and ${rest} more` : "") || "none";
}
