// The index's charts, table of groups and list of hits.
const rate = (count, words) => (1000 * count) / (words || 1);
const share = (kept, of) => `${grouped(kept)} of ${grouped(of)}${of ? ` (${Math.round((100 * kept) / of)}%)` : ""}`;
// Cut and not rounded, so that a label reaches the slider's value just when the confidence does.
const truncated = (confidence) => (confidence === null ? "" : (Math.floor(Math.round(confidence * 1e6) / 1e4) / 100).toFixed(2));

// The bars and the group that have been clicked.
let chosen = new Map();

function chooser(facet, value, ...children) {
  const ariaPressed = `${chosen.get(facet) === value}`;
  return make("button", { type: "button", value, ariaPressed, onclick: () => choose(facet, value) }, ...children);
}

function bar(element, part) {
  element.classList.add("bar");
  element.style.setProperty("--share", `${100 * (part || 0)}%`);
  return element;
}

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

// Explicit and non-explicit relations are not equally reliable, so no figure adds them up.
function kindsAmong(relations) {
  if (compared) return [["Relation errors", () => true]];
  const kinds = [["Explicit", isExplicit], ["Non-explicit", (relation) => !isExplicit(relation)]];
  const present = kinds.filter(([, test]) => relations.some(test));
  return present.length ? present : kinds.slice(0, 1);
}

// `matching` are the relations before the filter by confidence. `sure` tests one, with or without its sense.
function drawGroups(key, groups, matching, sure, isFiltered, level) {
  const section = one("#groups");
  section.hidden = !key;
  if (!key) return;
  const kinds = kindsAmong(matching);
  const sensesOf = (relation) => (!compared && kinds[0][1](relation) && sure(relation, true) ? sensesAt(relation.senses, level) : []);
  const commonest = ranked(tally(matching, sensesOf)).slice(0, 3).map(([sense]) => sense);
  const senses = commonest.length > 1 ? commonest : [];
  const matchingIn = Map.groupBy(matching, (relation) => relation.source);
  const rows = [...groups].map(([name, members]) => {
    const own = members.flatMap((source) => matchingIn.get(source) ?? []);
    const words = sum(members, (source) => source.words);
    const counts = kinds.map(([, test]) => own.filter(test)).map((of) => [of.filter((relation) => sure(relation)).length, of.length]);
    const bySense = tally(own, sensesOf);
    return { name, members, words, counts, rates: counts.map(([count]) => rate(count, words)), senseRates: senses.map((sense) => rate(bySense.get(sense) ?? 0, words)) };
  });
  const [highest, highestSense] = ["rates", "senseRates"].map((field) => rows.reduce((most, row) => Math.max(most, ...row[field]), 0));
  const heading = (name, className = "", more = {}) => make("th", { scope: "col", className: `number ${className}`, ...more }, name);
  const cell = (text, className = "") => make("td", { className: `number ${className}` }, text);
  const above = [
    make("td"), make("td", { className: "size", colSpan: 2 }),
    ...kinds.map(([name]) => heading(name, "kind", { colSpan: 2, scope: "colgroup" })),
    ...(senses.length ? [heading(`${kinds[0][0]} senses, per 1,000 words`, "kind", { colSpan: senses.length, scope: "colgroup" })] : []),
  ];
  const below = [
    make("th", { scope: "col" }, key), heading("Documents", "size"), heading("Words", "size"),
    ...kinds.flatMap(() => [heading(isFiltered ? "Kept" : "Count"), heading("Per 1,000 words")]),
    ...senses.map((sense) => heading(sense.split(".").at(-1), "", { title: sense })),
  ];
  const body = make("tbody");
  one("h2", section).textContent = `By ${key}`;
  one("table", section).replaceChildren(make("thead", {}, make("tr", {}, ...above), make("tr", {}, ...below)), body);
  const draw = ({ name, members, words, counts, rates, senseRates }) => make("tr", {},
    make("th", { scope: "row" }, chooser("group", name, name)),
    cell(grouped(members.length), "size"), cell(grouped(words), "size"),
    ...counts.flatMap(([count, of], at) => [cell(isFiltered ? share(count, of) : grouped(count)), bar(cell(rates[at].toFixed(2), "overall"), rates[at] / highest)]),
    ...senseRates.map((own) => bar(cell(own.toFixed(2)), own / highestSense)));
  paged(body, one("[name=more]", section), rows, draw, 25, 200);
}

function drawHit({ source, number, type, connective, senses, gold, errors, context: [before, cue, after], dir }, confidence) {
  const sense = errors.includes("wrong sense") ? `${named(gold, 3)} → ${named(senses, 3)}` : (errors.includes("missed") ? gold : senses).join(", ");
  const kind = [...errors.map((error) => `✗ ${error}`), connective === lowered(cue) ? "" : connective, sense, sense === type ? "" : type];
  return make("li", {}, make("a", { className: "hit", href: `${source.link.getAttribute("href")}#r${number}` },
    make("span", { className: "context", dir },
      make("span", { className: "before" }, make("span", {}, before)),
      make("b", {}, cue || "◇\u00a0"),
      make("span", { className: "after" }, after)),
    make("span", { className: "about" },
      make("span", {}, source.link.textContent),
      make("span", {}, kind.filter(Boolean).join(" · ")),
      make("span", { title: "The confidence of what is counted" }, truncated(confidence)))));
}
