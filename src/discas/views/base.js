const all = (selector, within = document) => [...within.querySelectorAll(selector)];
const one = (selector, within = document) => within.querySelector(selector);
const grouped = new Intl.NumberFormat("en").format;

// Strings among the children become text, never markup.
function make(tag, properties = {}, ...children) {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children);
  return element;
}

// The slider's value, which is also written beside it. An annotation with no confidence is sure.
function confidenceTest({ least: slider, doubtful }) {
  if (!slider) return () => true;
  const least = slider.valueAsNumber;
  slider.nextElementSibling.textContent = `${doubtful.checked ? "below " : ""}${least.toFixed(2)}`;
  return (confidence) => (confidence === null || confidence >= least) !== doubtful.checked;
}

// Nothing is below a confidence of 0.
one("[name=doubtful]")?.addEventListener("input", ({ target }) => {
  const { least } = target.form.elements;
  if (target.checked && !least.valueAsNumber) least.value = 0.5;
});

// Fills a list with its first items, and lets a button add more. Returns what adds `count` more.
function paged(list, button, items, draw, first, step = first) {
  let done = 0;
  function add(count) {
    const batch = document.createDocumentFragment();
    for (const stop = Math.min(items.length, done + count); done < stop; done++) {
      batch.append(draw(items[done], done));
    }
    list.append(batch);
    button.hidden = done === items.length;
    button.textContent = `Show more (${grouped(items.length - done)} left)`;
  }
  list.replaceChildren();
  button.onclick = () => add(step);
  add(first);
  return add;
}

// What scrolls into view must clear the header, whose height depends on how it wraps.
new ResizeObserver(([{ target }]) => {
  document.documentElement.style.setProperty("--header", `${target.offsetHeight}px`);
}).observe(one("header"));
