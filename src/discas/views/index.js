const MOST_GROUPS = 20; // of numbers, which beyond this are put into four ranges
const NO_VALUE = "(none)";
const form = one("header form");
const controls = { ...Object.fromEntries(["query", "least", "by"].map((name) => [name, form.elements[name]])), level: one("[name=level]") };
const table = one("#documents table");
const alphabetical = new Intl.Collator("en", { numeric: true }).compare;
const lowered = (text) => text.normalize("NFC").toLowerCase().trim().replace(/\s+/g, " ");
const sum = (items, amount) => items.reduce((total, item) => total + amount(item), 0);
const atLevel = (sense, level) => sense.split(".").slice(0, level).join(".");

// A page that version 0.1.0 wrote has a row, but no entry.
const documents = all("tr[data-entry]").map((row) => {
  const entry = JSON.parse(row.dataset.entry);
  row.removeAttribute("data-entry");
  const link = one("a", row);
  const { words = 0, metadata = [], relations = [], links = [] } = entry ?? {};
  const source = { row, link, words, metadata: new Map(metadata), links, searched: Boolean(entry) };
  source.relations = relations.map(([number, type, connective, senses, confidence, errors, context, dir]) =>
    ({ source, number, type, connective, senses, confidence, errors, context, dir }));
  return source;
});
const searched = documents.filter((source) => source.searched);
const relations = searched.flatMap((source) => source.relations);
const connectives = new Set(relations.map((relation) => relation.connective));

// What a relation counts under, in each chart.
const FACETS = {
  error: (relation) => relation.errors,
  sense: ({ senses }, level) => [...new Set(senses.map((sense) => atLevel(sense, level)))],
  connective: (relation) => (relation.context[1] ? [relation.connective] : []),
  type: (relation) => [relation.type],
};
// The bars and the group that have been clicked.
let chosen = new Map();
let sorting = null;

function remembering(compute) {
  const known = new Map();
  return (key) => (known.has(key) ? known.get(key) : known.set(key, compute(key)).get(key));
}

