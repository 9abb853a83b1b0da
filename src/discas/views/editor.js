// The server makes and saves each edit, and answers with what to show. So all that shows is saved.
const OFFERED = JSON.parse(one("#offered").textContent);
const SIGNALLED = ["Explicit", "AltLex", "AltLexC"];
const RETRY_MS = 1000;
const main = one("main");
const tab = crypto.randomUUID();
let view = null;
let chosen = 0;
let context = 2;
let sent = 0;
let busy = false;
let stranded = false;
// Keys that come while the server works are carried out after it, in order.
const typedAhead = [];

const relation = () => view.relations[chosen];
const tasks = () => all("[name=task]:checked").map(({ value }) => value);
const say = (text) => (one("#message").textContent = text);

function showSaved(text, failed = false) {
  Object.assign(one("#saved"), { textContent: text, className: failed ? "failed" : "" });
}

async function post(body) {
  for (;;) {
    try {
      const response = await fetch("edit", { method: "POST", headers: { "Content-Type": "application/json" }, body });
      return response.ok ? await response.json() : { failure: await response.text() };
    } catch {
      stranded = true;
      typedAhead.length = 0;
      showSaved("Not saved", true);
      say("The server has stopped. All but your last step is saved. Start discas review again, and this page will send that step too.");
      await new Promise((resume) => setTimeout(resume, RETRY_MS));
    }
  }
}

// Resolves to the answer, or to null if the request was refused.
async function request(action, fields = {}) {
  const usual = { position: view?.position, revision: view?.revision, relation: chosen, words: selection.words };
  const slow = setTimeout(() => stranded || showSaved("Saving…"), 200);
  const answer = await post(JSON.stringify({ action, tab, number: ++sent, tasks: tasks(), context, ...usual, ...fields }));
  clearTimeout(slow);
  stranded = false;
  const failed = Boolean(answer.failure) || answer.saved === false;
  showSaved(failed ? "Not saved" : answer.saved ? "✓ Saved" : "✓ All saved", failed);
  say(answer.failure ?? answer.refusal ?? "");
  if (answer.failure || answer.refusal) typedAhead.length = 0;
  if (!answer.failure) show(answer);
  return answer.failure || answer.refusal ? null : answer;
}

function show(answer) {
  const moved = answer.position !== view?.position;
  view = answer;
  if (moved) selection.clear();
  chosen = Math.max(0, Math.min(answer.chosen ?? (moved ? 0 : chosen), view.relations.length - 1));
  // The server has escaped the text, as it does for every page.
  const { content } = make("template", { innerHTML: view.html });
  one("#passage").replaceChildren(one("article", content));
  one("#listed").replaceChildren(one("ol", content));
  Object.assign(one("progress"), { max: view.size, value: view.done });
  Object.assign(one("#position"), { max: view.size, value: view.position + 1 });
  one("#progress").textContent = `${grouped(view.done)} of ${grouped(view.size)} sentences checked`;
  one("#name").textContent = view.name;
  one("#checked").textContent = view.checked.length ? `✓ ${view.checked.join(" and ").replace("edus", "EDUs")} checked` : "";
  one("#finished").hidden = view.done < view.size;
  one("#outdated").hidden = !view.outdated;
  history.replaceState(null, "", `#${view.position + 1}`);
  draw();
  if (moved) one(".current").scrollIntoView({ block: "nearest" });
}

