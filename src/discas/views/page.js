const cards = all(".card");
const columns = [0, 1].map((column) => all(`[data-column="${column}"] .piece`));
const cues = cards.map(() => []);
for (const cue of all(".cue")) cues[cue.dataset.card].push(cue);
const filters = one("header form");
one("main").classList.remove("loading");
const LABELS = { arg1: "Arg1", arg2: "Arg2" };

// The first of these that is set is lit, so the mouse takes nothing from the keyboard.
let focused = null;
let pointed = null;
let held = null;
let shown = null;
let undo = [];
let underPointer = null;
let tabbing = false;

function add(element, name) {
  element.classList.add(name);
  undo.push(() => element.classList.remove(name));
}

function partsOf(card) {
  return JSON.parse(card.dataset.pieces).flatMap((ranges, column) =>
    ranges.map(([role, start, stop]) => [role, columns[column].slice(start, stop)]),
  );
}

function light({ inList = true } = {}) {
  const card = focused ?? pointed ?? held;
  if (card === shown) return;
  for (const step of undo) step();
  [shown, undo] = [card, []];
  if (!card) return;
  add(card, "active");
  for (const cue of cues[card.dataset.card]) add(cue, "connective");
  for (const [role, pieces] of partsOf(card)) {
    for (const piece of pieces) add(piece, role);
    if (role in LABELS) {
      pieces[0].dataset.label = LABELS[role];
      undo.push(() => delete pieces[0].dataset.label);
    }
  }
  if (!inList) return;
  // scrollIntoView would move the page as well, and the connective from under the pointer.
  const list = card.parentElement;
  const lowest = card.offsetTop + card.offsetHeight - list.clientHeight;
  list.scrollTop = Math.min(card.offsetTop, Math.max(list.scrollTop, lowest));
}

function cardAt(element) {
  const card = cards[element.closest?.("[data-card]")?.dataset.card];
  return card && !card.hidden ? card : null;
}

function hold(card) {
  for (const [which, pressed] of [[held, null], [card, "true"]]) {
    for (const cue of cues[which?.dataset.card] ?? []) if (cue.role) cue.ariaPressed = pressed;
  }
  [held, focused, pointed] = [card, null, null];
  light();
}

function toggle(element) {
  const card = cardAt(element);
  if (!card) return;
  hold(card === held ? null : card);
  if (held && element.closest("aside")) cues[card.dataset.card][0].scrollIntoView({ block: "nearest" });
}

function point(element) {
  const card = cardAt(element);
  // A relation that was let go stays dark until the pointer has left it.
  if (card === underPointer) return;
  pointed = underPointer = card;
  light({ inList: !element.closest?.("aside") });
}

// Unlike mouseover, this does not fire when the page scrolls under a pointer at rest.
document.addEventListener("mousemove", (event) => point(event.target));
document.documentElement.addEventListener("mouseleave", () => point(document.body));
document.addEventListener("pointerdown", () => {
  [tabbing, focused] = [false, null];
  light({ inList: false });
});
document.addEventListener("click", (event) => {
  const anchor = event.target.closest(".anchor");
  if (anchor) jump(anchor.hash);
  else toggle(event.target);
});
document.addEventListener("focusin", (event) => {
  if (!tabbing && !event.target.matches(":focus-visible")) return;
  [focused, pointed] = [cardAt(event.target), null];
  light();
  // Left to itself, the browser would bring it to the middle of the window.
  if (tabbing && event.target.closest("main")) event.target.scrollIntoView({ block: "nearest" });
});
document.addEventListener("focusout", () => {
  focused = null;
  light({ inList: false });
});

function isInSight(element) {
  const { top, bottom } = element.getBoundingClientRect();
  return top >= Math.max(0, one("header").getBoundingClientRect().bottom) && bottom <= innerHeight && bottom > top;
}

// Whether bringing it into view would move nothing.
function isClear(element) {
  const { top, bottom } = element.getBoundingClientRect();
  const { scrollMarginTop, scrollMarginBottom } = getComputedStyle(element);
  return top >= parseFloat(scrollMarginTop) && bottom + parseFloat(scrollMarginBottom) <= innerHeight;
}

