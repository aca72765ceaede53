// Filters rows by words. Each term must be found in one of a row's texts, and words that stand together in some text
// make one term: so "ogre 1" does not find an event of "ogre 2" and "bolt 1".

const normalise = (text) => text.toLowerCase().replace(/\s+/g, " ").trim();
const isNumber = (word) => /^#?\d+$/.test(word);

/** A number is found only whole: "ogre 1" is not in "ogre 12". */
function patternFor(term) {
  const escaped = term.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&");
  return new RegExp((/^\d/.test(term) ? "(?<!\\d)" : "") + escaped + (/\d$/.test(term) ? "(?!\\d)" : ""));
}

export class Search {
  constructor(rows, textsOf) {
    Object.assign(this, { rows, textsOf });
  }

  /** All that the rows say, each text once, with the form that is searched. */
  get vocabulary() {
    if (!this.known) {
      const texts = new Set();
      for (const row of this.rows) for (const text of this.textsOf(row)) texts.add(text);
      this.known = [...texts].map((text) => [text, normalise(text)]);
    }
    return this.known;
  }

  /** A whole name of several words means that body, and not "ogre 1 shield" too. */
  textsWith(term) {
    const pattern = patternFor(term);
    const found = this.vocabulary.filter(([, plain]) => pattern.test(plain));
    const exact = found.filter(([, plain]) => plain === term);
    return new Set((term.includes(" ") && exact.length > 0 ? exact : found).map(([text]) => text));
  }

  termsOf(phrase) {
    const terms = [];
    for (const word of normalise(phrase).split(" ")) {
      const joined = `${terms.at(-1)} ${word}`;
      const isLoneNumber = isNumber(word) && !this.vocabulary.some(([, plain]) => plain === word);
      if (terms.length > 0 && (isLoneNumber || this.textsWith(joined).size > 0)) terms[terms.length - 1] = joined;
      else terms.push(word);
    }
    return terms;
  }

  find(phrase) {
    if (!phrase.trim()) return this.rows;
    const wanted = this.termsOf(phrase).map((term) => this.textsWith(term));
    return this.rows.filter((row) => {
      const texts = this.textsOf(row);
      return wanted.every((choices) => texts.some((text) => choices.has(text)));
    });
  }
}
