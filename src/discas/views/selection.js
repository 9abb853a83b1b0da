// The selected words, as token indices: a run from `anchor` to `cursor`, and the parts that are kept.
const selection = {
  anchor: null,
  cursor: null,
  kept: [],
  get words() {
    if (this.cursor === null) return this.kept;
    const [first, last] = [Math.min(this.anchor, this.cursor), Math.max(this.anchor, this.cursor)];
    const run = Array.from({ length: last - first + 1 }, (_, at) => first + at);
    return [...new Set([...this.kept, ...run])].sort((a, b) => a - b);
  },
  // After `keep`, the cursor travels without selecting what it passes.
  keep() {
    this.kept = this.words;
  },
  moveTo(token, extend = false) {
    this.cursor = token;
    if (!extend || this.anchor === null) this.anchor = token;
  },
  clear() {
    Object.assign(this, { anchor: null, cursor: null, kept: [] });
  },
};

const tokenElements = () => all("#passage [data-token]");
const tokenOf = (element) => (element?.dataset?.token === undefined ? null : Number(element.dataset.token));

// Gives a class to some words, and to the space between two neighbours among them.
function paint(name, words) {
  const wanted = new Set(words);
  let last = null;
  for (const piece of all("#passage .piece")) {
    const token = tokenOf(piece);
    piece.classList.toggle(name, token === null ? wanted.has(last) && wanted.has(last + 1) : wanted.has(token));
    last = token ?? last;
  }
}

// The word nearest to a point, so that a drag may stray between the lines.
function tokenNear(x, y) {
  let [best, least] = [null, Infinity];
  for (const element of tokenElements()) {
    for (const { left, right, top, bottom } of element.getClientRects()) {
      const distance = Math.max(left - x, 0, x - right) + 20 * Math.max(top - y, 0, y - bottom);
      if (distance < least) [best, least] = [element, distance];
    }
  }
  return tokenOf(best);
}
