// A tree or graph is drawn as a row for each unit of text, with its lines in a gutter on the left.
const MIDDLE = 14; // of a row's first line of text, where the lines meet
const BOTTOM = 100000; // below any row, which clips its lines
const COLUMN = 16;
const BEND = 7;
const ROWS_AT_ONCE = 400;

const gap = () => make("span", { className: "gap" }, "…");
const range = (first, last) => (first === last ? `${first + 1}` : `${first + 1}–${last + 1}`);

function quoted(paragraph, parts) {
  parts.forEach((part, at) => paragraph.append(...(at ? [gap(), " "] : []), part));
  return paragraph;
}

function label(kind, relation, detail, title) {
  return make("span", { className: kind, title }, relation, make("small", {}, detail));
}

// Columns count from the text leftwards. If they do not fit, the far ones are drawn closer together.
function gutterFor(section, columnCount) {
  const room = Math.min(340, Math.max(90, section.clientWidth * 0.3));
  const span = Math.min(room, columnCount * COLUMN);
  const squeeze = (columnCount * COLUMN) / span - 1;
  const share = (part) => (squeeze > 0 ? Math.log1p(part * squeeze) / Math.log1p(squeeze) : part);
  const width = Math.round(span) + COLUMN / 2;
  return { width, x: (column) => Math.round(width - span * share(column / columnCount)) };
}

// `describe` gives what is in a row. An edge passes through the rows between its top and bottom.
function drawRows(section, rows, edges, width, describe, atLeast = 0) {
  const list = one(".rows", section);
  const opening = Map.groupBy(edges, (edge) => edge.top);
  let open = [];
  function drawRow(row, at) {
    const { place, labels, text, strokes, buttons = [], notes = [] } = describe(row, at);
    open = open.filter((edge) => edge.bottom > at);
    for (const edge of open) strokes.push([edge.kind, `M${edge.x} 0V${BOTTOM}`]);
    open = open.concat(opening.get(at) ?? []);
    const svg = document.createElementNS("http://www.w3.org/2000/svg", "svg");
    svg.ariaHidden = "true";
    for (const [kind, own] of Map.groupBy(strokes, ([kind]) => kind)) {
      const path = svg.appendChild(document.createElementNS(svg.namespaceURI, "path"));
      path.setAttribute("class", kind);
      path.setAttribute("d", [...new Set(own.map(([, stroke]) => stroke))].join(""));
    }
    text.lang = list.dataset.language;
    const named = make("div", { className: "labels" });
    for (const own of labels) named.append(own);
    return make("li", { className: "row" }, svg, ...buttons, named, make("span", { className: "place" }, place), text, ...notes);
  }
  list.style.setProperty("--gutter", `${width}px`);
  const add = paged(list, one("[name=more]", section), rows, drawRow, Math.max(atLeast, ROWS_AT_ONCE), ROWS_AT_ONCE);
  section.drawAll = () => add(Infinity);
}

// A line that comes from the right, and turns up or down out of its row.
function turn(right, x, upward, bend) {
  const y = upward ? MIDDLE - bend : MIDDLE + bend;
  return `M${right} ${MIDDLE}H${Math.min(right, x + bend)}Q${x} ${MIDDLE} ${x} ${y}V${upward ? 0 : BOTTOM}`;
}

// Lights the rows that `rowsOf` names for whatever the pointer or the keyboard is on.
function lightRows(section, rowsOf) {
  const list = one(".rows", section);
  function mark(event) {
    for (const row of all(".lit, .partner", list)) row.classList.remove("lit", "partner");
    if (event.type === "mouseleave") return;
    for (const [name, first, last] of rowsOf(event.target)) {
      for (let at = first; at <= last && at < list.children.length; at++) list.children[at].classList.add(name);
    }
  }
  for (const type of ["mouseover", "focusin", "mouseleave"]) list.addEventListener(type, mark);
}

// The nodes come in pre-order. A tree can be as deep as its text is long, so nothing here recurses.
function linkedNodes(listed) {
  const nodes = [];
  let segment = 0;
  listed.forEach(([above, depth, level, relation, confidence], index) => {
    const parent = nodes[above];
    const leaf = listed[index + 1]?.[0] !== index;
    const satellite = depth > (parent?.depth ?? 0);
    nodes.push({ index, parent, depth, level, relation, confidence, leaf, satellite, first: segment, last: segment });
    if (leaf) segment++;
  });
  for (const node of nodes.toReversed()) if (node.parent) node.parent.last = Math.max(node.parent.last, node.last);
  return nodes;
}

// Each edge takes the nearest column that is free, so it runs outside those that it spans. Returns their number.
function giveColumns(edges) {
  const freeFrom = [];
  for (const edge of edges.toSorted((a, b) => a.bottom - b.bottom || b.top - a.top)) {
    edge.column = freeFrom.findLastIndex((row) => row > edge.top) + 1;
    freeFrom[edge.column] = edge.bottom;
  }
  return freeFrom.length;
}

