"use strict";
const all = (selector) => [...document.querySelectorAll(selector)];
const cards = all(".card");
const columns = [0, 1].map((column) => all(`[data-column="${column}"] .piece`));
const cues = cards.map(() => []);
for (const cue of all(".cue")) cues[cue.dataset.card].push(cue);
const LABELS = { arg1: "Arg1", arg2: "Arg2" };

let shown = null;
let held = null;
let undo = [];

function add(element, name) {
  element.classList.add(name);
  undo.push(() => element.classList.remove(name));
}

function light(card) {
  if (card === shown) return;
  for (const step of undo) step();
  [shown, undo] = [card, []];
  if (!card) return;
  add(card, "active");
  for (const cue of cues[card.dataset.card]) add(cue, "connective");
  JSON.parse(card.dataset.pieces).forEach((ranges, column) => {
    for (const [role, start, stop] of ranges) {
      const pieces = columns[column].slice(start, stop);
      for (const piece of pieces) add(piece, role);
      if (role in LABELS) {
        pieces[0].dataset.label = LABELS[role];
        undo.push(() => delete pieces[0].dataset.label);
      }
    }
  });
}

function cardAt(element) {
  const card = cards[element.closest?.("[data-card]")?.dataset.card];
  return card && !card.hidden ? card : null;
}

function point(element) {
  const card = cardAt(element) ?? held ?? cardAt(document.activeElement);
  light(card);
  if (!card || element.closest?.("aside")) return;
  // scrollIntoView would move the page as well, and the connective from under the pointer.
  const list = card.parentElement;
  const lowest = card.offsetTop + card.offsetHeight - list.clientHeight;
  list.scrollTop = Math.min(card.offsetTop, Math.max(list.scrollTop, lowest));
}

function hold(card) {
  for (const [which, pressed] of [[held, null], [card, "true"]]) {
    for (const cue of cues[which?.dataset.card] ?? []) if (cue.role) cue.ariaPressed = pressed;
  }
  held = card;
}

function toggle(element) {
  const card = cardAt(element);
  if (!card) return;
  hold(card === held ? null : card);
  light(card);
  if (element.closest("aside")) cues[card.dataset.card][0]?.scrollIntoView({ block: "nearest" });
}

document.addEventListener("mouseover", (event) => point(event.target));
document.addEventListener("focusin", (event) => point(event.target));
document.addEventListener("focusout", () => light(held));
document.documentElement.addEventListener("mouseleave", () => point(document.body));
document.addEventListener("click", (event) => toggle(event.target));
document.addEventListener("keydown", (event) => {
  if (event.key === "Escape") {
    hold(null);
    light(null);
  } else if ((event.key === "Enter" || event.key === " ") && cardAt(event.target)) {
    event.preventDefault();
    toggle(event.target);
  }
});

document.querySelector("form")?.addEventListener("input", (event) => {
  const { type, sense, errors } = event.currentTarget.elements;
  const has = (list, choice) => !choice.value || JSON.parse(list).includes(choice.value);
  hold(null);
  light(null);
  for (const card of cards) {
    const wanted = has(card.dataset.types, type) && has(card.dataset.senses, sense);
    card.hidden = !wanted || Boolean(errors?.checked && !card.classList.contains("wrong"));
    for (const cue of cues[card.dataset.card]) {
      cue.classList.toggle("filtered", card.hidden);
      if (cue.role) cue.tabIndex = card.hidden ? -1 : 0;
    }
  }
  const visible = cards.filter((card) => !card.hidden).length;
  document.querySelector("output").value = `${visible} of ${cards.length}`;
});

// In a notebook, the frame takes the height of a short page and scrolls a long one.
if (window.frameElement) {
  document.documentElement.classList.add("framed");
  new ResizeObserver(() => {
    window.frameElement.style.height = `${Math.min(document.body.offsetHeight + 1, 560)}px`;
  }).observe(document.body);
}
