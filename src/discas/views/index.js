const form = one("header form");
const controls = { ...Object.fromEntries(["query", "least", "by", "analysis"].map((name) => [name, form.elements[name]])), level: one("[name=level]") };
const table = one("#documents table");
const headings = [...table.rows[0].cells];
let sorting = null;
// What lengthens each of the long lists.
const extend = {};

function choose(facet, value) {
  const isUndone = chosen.get(facet) === value;
  if (facet in SENSE_FACETS) forgetSenses();
  if (isUndone) chosen.delete(facet);
  else chosen.set(facet, value);
  update();
  // The button was drawn anew.
  all(`#${facet} [aria-pressed], #${facet}s [aria-pressed]`).find((button) => button.value === value)?.focus({ preventScroll: true });
}

function forgetSenses() {
  for (const facet of Object.keys(SENSE_FACETS)) chosen.delete(facet);
}

function drawHits(hits, listing, confidenceOf) {
  const section = one("#hits");
  section.hidden = !listing;
  one("output", section).value = hits.length ? `${grouped(hits.length)} found` : "none found";
  extend.hits = paged(one("ol", section), one("[name=more]", section), listing ? hits : [], (hit) => drawHit(hit, confidenceOf(hit)), 25, 200);
}

function drawDocuments(groups, key, hits, narrowed) {
  const counts = tally(hits, (relation) => [relation.source]);
  const listed = [];
  for (const [name, members] of groups) {
    const own = members.filter((source) => !narrowed || counts.has(source));
    if (narrowed) for (const source of own) one(".matches", source.row).textContent = counts.get(source);
    if (sorting) own.sort((a, b) => sorting.sign * alphabetical(...[a, b].map(({ row }) => row.cells[sorting.column].textContent)));
    const colSpan = headings.length - (narrowed ? 0 : 1);
    own.forEach(({ row }, at) => listed.push({ row, heading: key && !at && { name, colSpan } }));
  }
  function draw({ row, heading }) {
    if (!heading) return row;
    const rows = document.createDocumentFragment();
    rows.append(make("tr", {}, make("th", { colSpan: heading.colSpan }, `${key}: `, make("bdi", {}, heading.name))), row);
    return rows;
  }
  table.classList.toggle("searched", narrowed);
  for (const heading of headings) heading.ariaSort = heading.cellIndex !== sorting?.column ? null : sorting.sign > 0 ? "ascending" : "descending";
  extend.documents = paged(table.tBodies[0], one("#documents [name=more]"), listed, draw, 100, 1000);
  one("#documents output").value = listed.length < documents.length ? `${grouped(listed.length)} of ${grouped(documents.length)}` : "";
}

function drawTotals(sources, matching, hits, isFiltered) {
  const words = sum(sources, (source) => source.words);
  const column = (name) => headings.findIndex((heading) => heading.textContent === name);
  const totals = [["Documents", grouped(sources.length)], ["Words", grouped(words)]];
  for (const name of ["EDUs", "Missed EDUs", "Extra EDUs"].filter((name) => column(name) >= 0)) {
    totals.push([name, grouped(sum(sources, ({ row }) => Number(row.cells[column(name)].textContent)))]);
  }
  // Where nobody looked for relations, there is no figure for them.
  for (const [name, test] of column(compared ? "Relation errors" : "Relations") < 0 ? [] : kindsAmong(matching)) {
    const count = hits.filter(test).length;
    const figure = isFiltered ? share(count, matching.filter(test).length) : grouped(count);
    totals.push([name, figure, words ? `, ${rate(count, words).toFixed(2)} per 1,000 words` : ""]);
  }
  one(".counts").replaceChildren(...totals.map(([name, value, more = ""]) => make("span", {}, `${name} `, make("b", {}, value), more)));
  one("#chosen").replaceChildren(...[...chosen].map(([facet, value]) =>
    make("button", { type: "button", title: "Remove this filter", onclick: () => choose(facet, value) }, make("bdi", {}, value))));
}

function note(id, textContent) {
  Object.assign(one(`#${id}`), { textContent, hidden: !textContent });
}