function draw() {
  const own = relation();
  const live = own && own.status !== "rejected";
  for (const role of ["arg1", "arg2", "connective"]) paint(role, own?.[role] ?? []);
  paint("selected", selection.words);
  for (const handle of all(".handle")) handle.remove();
  for (const element of tokenElements()) {
    const token = tokenOf(element);
    delete element.dataset.label;
    element.classList.toggle("cursor", token === selection.cursor);
    for (const [role, label] of [["arg1", "Arg1"], ["arg2", "Arg2"]]) {
      if (token === own?.[role][0]) element.dataset.label = label;
      for (const [edge, end] of live ? [["start", own[role][0]], ["end", own[role].at(-1)]] : []) {
        if (token !== end) continue;
        const handle = make("span", { className: `handle ${edge}`, title: `Drag the ${edge} of ${label}` });
        Object.assign(handle.dataset, { role, edge });
        element.append(handle);
      }
    }
  }
  for (const marker of all(".marker")) marker.classList.toggle("connective", Number(marker.dataset.card) === chosen);
  all(".card").forEach((card, at) => card.classList.toggle("active", at === chosen));
  const [list, card] = [one("aside ol"), one(".card.active")];
  if (card) list.scrollTop = Math.min(card.offsetTop, Math.max(list.scrollTop, card.offsetTop + card.offsetHeight - list.clientHeight));
  one("#spoken").textContent = selection.cursor === null ? (card?.textContent ?? "") : textOf(selection.words);
  for (const button of all("[data-command]")) button.disabled = !isPossible(button.dataset.command);
  one("[data-command=accept]").firstChild.data = own && !live ? "Restore " : "Accept ";
}

const textOf = (words) => words.map((token) => one(`[data-token="${token}"]`)?.textContent).join(" ");

function isPossible(name) {
  const live = Boolean(relation()) && relation().status !== "rejected";
  const selected = selection.words.length > 0;
  if (["reject", "sense", "second-sense", "type"].includes(name)) return live;
  if (["arg1", "arg2", "connective", "exclude", "edge-arg1", "edge-arg2"].includes(name)) return live && selected;
  if (["add", "add-implicit", "split", "join", "nest"].includes(name)) return selected;
  const others = {
    accept: Boolean(relation()), undo: view.canUndo, redo: view.canRedo, reopen: view.checked.length > 0,
    previous: view.position > 0, next: view.position < view.size - 1, context: view.hasMoreContext,
  };
  return others[name] ?? true;
}

function choose(index) {
  chosen = Math.max(0, Math.min(view.relations.length - 1, index));
  draw();
}

// While the dialog is open, keys go to it.
async function ask(...question) {
  const asked = picker.ask(...question);
  // The dialog takes the side of the window that the sentence leaves free.
  const { top, bottom } = one(".current").getBoundingClientRect();
  one("dialog").classList.toggle("above", top > innerHeight - bottom);
  setBusy(false);
  const answer = await asked;
  setBusy(true);
  return answer;
}

async function askSense(connective, present = []) {
  const answer = await request("suggest", { words: connective });
  if (!answer) return null;
  const first = new Map(answer.suggested.map((name) => [name, "likely"]));
  const choices = OFFERED.senses.filter(([name]) => !connective.length || !OFFERED.senseless.includes(name));
  const ranked = new Map([...present.map((name) => [name, "now"]), ...[...first].filter(([name]) => !present.includes(name))]);
  return ask(connective.length ? `The sense of “${textOf(connective)}”` : "The sense", choices, ranked);
}

async function edit(action, fields) {
  const answer = await request(action, fields);
  if (answer) selection.clear();
  if (view) draw();
  return answer;
}

async function withSense(action, connective, present) {
  const label = await askSense(connective, present);
  if (label) await edit(action, { label });
}

// A relation that stops being EntRel needs a sense.
async function retype(action, type, fields = {}) {
  const own = relation();
  const words = SIGNALLED.includes(type) ? (own.connective.length ? own.connective : selection.words) : [];
  const lacksSense = !own.senses.length || OFFERED.senseless.includes(own.type);
  const needsSense = lacksSense && !OFFERED.senseless.includes(type) && (words.length || !SIGNALLED.includes(type));
  const sense = needsSense ? await askSense(words) : "";
  if (sense !== null) await edit(action, { ...fields, sense });
}

async function editEdus(action) {
  const box = one("[name=task][value=edus]");
  if (!(await edit(action)) || box.checked) return;
  box.checked = true;
  say("From here on, a sentence that you confirm counts as checked for EDUs too. Untick EDUs above if you do not check them all.");
}