// A connective is matched whole, so that "so" does not find "so that". Anything else may start any word.
function queryTest(query) {
  if (!query) return () => true;
  if (connectives.has(query)) {
    // In speech, "cause" is a connective as well as a sense.
    const named = remembering((sense) => sense.toLowerCase().split(".").includes(query));
    return ({ connective, senses }) => connective === query || senses.some(named);
  }
  const spaced = (text) => ` ${lowered(text).replace(/[.(-]/g, " ").trim()}`;
  const sought = /^[.( -]+$/.test(query) ? query : spaced(query);
  const fits = remembering((name) => spaced(name).includes(sought));
  return ({ connective, senses, type }) => fits(connective) || fits(type) || senses.some(fits);
}

function isChosen(relation, facet) {
  const value = chosen.get(facet);
  return value === undefined || FACETS[facet](relation, value.split(".").length).includes(value);
}

function choose(facet, value) {
  if (chosen.get(facet) === value) chosen.delete(facet);
  else chosen.set(facet, value);
  update();
  // The button was drawn anew.
  all(`#${facet} [aria-pressed], #${facet}s [aria-pressed]`).find((button) => button.value === value)?.focus({ preventScroll: true });
}

function chooser(facet, value, ...children) {
  const ariaPressed = `${chosen.get(facet) === value}`;
  return make("button", { type: "button", value, ariaPressed, onclick: () => choose(facet, value) }, ...children);
}

function bar(element, share) {
  element.classList.add("bar");
  element.style.setProperty("--share", `${100 * (share || 0)}%`);
  return element;
}

function tally(items, keysOf) {
  const counts = new Map();
  for (const item of items) for (const key of keysOf(item)) counts.set(key, (counts.get(key) ?? 0) + 1);
  return counts;
}

const ranked = (counts) => [...counts].sort((a, b) => b[1] - a[1] || alphabetical(a[0], b[0]));

function drawChart(facet, counts) {
  const section = one(`#${facet}`);
  const bars = ranked(counts);
  const draw = ([name, count]) => {
    const parts = [make("bdi", {}, name), make("span", {}, grouped(count))];
    const element = facet in FACETS ? chooser(facet, name, ...parts) : make("div", {}, ...parts);
    return make("li", {}, bar(element, count / bars[0][1]));
  };
  const chosenAt = bars.findIndex(([name]) => name === chosen.get(facet));
  section.hidden = !bars.length;
  paged(one("ol", section), one("[name=more]", section), bars, draw, Math.max(12, chosenAt + 1), 50);
}

// The documents by their value for a key, in order. Many different numbers are cut at their quartiles.
function groupsBy(key) {
  const valueOf = (source) => source.metadata.get(key) ?? "";
  const given = searched.filter((source) => valueOf(source) !== "");
  const numeric = given.every((source) => typeof valueOf(source) === "number");
  given.sort((a, b) => (numeric ? valueOf(a) - valueOf(b) : alphabetical(valueOf(a), valueOf(b))));
  let groups = Map.groupBy(given, (source) => `${valueOf(source)}`);
  if (numeric && groups.size > MOST_GROUPS) {
    const cuts = [1, 2, 3].map((quarter) => valueOf(given[Math.floor((given.length * quarter) / 4)]));
    const ranges = Map.groupBy(given, (source) => cuts.filter((cut) => cut <= valueOf(source)).length);
    groups = new Map([...ranges.values()].map((own) => [`${valueOf(own[0])} to ${valueOf(own.at(-1))}`, own]));
  }
  const rest = documents.filter((source) => valueOf(source) === "");
  if (rest.length) groups.set(NO_VALUE, rest.concat(groups.get(NO_VALUE) ?? []));
  return groups;
}

function drawGroups(key, groups, found, level) {
  const section = one("#groups");
  section.hidden = !key;
  if (!key) return;
  const sensesOf = (relation) => FACETS.sense(relation, level);
  const commonest = ranked(tally(found, sensesOf)).slice(0, 4).map(([sense]) => sense);
  const senses = commonest.length > 1 ? commonest : [];
  const foundIn = Map.groupBy(found, (relation) => relation.source);
  const rows = [...groups].map(([name, members]) => {
    const own = members.flatMap((source) => foundIn.get(source) ?? []);
    const words = sum(members, (source) => source.words);
    const counts = tally(own, sensesOf);
    const rates = [own.length, ...senses.map((sense) => counts.get(sense) ?? 0)].map((count) => (1000 * count) / (words || 1));
    return { name, sizes: [members.length, words, own.length], rates };
  });
  const highest = (first, stop) => rows.reduce((most, { rates }) => Math.max(most, ...rates.slice(first, stop)), 0);
  const scales = [highest(0, 1), highest(1)];
  const heading = (name) => make("th", { scope: "col", className: "number", title: name }, name.split(".").at(-1));
  const names = ["Documents", "Words", "Count", "Per 1,000 words", ...senses];
  const body = make("tbody");
  one("h2", section).textContent = `By ${key}`;
  one("table", section).replaceChildren(make("thead", {}, make("tr", {}, make("th", { scope: "col" }, key), ...names.map(heading))), body);
  const draw = ({ name, sizes, rates }) => make("tr", {},
    make("th", { scope: "row" }, chooser("group", name, name)),
    ...sizes.map((size) => make("td", { className: "number" }, grouped(size))),
    ...rates.map((rate, at) => bar(make("td", { className: at ? "number" : "number overall" }, rate.toFixed(2)), rate / scales[Math.min(at, 1)])));
  paged(body, one("[name=more]", section), rows, draw, 25, 200);
}

function drawHit({ source, number, type, connective, senses, confidence, errors, context: [before, cue, after], dir }) {
  const kind = [...errors.map((error) => `✗ ${error}`), connective === lowered(cue) ? "" : connective, senses.join(", "), senses.includes(type) ? "" : type];
  return make("li", {}, make("a", { className: "hit", href: `${source.link.getAttribute("href")}#r${number}` },
    make("span", { className: "context", dir },
      make("span", { className: "before" }, make("span", {}, before)),
      make("b", {}, cue || "◇\u00a0"),
      make("span", { className: "after" }, after)),
    make("span", { className: "about" },
      make("span", {}, source.link.textContent),
      make("span", {}, kind.filter(Boolean).join(" · ")),
      make("span", { title: "Confidence" }, confidence?.toFixed(2) ?? ""))));
}

function drawHits(hits, narrowed) {
  const section = one("#hits");
  section.hidden = !narrowed;
  one("output", section).value = hits.length ? `${grouped(hits.length)} found` : "none found";
  paged(one("ol", section), one("[name=more]", section), narrowed ? hits : [], drawHit, 25, 200);
}

function drawDocuments(groups, key, hits, narrowed) {
  const counts = tally(hits, (relation) => [relation.source]);
  const listed = [];
  for (const [name, members] of groups) {
    const own = members.filter((source) => !narrowed || counts.has(source));
    if (narrowed) for (const source of own) one(".matches", source.row).textContent = counts.get(source);
    if (sorting) own.sort((a, b) => sorting.sign * alphabetical(...[a, b].map(({ row }) => row.cells[sorting.column].textContent)));
    const colSpan = table.rows[0].cells.length - (narrowed ? 0 : 1);
    own.forEach(({ row }, at) => listed.push({ row, heading: key && !at && { name, colSpan } }));
  }
  function draw({ row, heading }) {
    if (!heading) return row;
    const rows = document.createDocumentFragment();
    rows.append(make("tr", {}, make("th", { colSpan: heading.colSpan }, `${key}: `, make("bdi", {}, heading.name))), row);
    return rows;
  }
  table.classList.toggle("searched", narrowed);
  paged(table.tBodies[0], one("#documents [name=more]"), listed, draw, 100, 1000);
  one("#documents output").value = listed.length < documents.length ? `${grouped(listed.length)} of ${grouped(documents.length)}` : "";
}

function drawTotals(sources, hits) {
  const counts = one(".counts");
  const words = sum(sources, (source) => source.words);
  const totals = [["Documents", grouped(sources.length)], ["Words", grouped(words)], [counts.dataset.listed, grouped(hits.length)]];
  if (words) totals.push(["Per 1,000 words", ((1000 * hits.length) / words).toFixed(2)]);
  counts.replaceChildren(...totals.map(([name, value]) => make("span", {}, `${name} `, make("b", {}, value))));
  one("#chosen").replaceChildren(...[...chosen].map(([facet, value]) =>
    make("button", { type: "button", title: "Remove this filter", onclick: () => choose(facet, value) }, make("bdi", {}, value))));
}

function update() {
  const [query, key, level] = [lowered(controls.query.value), controls.by.value, Number(controls.level.value)];
  const [asked, confident] = [queryTest(query), confidenceTest(controls.least)];
  const groups = key ? groupsBy(key) : new Map([["", documents]]);
  if (!groups.has(chosen.get("group"))) chosen.delete("group");
  const shownGroups = chosen.has("group") ? [[chosen.get("group"), groups.get(chosen.get("group"))]] : [...groups];
  const sources = new Set(shownGroups.flatMap(([, members]) => members));
  const passing = relations.filter((relation) => confident(relation.confidence) && asked(relation));
  const facets = [...chosen.keys()].filter((facet) => facet in FACETS);
  // A chart ignores its own choice, so that another can be made.
  const foundBut = (ignored) => passing.filter((relation) =>
    (ignored === "group" || sources.has(relation.source)) && facets.every((facet) => facet === ignored || isChosen(relation, facet)));
  const hits = foundBut(null);
  const narrowed = Boolean(query) || facets.length > 0;
  for (const [facet, keysOf] of Object.entries(FACETS)) {
    drawChart(facet, tally(chosen.has(facet) ? foundBut(facet) : hits, (relation) => keysOf(relation, level)));
  }
  const links = new Map();
  for (const source of narrowed ? [] : sources) {
    for (const [name, confidences] of source.links) links.set(name, (links.get(name) ?? 0) + confidences.filter(confident).length);
  }
  drawChart("link", [...links].filter(([, count]) => count));
  drawGroups(key, groups, key ? foundBut("group") : [], level);
  const listing = narrowed || (relations.length > 0 && controls.least.valueAsNumber > 0);
  drawHits(hits, listing);
  drawDocuments(shownGroups, key, hits, listing);
  drawTotals([...sources], hits);
  remember();
}

// The address holds the search, so that Back and a bookmark return to it.
function remember() {
  const defaults = { query: "", least: "0", by: "", level: "2" };
  const changed = Object.entries(controls).map(([name, { value }]) => [name, value]).filter(([name, value]) => value !== defaults[name]);
  const hash = `${new URLSearchParams([...changed, ...chosen])}`;
  if (hash !== location.hash.slice(1)) history.replaceState(null, "", `${location.href.split("#")[0]}#${hash}`);
}

function recall() {
  const stored = new URLSearchParams(location.hash.slice(1));
  form.reset();
  for (const [name, control] of Object.entries(controls)) if (stored.has(name)) control.value = stored.get(name);
  chosen = new Map([...stored].filter(([name]) => name === "group" || Object.hasOwn(FACETS, name)));
  update();
}

// Keys that come faster than the page can follow make one update.
let waiting = null;
function updateSoon() {
  waiting ??= setTimeout(() => {
    waiting = null;
    update();
  });
}

function sortBy(heading) {
  const sign = sorting?.column === heading.cellIndex ? -sorting.sign : heading.cellIndex ? -1 : 1;
  sorting = { column: heading.cellIndex, sign };
  for (const other of heading.parentElement.cells) other.ariaSort = null;
  heading.ariaSort = sign > 0 ? "ascending" : "descending";
  update();
}

if (documents.length) {
  const keys = new Set(searched.flatMap((source) => [...source.metadata.keys()]));
  const senses = [...new Set(relations.flatMap((relation) => relation.senses))];
  const suggestions = [...new Set([1, 2, 3].flatMap((level) => senses.map((sense) => atLevel(sense, level))))].sort();
  suggestions.push(...ranked(tally(relations, FACETS.connective)).slice(0, 300).map(([name]) => name));
  for (const key of [...keys].sort(alphabetical)) controls.by.append(new Option(key, key));
  for (const name of suggestions) one("#suggestions").append(new Option(name));
  controls.query.hidden = !relations.length;
  controls.by.parentElement.hidden = !keys.size;
  controls.least.parentElement.hidden = relations.every((relation) => relation.confidence === null)
    && searched.every(({ links }) => links.every(([, confidences]) => confidences.every((value) => value === null)));
  const earlier = documents.length - searched.length;
  Object.assign(one("#unsearched"), {
    hidden: !earlier,
    textContent: `Not searched or counted: ${grouped(earlier)} of the pages, which an earlier discas wrote. Run their texts again to include them.`,
  });
  form.hidden = false;
  form.addEventListener("submit", (event) => event.preventDefault());
  for (const control of Object.values(controls)) control.addEventListener("input", updateSoon);
  for (const button of all("thead button", table)) button.addEventListener("click", () => sortBy(button.parentElement));
  addEventListener("hashchange", recall);
  recall();
}
table.classList.remove("loading");
