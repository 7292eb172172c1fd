"use strict";
// The page is whole without this. It adds the search, the filters, and showing a figure in its source.

const filters = document.getElementById("filters");
const cases = [...document.querySelectorAll("article")];
const texts = new Map();

function textOf(card) {
  if (!texts.has(card)) texts.set(card, card.textContent.toLowerCase());
  return texts.get(card);
}

function filter() {
  const {words, status, task, tool} = Object.fromEntries(new FormData(filters));
  const wanted = words.toLowerCase().split(/\s+/).filter(Boolean);
  const active = Boolean(wanted.length || status || task || tool);
  let shown = 0;
  for (const card of cases) {
    const [itsTask, ...itsTools] = card.dataset.of.split(" ");
    const fits = (!status || card.className === status) && (!task || itsTask === task)
      && (!tool || itsTools.includes(tool)) && wanted.every(word => textOf(card).includes(word));
    if (card.hidden === fits) card.hidden = !fits;
    shown += fits;
  }
  for (const group of document.querySelectorAll("#cases section, .cause, .cases")) {
    const count = group.querySelectorAll("article:not([hidden])").length;
    group.hidden = active && !count;
    group.style.setProperty("--count", count);
    if (active && group.matches("details")) group.open = true;
  }
  filters.parentElement.classList.toggle("filtered", active);
  filters.querySelector("output").value = active ? `${shown.toLocaleString("en")} of ${cases.length.toLocaleString("en")}` : "";
}

function reveal(id, span) {
  // A trace that was left out has no steps, and then its case stands in.
  const target = document.getElementById(id) ?? document.getElementById(id.split("-")[0]);
  if (!target) return;
  if (target.closest("[hidden]")) {
    filters.reset();
    filter();
  }
  for (let around = target; around; around = around.parentElement) {
    if (around.matches("details")) around.open = true;
  }
  for (const mark of document.querySelectorAll("mark.source")) mark.replaceWith(mark.textContent);
  const text = span && target.id === id && target.querySelector("pre");
  const shown = text ? highlight(text, ...span.split(" ").map(Number)) : target;
  shown.tabIndex = -1;
  shown.focus({preventScroll: true});
  shown.scrollIntoView({block: text ? "center" : "start"});
}

function highlight(element, start, end) {
  const characters = [...element.textContent];  // the span counts code points, and a string's index does not
  const mark = document.createElement("mark");
  mark.className = "source";
  mark.textContent = characters.slice(start, end).join("");
  element.replaceChildren(characters.slice(0, start).join(""), mark, characters.slice(end).join(""));
  return mark;
}

document.addEventListener("click", event => {
  const link = event.target.closest('a[href^="#"]');
  if (!link || event.ctrlKey || event.metaKey) return;
  event.preventDefault();
  history.pushState(null, "", link.hash);
  reveal(link.hash.slice(1), link.dataset.span);
});
addEventListener("hashchange", () => reveal(location.hash.slice(1)));
if (location.hash) reveal(location.hash.slice(1));

// On paper, a closed group could never be opened.
addEventListener("beforeprint", () => {
  for (const group of document.querySelectorAll("#attention .cause")) group.open = true;
});

if (filters) {
  filters.hidden = false;
  filters.addEventListener("input", filter);
  filters.addEventListener("submit", event => event.preventDefault());
  document.addEventListener("keydown", event => {
    if (event.key !== "/" || event.target.matches("input, select")) return;
    event.preventDefault();
    filters.elements.words.focus();
  });
}