// Gives each node that shows its column, its rows, and the row of its first nucleus, on which it sits.
function arrange(nodes, depth) {
  const rows = [];
  const visible = [];
  for (const node of nodes) {
    node.visible = node.level <= depth && (!node.parent || (node.parent.visible && !node.parent.folded));
    if (!node.visible) continue;
    Object.assign(node, { column: 0, branches: 0, hasNucleus: false, row: rows.length, top: rows.length, bottom: rows.length });
    visible.push(node);
    if (node.leaf || node.folded) rows.push({ end: node, nodes: [], arriving: [] });
  }
  for (const node of visible.toReversed()) {
    const { parent } = node;
    node.foldable = node.folded || node.branches > 1;
    if (node.foldable) node.column++;
    if (!parent) continue;
    parent.branches++;
    parent.column = Math.max(parent.column, node.column);
    parent.bottom = Math.max(parent.bottom, node.bottom);
    // A summary may need a satellite and not its nucleus.
    if (!node.satellite || !parent.hasNucleus) parent.row = node.row;
    parent.hasNucleus ||= !node.satellite;
  }
  for (const node of visible) {
    rows[node.row].nodes.push(node);
    if (node.parent && node.parent.row !== node.row) rows[node.parent.row].arriving.push(node);
  }
  return rows;
}

function showTree(section, { units, nodes: listed, ...more }) {
  const nodes = linkedNodes(listed);
  const enhanced = enhancements(section, nodes, more);
  const leaves = nodes.filter((node) => node.leaf);
  const slider = one("[name=depth]", section);
  const deepest = leaves.reduce((most, leaf) => Math.max(most, leaf.level), 0);
  const kindOf = (node) => (node.satellite ? "satellite" : "nucleus");
  slider.value = slider.max = deepest;

  // Neighbours run on, and a gap stands for whatever is left out between the others.
  function passage(paragraph, segments) {
    const parts = [];
    segments.forEach(({ first }, at) => {
      if (segments[at - 1]?.first !== first - 1) parts.push("");
      parts[parts.length - 1] += units[first][0][0];
    });
    const leftward = segments.filter(({ first }) => units[first][1] === "rtl").length;
    paragraph.dir = 2 * leftward > segments.length ? "rtl" : "ltr";
    paragraph.replaceChildren();
    return quoted(paragraph, parts);
  }

  function toggler(node, properties, ...children) {
    const button = make("button", { type: "button", ...properties }, ...children);
    button.dataset.node = node.index;
    return button;
  }

  function contentOf(node) {
    const inside = leaves.slice(node.first, node.last + 1);
    const nuclei = inside.filter((leaf) => leaf.depth === node.depth).slice(0, 3);
    const text = passage(make("p"), nuclei);
    const marked = node.leaf && enhanced.wordsOf(node.first);
    if (marked) text.replaceChildren(...marked);
    const hidden = inside.length - nuclei.length;
    if (hidden) text.append(toggler(node, { className: "folded", tabIndex: -1, dir: "ltr" }, `${grouped(hidden)} more`));
    return { text, place: `${nuclei[0].first + 1}` };
  }

  function describe({ end, nodes: own, arriving }, { x, width }, room) {
    const [top] = own;
    const strokes = [["nucleus", `M${top.parent ? x(top.column) : 0} ${MIDDLE}H${width}`]];
    if (top.parent) {
      const upward = top.parent.row < top.row;
      strokes.push([kindOf(top), turn(x(top.column), x(top.parent.column), upward, top.satellite ? BEND : 0)]);
    }
    for (const node of arriving) {
      const at = x(node.parent.column);
      const [way, edge] = node.row < top.row ? [-1, 0] : [1, BOTTOM];
      const arrow = node.satellite ? `m-3 ${9 * way}l3 ${-5 * way}l3 ${5 * way}` : "";
      strokes.push([kindOf(node), `M${at} ${edge}V${MIDDLE}${arrow}`]);
    }
    // Where columns are too close for a dot each, a span's button stands among the labels.
    const [buttons, crowded] = [[], []];
    let free = -Infinity;
    for (const node of own.filter(({ foldable }) => foldable)) {
      const [at, segments] = [x(node.column), range(node.first, node.last)];
      const button = toggler(node, { className: at < free ? "span" : "node", title: `Segments ${segments}`, ariaExpanded: `${!node.folded}` });
      if (at < free) button.append(segments);
      else button.style.left = `${at}px`;
      (at < free ? crowded : buttons).push(button);
      if (at >= free) free = at + COLUMN;
    }
    const role = top.satellite ? "A satellite in" : "A nucleus of";
    const title = top.parent ? `${role} ${range(top.parent.first, top.parent.last)}` : "";
    const detail = [top.parent && top.first < top.last && range(top.first, top.last), top.confidence];
    const named = label(kindOf(top), top.parent ? top.relation : "root", detail.filter(Boolean).join(" · "), title);
    named.dataset.node = top.index;
    named.classList.toggle("foldable", top.foldable);
    const added = enhanced.describe(top.row, own, width + room);
    return { ...contentOf(end), labels: [named, ...added.labels, ...crowded], strokes: strokes.concat(added.strokes), buttons, notes: added.notes };
  }

  function draw(pinned) {
    const rows = arrange(nodes, slider.valueAsNumber);
    const gutter = gutterFor(section, Math.max(1, nodes[0].column));
    const edges = rows.flatMap(({ arriving }) => arriving).map((node) => ({
      kind: kindOf(node),
      x: gutter.x(node.parent.column),
      top: Math.min(node.row, node.parent.row),
      bottom: Math.max(node.row, node.parent.row),
    }));
    const drawn = pinned ? Math.max(one(".rows", section).children.length, pinned.row + 1) : 0;
    const { lines, room } = enhanced.arrange(gutter.width);
    drawRows(section, rows, edges.concat(lines), gutter.width + room, (row) => describe(row, gutter, room), drawn);
  }

  function reduce(isReduced = false) {
    const depth = slider.valueAsNumber;
    const kept = leaves.filter((leaf) => leaf.level <= depth);
    const summary = one(".reduced", section);
    slider.nextElementSibling.textContent = depth < deepest ? depth : "all";
    one("[name=reduce]", section).ariaPressed = `${isReduced}`;
    // A text may have nothing that its summary can do without.
    summary.hidden = depth === deepest && !isReduced;
    if (!summary.hidden) {
      one("h3", summary).textContent = `Summary: ${grouped(kept.length)} of ${grouped(leaves.length)} segments`;
      passage(one("p", summary), kept);
    }
    draw();
  }

  // The dot stays where it was on the screen, and keeps the keyboard.
  function fold(node) {
    const dot = () => one(`[aria-expanded][data-node="${node.index}"]`, section);
    const before = dot().getBoundingClientRect().top;
    node.folded = !node.folded;
    draw(node);
    dot()?.focus({ preventScroll: true });
    scrollBy(0, (dot()?.getBoundingClientRect().top ?? before) - before);
  }

  slider.addEventListener("input", () => reduce(!slider.valueAsNumber));
  section.addEventListener("click", ({ target }) => {
    const node = nodes[target.closest("[data-node]")?.dataset.node];
    if (node?.foldable) fold(node);
    else if (target.name === "fold" || target.name === "unfold") {
      for (const node of nodes) node.folded = target.name === "fold" && !node.leaf && node.index > 0;
      draw();
    } else if (target.name === "reduce") {
      const isReduced = target.ariaPressed !== "true";
      slider.value = isReduced ? 0 : deepest;
      reduce(isReduced);
    }
  });
  lightRows(section, (element) => {
    const node = nodes[element.closest("[data-node]")?.dataset.node];
    if (!node) return [];
    const around = element.matches("button") ? node : (node.parent ?? node);
    return [["lit", node.top, node.bottom], ["partner", around.top, node.top - 1], ["partner", node.bottom + 1, around.bottom]];
  });
  reduce();
  return draw;
}

