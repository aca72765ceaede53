// Undoes the packing of csrc/binding/api/packing.c.

function fromBase64(text) {
  const letters = atob(text);
  const bytes = new Uint8Array(letters.length);
  for (let i = 0; i < bytes.length; i++) bytes[i] = letters.charCodeAt(i);
  return bytes;
}

export const unpackNumbers = (text) => new Float32Array(fromBase64(text).buffer);

/** The bytes of several packed texts, one after another. */
export function unpackBytes(texts) {
  const packs = texts.map(fromBase64);
  const eachStretch = (visit) => {
    let length = 0;
    for (const pack of packs) {
      for (let at = 0; at < pack.length; ) {
        const count = (pack[at] % 128) + 1;
        const end = at + 1 + (pack[at] < 128 ? count : 1);
        visit?.(pack.subarray(at + 1, end), length, count);
        length += count;
        at = end;
      }
    }
    return length;
  };
  const bytes = new Uint8Array(eachStretch());
  eachStretch((given, place, count) => bytes.fill(given[0], place, place + count).set(given, place));
  return bytes;
}