// After scrolling, Tab goes on from what is in sight, and not from where the keyboard was left.
function tab(event) {
  tabbing = true;
  const from = document.activeElement;
  const leavesHeader = !event.shiftKey && from === all("header :is(a, input, select)").at(-1);
  const isLeftBehind = (from === document.body || from.closest("main")) && !isInSight(from);
  if (!scrollY || !(leavesHeader || isLeftBehind)) return;
  const stops = all('main :is([tabindex="0"], button[aria-expanded])').filter(isInSight);
  if (event.shiftKey) stops.reverse();
  const next = stops.find(isClear) ?? stops[0];
  if (!next) return;
  event.preventDefault();
  tabbing = false;
  next.focus({ preventScroll: true });
  tabbing = true;
}

document.addEventListener("keydown", (event) => {
  if (event.key === "Tab") tab(event);
  else if (event.key === "Escape") hold(null);
  else if ((event.key === "Enter" || event.key === " ") && cardAt(event.target)) {
    event.preventDefault();
    toggle(event.target);
  }
});

function filter() {
  const { type, sense, errors, kind } = filters.elements;
  const confident = confidenceTest(filters.elements);
  const has = (values, choice) => !choice.value || values.includes(choice.value);
  const sought = (found) => found.length && (kind.value === "relation" || has(found, kind));
  hold(null);
  for (const card of cards) {
    const [types, senses, confidence, found] = JSON.parse(card.dataset.filters);
    const wanted = has(types, type) && has(senses, sense) && confident(confidence);
    card.hidden = !wanted || Boolean(errors?.checked && !sought(found));
    for (const cue of cues[card.dataset.card]) {
      cue.classList.toggle("filtered", card.hidden);
      if (cue.role) cue.tabIndex = card.hidden ? -1 : 0;
    }
  }
  const visible = cards.filter((card) => !card.hidden);
  if (cards.length) one("aside output").value = `${visible.length} of ${cards.length}`;
  if (errors) isolateErrors(errors.checked, ["", "EDU"].includes(kind.value), visible);
}

// Leaves the lines that hold a wrong EDU, or any part of a wrong relation.
function isolateErrors(isolated, withEdus, wrongCards) {
  const marks = !isolated ? [] : wrongCards.flatMap((card) => [
    ...cues[card.dataset.card],
    ...partsOf(card).flatMap(([, pieces]) => pieces),
  ]);
  const kept = new Set(marks.concat(withEdus ? all(".edu.wrong") : []).map((mark) => mark.closest(".line")));
  for (const line of all(".line")) line.hidden = isolated && !kept.has(line);
  one("article").classList.toggle("errors-only", isolated);
  one("article").classList.toggle("edu-errors", withEdus);
  one("#no-errors").hidden = !isolated || kept.size > 0;
}

filters?.addEventListener("input", (event) => {
  if (event.target.name === "kind") filters.elements.errors.checked = true;
  filter();
});

function jump(hash) {
  const cue = /^#r\d+$/.test(hash) && one(hash);
  if (!cue) return;
  if (!cardAt(cue)) {
    filters.reset();
    filter();
  }
  cue.focus({ preventScroll: true });
  hold(cardAt(cue));
  cue.scrollIntoView({ block: "center" });
}

// After the browser's own scroll to the anchor, and its focus.
addEventListener("load", () => jump(location.hash));
addEventListener("hashchange", () => jump(location.hash));

addEventListener("beforeprint", () => all("details").forEach((details) => (details.open = true)));

// In a notebook, the frame takes the height of a short page and scrolls a long one.
if (window.frameElement) {
  document.documentElement.classList.add("framed");
  new ResizeObserver(() => {
    window.frameElement.style.height = `${Math.min(document.body.offsetHeight + 1, 720)}px`;
  }).observe(document.body);
}

// A link to #tree in a notebook's frame would load the notebook's own address there.
document.addEventListener("click", (event) => {
  const link = event.target.closest('a[href^="#"]');
  if (!link || location.protocol !== "about:") return;
  event.preventDefault();
  if (link.closest("nav")) scrollTo(0, one(link.hash).offsetTop - one("header").offsetHeight);
});
