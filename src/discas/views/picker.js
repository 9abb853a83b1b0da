// The dialog in which a sense or a type is chosen by typing.
const picker = (() => {
  const dialog = one("dialog");
  const [input, list] = [one("input", dialog), one("ol", dialog)];
  const wordsOf = (text) => text.toLowerCase().split(/[^\p{L}\p{N}]+/u).filter(Boolean);
  let offered = [];
  let shown = [];
  let at = 0;
  let settle = null;

  // Each typed word must start a word of the name, or failing that, of the definition.
  function matching() {
    const typed = wordsOf(input.value);
    const fits = (text) => typed.every((start) => wordsOf(text).some((word) => word.startsWith(start)));
    const named = offered.filter(({ name }) => fits(name));
    const exact = named.filter(({ name }) => name.toLowerCase() === input.value.trim().toLowerCase());
    const described = offered.filter(({ name, text, example }) => fits(`${name} ${text} ${example}`));
    return [...new Set([...exact, ...named, ...described])];
  }

  function highlight(index) {
    at = Math.max(0, Math.min(shown.length - 1, index));
    all("[role=option]", list).forEach((item, own) => (item.ariaSelected = `${own === at}`));
    input.setAttribute("aria-activedescendant", `choice${at}`);
    list.children[at].scrollIntoView({ block: "nearest" });
    if (!shown.length) input.removeAttribute("aria-activedescendant");
  }

  function draw() {
    shown = matching();
    const items = shown.map(({ name, text, example, note }, index) => {
      const quoted = example.split("*").map((part, odd) => (odd % 2 ? make("b", {}, part) : part));
      return make("li", { role: "option", id: `choice${index}`, onclick: () => close(name) },
        make("b", {}, name), make("small", {}, note ?? ""), make("p", {}, text, " ", make("i", {}, ...quoted)));
    });
    list.replaceChildren(...(items.length ? items : [make("li", { className: "note" }, "Nothing has such a name.")]));
    highlight(0);
  }

  function close(name) {
    const done = settle;
    settle = null;
    dialog.close();
    done?.(name);
  }

  input.addEventListener("input", draw);
  one("[name=cancel]", dialog).addEventListener("click", () => close(null));
  dialog.addEventListener("cancel", () => close(null));

  return {
    get isOpen() { return settle !== null; },
    // `first` maps names to a note on why they come first. Resolves to a name, or null.
    ask(question, choices, first = new Map()) {
      const known = new Map(choices.map(([name, text, example]) => [name, { name, text, example }]));
      const favoured = [...first].filter(([name]) => known.has(name)).map(([name, note]) => ({ ...known.get(name), note }));
      offered = [...favoured, ...[...known.values()].filter(({ name }) => !first.has(name))];
      one("h2", dialog).textContent = question;
      input.value = "";
      dialog.showModal();
      draw();
      return new Promise((resolve) => (settle = resolve));
    },
    // Says whether it took the key. One that was typed before the dialog opened is `late`.
    press({ key, target }, late) {
      if (key === "ArrowDown" || key === "ArrowUp") highlight(at + (key === "ArrowDown" ? 1 : -1));
      else if (key === "Escape" || (key === "Enter" && target.name === "cancel")) close(null);
      else if (key === "Enter") shown.length && close(shown[at].name);
      else if (late && (key.length === 1 || key === "Backspace")) {
        input.value = key.length === 1 ? input.value + key : input.value.slice(0, -1);
        draw();
      } else return false;
      return true;
    },
  };
})();
