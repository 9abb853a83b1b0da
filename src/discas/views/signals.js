// eRST: the signals of a tree's relations, and its secondary edges.
const SECONDARY_COLUMN = 9;

function enhancements(section, nodes, { secondary = [], signals = [], marked = {} }) {
  const edges = secondary.map(([source, target, relation], index) => ({ source: nodes[source], target: nodes[target], relation, index }));
  const cues = signals.map(([node, edge, kind, words], index) => ({ node: nodes[node], edge: edges[edge], kind, words, index }));
  const cuesOf = Map.groupBy(cues, ({ node, edge }) => edge ?? node);
  let leaving = new Map();
  let arriving = new Map();

  function cueLine(owner) {
    const items = cuesOf.get(owner).map(({ kind, words, index }) => {
      const item = make("span", {}, `${kind} `, make("bdi", {}, words));
      item.dataset.signals = index;
      return item;
    });
    return make("span", { className: "cues" }, make("b", {}, owner.relation), ...items);
  }

  // A signal and its words light each other, in whichever rows they are.
  section.addEventListener("mouseover", ({ target }) => {
    for (const element of all(".signalling", section)) element.classList.remove("signalling");
    for (const index of target.closest("[data-signals]")?.dataset.signals.split(" ") ?? []) {
      for (const element of all(`[data-signals~="${index}"]`, section)) element.classList.add("signalling");
    }
  });

  return {
    // The edges whose ends both show, in columns between the tree and its labels, and their width.
    arrange(left) {
      const shown = edges.filter(({ source, target }) => source.visible && target.visible);
      const lines = shown.filter(({ source, target }) => source.row !== target.row).map((edge) =>
        Object.assign(edge, { kind: "secondary", top: Math.min(edge.source.row, edge.target.row), bottom: Math.max(edge.source.row, edge.target.row) }));
      const count = giveColumns(lines);
      const room = count && Math.min(count, 5) * SECONDARY_COLUMN + 8;
      for (const line of lines) line.x = Math.round(left + (room - 8) * (1 - (line.column + 0.5) / count));
      [leaving, arriving] = [Map.groupBy(shown, ({ source }) => source.row), Map.groupBy(lines, ({ target }) => target.row)];
      return { lines, room };
    },
    // What a row gains. `own` are the nodes that sit on it.
    describe(at, own, right) {
      const [from, to] = [leaving.get(at) ?? [], arriving.get(at) ?? []];
      const strokes = [...from, ...to].filter(({ source, target }) => source.row !== target.row)
        .map((edge) => ["secondary", turn(right, edge.x, edge.top < at, BEND)]);
      if (to.length) strokes.push(["arrow", `M${right - 5} ${MIDDLE - 3}l5 3l-5 3`]);
      const labels = from.map(({ relation, source, target }) =>
        label("secondary", relation, `${range(source.first, source.last)} → ${range(target.first, target.last)}`, "A secondary edge"));
      const lines = [...own, ...from].filter((owner) => cuesOf.has(owner)).map(cueLine);
      return { strokes, labels, notes: lines.length ? [make("div", { className: "signals" }, ...lines)] : [] };
    },
    // A segment's text with its signals marked, if it has any.
    wordsOf: (segment) => marked[segment]?.map(([text, own]) => {
      if (!own.length) return text;
      const element = make("span", { className: "signal", title: own.map((index) => cues[index].kind).join(", ") }, text);
      element.dataset.signals = own.join(" ");
      return element;
    }),
  };
}