const COMMANDS = {
  confirm: () => request("confirm"),
  reopen: () => request("reopen"),
  previous: () => request("show", { position: view.position - 1 }),
  next: () => request("show", { position: view.position + 1 }),
  "next-unchecked": () => request("next-unchecked"),
  context: () => request("show", { context: (context = Math.min(200, context + 3)) }),
  undo: () => edit("undo"),
  redo: () => edit("redo"),
  restart: () => confirm("Discard your corrections of this document? This cannot be undone.") && edit("restart"),
  async accept() {
    const first = view.relations.findIndex(({ status }) => status === "rejected");
    if (relation().status === "rejected") await edit("restore", { relation: chosen - first });
    else if (await edit("accept") && view.relations[chosen + 1]?.status !== "rejected") choose(chosen + 1);
  },
  reject: () => edit("reject"),
  sense: () => withSense("sense", relation().connective, relation().senses.slice(0, 1)),
  "second-sense": () => withSense("second-sense", relation().connective),
  async type() {
    const label = await ask("The type", OFFERED.types, new Map([[relation().type, "now"]]));
    if (label) await retype("type", label, { label });
  },
  add: () => withSense("add", selection.words),
  "add-implicit": () => withSense("add-implicit", []),
  connective: () => retype("connective", "Explicit"),
  ...Object.fromEntries(["arg1", "arg2", "exclude", "edge-arg1", "edge-arg2"].map((name) => [name, () => edit(name)])),
  ...Object.fromEntries(["split", "join", "nest"].map((name) => [name, () => editEdus(name)])),
};
const KEYS = {
  Enter: "confirm", u: "reopen", PageUp: "previous", PageDown: "next", g: "next-unchecked", m: "context",
  z: "undo", y: "redo", a: "accept", x: "reject", Delete: "reject", s: "sense", t: "type", c: "add", n: "add-implicit",
  1: "arg1", 2: "arg2", 3: "connective", 0: "exclude", q: "edge-arg1", w: "edge-arg2", b: "split", j: "join", e: "nest",
};

function setBusy(value) {
  busy = value;
  main.ariaBusy = `${value}`;
  while (!busy && typedAhead.length) {
    const event = typedAhead.shift();
    // A key that closes the dialog lets its command go on, and the rest must wait for that.
    if (!picker.isOpen) press(event);
    else if (picker.press(event, true) && !picker.isOpen) busy = true;
  }
}

async function work(action) {
  if (busy || picker.isOpen) return;
  setBusy(true);
  try {
    await action();
  } finally {
    setBusy(false);
  }
}

function run(name) {
  if (isPossible(name)) work(COMMANDS[name]);
  else if (!["previous", "next", "context"].includes(name)) {
    const lacking = { undo: "There is nothing to undo.", redo: "There is nothing to redo.", reopen: "This sentence is not checked." };
    const needsWords = !selection.words.length && !["accept", "reject", "sense", "second-sense", "type"].includes(name);
    say(lacking[name] ?? (needsWords ? "Select a word first, with the mouse or the left and right arrows." : "Choose a relation first."));
    typedAhead.length = 0;
  }
}

function moveCursor(rightward, extend) {
  const tokens = tokenElements().map(tokenOf);
  const line = (one(".cursor") ?? one(".current [data-token]")).closest("[dir]");
  const step = rightward === (line.dir === "ltr") ? 1 : -1;
  const entry = step > 0 ? view.sentence[0] : view.sentence[1] - 1;
  const token = selection.cursor === null ? entry : selection.cursor + step;
  if (tokens.includes(token)) selection.moveTo(token, extend);
  draw();
  one(".cursor")?.scrollIntoView({ block: "nearest" });
}