function drawNotes(counted) {
  const made = [...new Set(counted.map((source) => source.analysis).filter(Boolean))];
  note("origin", made.length ? `${compared ? "Predicted" : "Analysed"} by ${made.join("; ")}.` : "");
  const others = countable.length - counted.length;
  note("unlike", others ? `Not searched or counted: ${grouped(others)} of the documents, which were analysed in another way. Choose the analysis to count above, or analyse them all alike.` : "");
}

function update() {
  const [query, key, level] = [lowered(controls.query.value), controls.by.value, Number(controls.level.value)];
  const [asked, confident] = [queryTest(query), confidenceTest(form.elements)];
  const isFiltered = controls.least.valueAsNumber > 0 || form.elements.doubtful.checked;
  const counted = countedWith(controls.analysis.value);
  const groups = key ? groupsBy(counted, key) : new Map([["", counted]]);
  if (!groups.has(chosen.get("group"))) chosen.delete("group");
  const shownGroups = chosen.has("group") ? [[chosen.get("group"), groups.get(chosen.get("group"))]] : [...groups];
  const sources = new Set(shownGroups.flatMap(([, members]) => members));
  const found = counted.flatMap((source) => source.relations).filter(asked);
  const facets = [...chosen.keys()].filter((facet) => facet in FACETS);
  const asksSense = facets.some((facet) => facet in SENSE_FACETS);
  // The arguments' confidence never counts, and the sense's only where a sense does.
  const confidenceOf = (relation, withSense = asksSense) => (withSense || asked(relation) === "sense" ? relation.withSense : relation.found);
  const sure = (relation, withSense) => confident(confidenceOf(relation, withSense));
  // A chart ignores its own choice, so that another can be made.
  const matchingBut = (...ignored) => found.filter((relation) =>
    (ignored.includes("group") || sources.has(relation.source))
    && facets.every((facet) => ignored.includes(facet) || FACETS[facet](relation, level).includes(chosen.get(facet))));
  const matching = matchingBut();
  const hits = matching.filter((relation) => sure(relation));
  const narrowed = Boolean(query) || facets.length > 0;
  const forSenses = matchingBut(...Object.keys(SENSE_FACETS)).filter((relation) => sure(relation, true));
  for (const [facet, keysOf] of Object.entries(FACETS)) {
    const own = facet in SENSE_FACETS ? forSenses : chosen.has(facet) ? matchingBut(facet).filter((relation) => sure(relation)) : hits;
    drawChart(facet, tally(own, (relation) => keysOf(relation, level)));
  }
  one("#level").hidden = Object.keys(SENSE_FACETS).every((facet) => one(`#${facet}`).hidden);
  const links = new Map();
  for (const source of narrowed ? [] : sources) {
    for (const [name, confidences] of source.links) links.set(name, (links.get(name) ?? 0) + confidences.filter(confident).length);
  }
  drawChart("link", [...links].filter(([, count]) => count));
  const hasRelations = counted.some((source) => source.relations.length);
  drawGroups(hasRelations ? key : "", groups, key ? matchingBut("group") : [], sure, isFiltered, level);
  const listing = narrowed || (hasRelations && isFiltered);
  drawHits(hits, listing, (hit) => confidenceOf(hit));
  // Every page can be reached, whether or not it is counted.
  const uncounted = documents.filter((source) => !sources.has(source));
  const rest = chosen.has("group") ? [] : [["not counted", uncounted]];
  drawDocuments(key ? [...shownGroups, ...rest] : [["", documents]], key, hits, listing);
  drawTotals([...sources], matching, hits, isFiltered);
  drawNotes(counted);
  remember();
}

// The address holds the search, so that Back and a bookmark return to it.
function remember() {
  const defaults = { query: "", least: "0", by: "", level: "2", analysis: [...rivals.keys()][0] ?? "" };
  const changed = Object.entries(controls).map(([name, { value }]) => [name, value]).filter(([name, value]) => value !== defaults[name]);
  const hash = `${new URLSearchParams([...changed, ...(form.elements.doubtful.checked ? [["doubtful", "1"]] : []), ...chosen])}`;
  if (hash !== location.hash.slice(1)) history.replaceState(null, "", `${location.href.split("#")[0]}#${hash}`);
}

