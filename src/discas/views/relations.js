// The index's documents and relations, and which of them a search finds.
const NO_VALUE = "(none)";
const MOST_GROUPS = 20; // of numbers, which beyond this are put into four ranges
const compared = "compared" in one("main").dataset;
const alphabetical = new Intl.Collator("en", { numeric: true }).compare;
const lowered = (text) => text.normalize("NFC").toLowerCase().trim().replace(/\s+/g, " ");
const sum = (items, amount) => items.reduce((total, item) => total + amount(item), 0);
const atLevel = (sense, level) => sense.split(".").slice(0, level).join(".");
const isExplicit = ({ type }) => type === "Explicit";

// A page that an earlier release wrote has a row, but no entry.
const documents = all("tr[data-entry]").map((row) => {
  const entry = JSON.parse(row.dataset.entry);
  row.removeAttribute("data-entry");
  const { metadata = [], relations = [], ...rest } = entry ?? {};
  const source = { row, link: one("a", row), words: 0, links: [], fingerprint: "", ...rest, metadata: new Map(metadata), hasEntry: Boolean(entry) };
  source.relations = relations.map(([number, type, connective, senses, [found, withSense], context, dir, errors = [], gold = []]) =>
    ({ source, number, type, connective, senses, found, withSense, context, dir, errors, gold }));
  return source;
});
const countable = documents.filter((source) => source.hasEntry && !source.isMisread);

// Documents of one language that were analysed in unlike ways, by fingerprint. One kind counts at a time.
const disputed = [...Map.groupBy(countable, (source) => source.language).values()]
  .filter((own) => own.some((source) => source.fingerprint !== own[0].fingerprint)).flat();
const rivals = new Map([...Map.groupBy(disputed, (source) => source.fingerprint)].sort((a, b) => b[1].length - a[1].length));

function countedWith(fingerprint) {
  const others = new Set(disputed.filter((source) => source.fingerprint !== fingerprint));
  return countable.filter((source) => !others.has(source));
}

const sensesAt = (senses, level) => [...new Set(senses.map((sense) => atLevel(sense, level)))];
const named = (senses, level) => sensesAt(senses, level).join(", ") || NO_VALUE;

// What a relation counts under, in each chart.
const SENSE_FACETS = compared
  ? {
    confusion: ({ errors, gold, senses }, level) => (errors.includes("wrong sense") ? [`${named(gold, level)} → ${named(senses, level)}`] : []),
    missed: ({ errors, gold }, level) => (errors.includes("missed") ? sensesAt(gold, level) : []),
    extra: ({ errors, senses }, level) => (errors.includes("extra") ? sensesAt(senses, level) : []),
  }
  : {
    sense: (relation, level) => (isExplicit(relation) ? sensesAt(relation.senses, level) : []),
    other: (relation, level) => (isExplicit(relation) ? [] : sensesAt(relation.senses, level)),
  };
const FACETS = {
  ...(compared ? { error: (relation) => relation.errors } : {}),
  ...SENSE_FACETS,
  connective: (relation) => (relation.context[1] ? [relation.connective] : []),
  type: (relation) => [relation.type],
};

function remembering(compute) {
  const known = new Map();
  return (key) => (known.has(key) ? known.get(key) : known.set(key, compute(key)).get(key));
}

// What "if … then" shares with "if then", and "parce qu'" with "parce que", as in `discas find`.
const lettersOf = remembering((text) => {
  const whole = text.replace(/(qu|\bd|\bs) ?['’](?!\p{L})/gu, (_, start) => (start === "s" ? "si" : `${start}e`));
  return whole.replace(/[^\p{L}\p{N}]/gu, "") || whole;
});
const connectives = new Set(countable.flatMap((source) => source.relations).flatMap(FACETS.connective).map(lettersOf));

// Gives a function that says by what a relation matches: "word", "sense", or nothing.
// A connective is matched whole, so that "so" does not find "so that". Anything else may start any word.
function queryTest(query) {
  if (!query) return () => "word";
  const spaced = (text) => ` ${lowered(text.replace(/[.(…-]/g, " "))}`;
  const sought = /^[.(… -]+$/.test(query) ? query : spaced(query);
  const starts = remembering((name) => spaced(name).includes(sought));
  const isConnective = connectives.has(lettersOf(query));
  // In speech, "cause" is a connective as well as a sense.
  const isSense = isConnective ? remembering((sense) => sense.toLowerCase().split(".").includes(query)) : starts;
  return ({ connective, senses, gold, type }) => {
    if (isConnective ? lettersOf(connective) === lettersOf(query) : starts(connective) || starts(type)) return "word";
    return senses.some(isSense) || gold.some(isSense) ? "sense" : "";
  };
}

function tally(items, keysOf) {
  const counts = new Map();
  for (const item of items) for (const key of keysOf(item)) counts.set(key, (counts.get(key) ?? 0) + 1);
  return counts;
}

const ranked = (counts) => [...counts].sort((a, b) => b[1] - a[1] || alphabetical(a[0], b[0]));

// Some documents by their value for a key, in order. Many different numbers are cut at their quartiles.
function groupsBy(sources, key) {
  const valueOf = (source) => source.metadata.get(key) ?? "";
  const given = sources.filter((source) => valueOf(source) !== "");
  const numeric = given.every((source) => typeof valueOf(source) === "number");
  given.sort((a, b) => (numeric ? valueOf(a) - valueOf(b) : alphabetical(valueOf(a), valueOf(b))));
  let groups = Map.groupBy(given, (source) => `${valueOf(source)}`);
  if (numeric && groups.size > MOST_GROUPS) {
    const cuts = [1, 2, 3].map((quarter) => valueOf(given[Math.floor((given.length * quarter) / 4)]));
    const ranges = Map.groupBy(given, (source) => cuts.filter((cut) => cut <= valueOf(source)).length);
    groups = new Map([...ranges.values()].map((own) => [`${valueOf(own[0])} to ${valueOf(own.at(-1))}`, own]));
  }
  const rest = sources.filter((source) => valueOf(source) === "");
  if (rest.length) groups.set(NO_VALUE, rest.concat(groups.get(NO_VALUE) ?? []));
  return groups;
}