// What a key does, or undefined. Other alphabets and layouts go by the key's place.
function actionOf({ key, code, shiftKey, ctrlKey, metaKey, altKey, repeat }) {
  const placed = /^(?:Key|Digit)(.)$/.exec(code)?.[1].toLowerCase();
  const name = key.length > 1 ? key : /[a-z0-9]/i.test(key) ? key.toLowerCase() : (placed ?? key);
  if (altKey || ((ctrlKey || metaKey) && !["z", "y"].includes(name))) return undefined;
  if (name === "ArrowLeft" || name === "ArrowRight") return () => moveCursor(name === "ArrowRight", shiftKey);
  if (name === "ArrowUp" || name === "ArrowDown") return () => choose(chosen + (name === "ArrowUp" ? -1 : 1));
  if (name === " ") return () => selection.keep();
  if (name === "Escape") return () => [selection.clear(), draw()];
  const command = (shiftKey && { s: "second-sense", z: "redo" }[name]) || (Object.hasOwn(KEYS, name) && KEYS[name]);
  // A key that is held down must not confirm sentences that nobody has read.
  if (command) return () => (repeat && !name.startsWith("Page")) || run(command);
  return undefined;
}

function press(event) {
  actionOf(event)?.();
}

document.addEventListener("keydown", (event) => {
  const { target, key } = event;
  if (!view || event.isComposing || target.id === "position") return;
  if (picker.isOpen && !busy) {
    if (picker.press(event, false)) event.preventDefault();
    if (!picker.isOpen) setBusy(true);
    return;
  }
  if (target.matches("main button, input[type=checkbox]") && (key === " " || (key === "Enter" && target.matches("button")))) return;
  const isText = (key.length === 1 || key === "Backspace") && !event.ctrlKey && !event.metaKey && !event.altKey;
  if (!actionOf(event) && !(busy && isText)) return;
  event.preventDefault();
  if (!busy) press(event);
  else if (!stranded && !event.repeat) typedAhead.push(event);
});

// A button that was clicked does not take the keyboard, so Enter still confirms the sentence.
main.addEventListener("mousedown", (event) => event.target.closest("button") && event.preventDefault());
main.addEventListener("click", ({ target }) => {
  const [button, card] = [target.closest("[data-command]"), target.closest("[data-card]")];
  if (button) run(button.dataset.command);
  else if (card && !busy && !card.dataset.token) choose(Number(card.dataset.card));
});

// A drag selects words, or moves the edge of an argument.
one("#passage").addEventListener("pointerdown", (event) => {
  const { target, button, shiftKey, ctrlKey, metaKey, currentTarget: passage } = event;
  if (busy || button || target.matches(".marker")) return;
  const { role, edge } = target.dataset;
  const at = ({ clientX, clientY }) => tokenNear(clientX, clientY);
  const start = edge ? tokenOf(target.parentElement) : at(event);
  document.activeElement.blur();
  if (ctrlKey || metaKey) selection.keep();
  else if (!shiftKey) selection.clear();
  if (target.dataset.card && !selection.words.length) chosen = Number(target.dataset.card);
  selection.moveTo(start, shiftKey);
  draw();
  passage.setPointerCapture(event.pointerId);
  passage.onpointermove = (moved) => {
    selection.moveTo(at(moved), true);
    paint("selected", selection.words);
  };
  passage.onpointerup = passage.onpointercancel = ({ type }) => {
    passage.onpointermove = passage.onpointerup = passage.onpointercancel = null;
    const words = [selection.cursor];
    if (edge && type === "pointerup" && selection.cursor !== start) work(() => edit(`edge-${role}`, { label: edge, words }));
    else draw();
  };
});

const position = () => (/^#[1-9]\d{0,8}$/.test(location.hash) ? Number(location.hash.slice(1)) - 1 : undefined);
one("#position").addEventListener("change", ({ target }) => {
  const wanted = Math.floor(target.valueAsNumber);
  target.blur();
  work(() => request("show", { position: wanted > 0 ? Math.min(wanted, view.size) - 1 : view.position }));
});
one("header form").addEventListener("change", () => work(() => request("show")));
addEventListener("hashchange", () => work(() => request("show", { position: position() })));
// Another tab may have changed the sentence meanwhile.
document.addEventListener("visibilitychange", () => document.hidden || !view || work(() => request("show")));
addEventListener("beforeunload", (event) => (stranded || typedAhead.length) && event.preventDefault());
work(() => request("show", { position: position() }));