function recall() {
  const stored = new URLSearchParams(location.hash.slice(1));
  const place = history.state;
  form.reset();
  for (const [name, control] of Object.entries(controls)) if (stored.has(name)) control.value = stored.get(name);
  if (controls.analysis.selectedIndex < 0) controls.analysis.selectedIndex = 0;
  if (controls.level.selectedIndex < 0) controls.level.value = "2";
  form.elements.doubtful.checked = stored.has("doubtful");
  chosen = new Map([...stored].filter(([name]) => name === "group" || Object.hasOwn(FACETS, name)));
  sorting = place?.sorting ?? null;
  update();
  table.classList.remove("loading");
  if (!place) return;
  extend.hits(place.hits - all(".hit").length);
  extend.documents(place.documents - all("a", table).length);
  all("main a")[place.link]?.focus({ preventScroll: true });
  const scroll = () => scrollTo(0, place.scrollY);
  scroll();
  addEventListener("pageshow", scroll, { once: true });
}

// The entry in the browser's history holds how far the lists were opened and read.
function rememberPlace({ target }) {
  const link = all("main a").indexOf(target.closest("a"));
  if (link >= 0) history.replaceState({ hits: all(".hit").length, documents: all("a", table).length, sorting, scrollY, link }, "");
}

// Keys that come faster than the page can follow make one update.
let waiting = null;
function updateSoon({ target }) {
  // A sense that was chosen at one level is no bar at another.
  if (target === controls.level) forgetSenses();
  waiting ??= setTimeout(() => {
    waiting = null;
    update();
  });
}

function sortBy(heading) {
  const sign = sorting?.column === heading.cellIndex ? -sorting.sign : heading.cellIndex ? -1 : 1;
  sorting = { column: heading.cellIndex, sign };
  update();
}

function fillControls() {
  const relations = countable.flatMap((source) => source.relations);
  const keys = new Set(countable.flatMap((source) => [...source.metadata.keys()]));
  const senses = [...new Set(relations.flatMap((relation) => [...relation.senses, ...relation.gold]))];
  const suggestions = [...new Set([1, 2, 3].flatMap((level) => sensesAt(senses, level)))].sort();
  suggestions.push(...ranked(tally(relations, FACETS.connective)).slice(0, 300).map(([name]) => name));
  for (const key of [...keys].sort(alphabetical)) controls.by.append(new Option(key, key));
  for (const name of suggestions) one("#suggestions").append(new Option(name));
  for (const [fingerprint, own] of rivals) {
    controls.analysis.append(new Option(`${grouped(own.length)} by ${own[0].analysis ?? "no recorded pipeline"}`, fingerprint));
  }
  controls.query.hidden = !relations.length;
  controls.by.parentElement.hidden = !keys.size;
  controls.analysis.parentElement.hidden = !rivals.size;
  controls.least.parentElement.hidden = form.elements.doubtful.parentElement.hidden = relations.every(({ withSense }) => withSense === null)
    && countable.every(({ links }) => links.every(([, confidences]) => confidences.every((value) => value === null)));
}

if (documents.length) {
  fillControls();
  const earlier = documents.filter((source) => !source.hasEntry).length;
  note("unsearched", earlier ? `Not searched or counted: ${grouped(earlier)} of the pages, which an earlier discas wrote. Run their texts again to include them.` : "");
  const misread = documents.filter((source) => source.isMisread).map((source) => source.link.textContent);
  const more = misread.length > 20 ? ` and ${grouped(misread.length - 20)} more` : "";
  note("misread", misread.length ? `Not searched or counted, since they were analysed in the wrong language: ${misread.slice(0, 20).join(", ")}${more}.` : "");
  form.hidden = false;
  form.addEventListener("submit", (event) => event.preventDefault());
  for (const control of [...Object.values(controls), form.elements.doubtful]) control.addEventListener("input", updateSoon);
  for (const button of all("thead button", table)) button.addEventListener("click", () => sortBy(button.parentElement));
  one("main").addEventListener("click", rememberPlace);
  addEventListener("hashchange", recall);
  recall();
} else table.classList.remove("loading");