function showLinks(section, { units, links }) {
  const edges = links.map(([head, dependent, relation, confidence]) => {
    const [top, bottom] = [Math.min(head, dependent), Math.max(head, dependent)];
    return { kind: "link", head, dependent, relation, confidence, top, bottom };
  });
  const columnCount = giveColumns(edges);
  const [leaving, arriving] = ["head", "dependent"].map((end) => Map.groupBy(edges, (edge) => edge[end]));
  const touching = (at) => [...(leaving.get(at) ?? []), ...(arriving.get(at) ?? [])];

  function draw() {
    const { x, width } = gutterFor(section, columnCount);
    for (const edge of edges) edge.x = x(edge.column + 1);
    drawRows(section, units, edges, width, ([parts, dir], at) => {
      const strokes = touching(at).map((edge) => ["link", turn(width, edge.x, edge.top < at, BEND)]);
      if (arriving.has(at)) strokes.push(["link", `M${width - 6} ${MIDDLE - 3}l5 3l-5 3`]);
      const labels = (arriving.get(at) ?? []).map(({ relation, head, confidence }) =>
        label("link", relation, [`from ${head + 1}`, confidence].filter(Boolean).join(" · "), ""),
      );
      return { place: `${at + 1}`, labels, text: quoted(make("p", { dir }), parts), strokes };
    });
  }

  lightRows(section, (element) => {
    const at = [...one(".rows", section).children].indexOf(element.closest(".row"));
    const others = touching(at).map((edge) => edge.head + edge.dependent - at);
    return at < 0 ? [] : [["lit", at, at], ...others.map((other) => ["partner", other, other])];
  });
  draw();
  return draw;
}

for (const section of all(".diagram")) {
  const data = JSON.parse(one("script", section).textContent);
  section.style.setProperty("--digits", `${data.units.length}`.length);
  const draw = (data.nodes ? showTree : showLinks)(section, data);
  // A notebook lays its frame out late, and a phone may be turned.
  let width = section.clientWidth;
  addEventListener("resize", () => {
    if (Math.abs(section.clientWidth - width) < 50 || matchMedia("print").matches) return;
    width = section.clientWidth;
    draw();
  });
  addEventListener("beforeprint", () => section.drawAll());
}
