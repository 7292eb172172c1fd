"use strict";
// The page is whole without this. It adds the search, the filters, showing a figure in its source,
// and splitting a table that is too wide for paper.

const filters = document.querySelector("form[hidden]");
const cases = [...document.querySelectorAll("article")];
const all = (selector, within = document) => [...within.querySelectorAll(selector)];
const create = (tag, properties) => Object.assign(document.createElement(tag), properties);

// Search and filters

// What a case itself says, without the page's labels.
const ON_CARD = ":scope > h3 a, :scope > :is(.reason, pre, .answer)";
const IN_TRACE = ".trace :is(pre, code, .tool[id] > b)";
const EXCERPT_MARGIN = 40;
const texts = new Map();

function textsOf(card) {
  const read = selector => all(selector, card).map(part => part.textContent).join("\n").toLowerCase();
  if (!texts.has(card)) texts.set(card, {onCard: read(ON_CARD), inTrace: read(IN_TRACE)});
  return texts.get(card);
}

function filter() {
  const chosen = Object.fromEntries(new FormData(filters)), {words, status, task, tool, marked} = chosen;
  const wanted = words.toLowerCase().split(/\s+/).filter(Boolean);
  const active = Boolean(wanted.length || status || task || tool || marked);
  for (const hit of all(".hit")) hit.remove();
  let shown = 0;
  for (const card of cases) {
    const [itsTask, ...itsTools] = card.dataset.of.split(" ");
    const unseen = wanted.filter(word => !textsOf(card).onCard.includes(word));
    const fits = (!status || card.className === status) && (!task || itsTask === task)
      && (!tool || itsTools.includes(tool)) && (!marked || card.querySelector(".answer mark") !== null)
      && unseen.every(word => textsOf(card).inTrace.includes(word));
    if (card.hidden === fits) card.hidden = !fits;
    if (fits && unseen.length) quoteHit(card, unseen[0]);
    shown += fits;
  }
  for (const group of all("#cases section, .cause, .cases")) {
    const count = group.querySelectorAll("article:not([hidden])").length;
    group.hidden = active && !count;
    group.style.setProperty("--count", count);
    if (active && group.matches("details")) group.open = true;
  }
  const share = `${shown.toLocaleString("en")} of ${cases.length.toLocaleString("en")}`;
  const terms = [
    wanted.length && `search "${words.trim()}"`,
    ...all("select", filters).map(one => one.value && `${one.name} ${one.selectedOptions[0].text}`),
    marked && "marked figures",
  ];
  filters.parentElement.classList.toggle("filtered", active);
  filters.querySelector("output").value = active ? share : "";
  Object.assign(document.getElementById("filtered"), {
    hidden: !active,
    textContent: `Filtered by ${terms.filter(Boolean).join(", ")}: this shows ${share} cases.`,
  });
  history.replaceState(chosen, "");
}

function quoteHit(card, word) {
  const part = all(IN_TRACE, card).find(one => one.textContent.toLowerCase().includes(word));
  const text = part.textContent, start = text.toLowerCase().indexOf(word), end = start + word.length;
  const link = create("a", {href: `#${card.id}`, textContent: "In the trace"});
  link.show = () => show(part, () => highlight(part, start, end, character => character.length));
  const hit = create("p", {className: "hit"});
  hit.append(
    link, start > EXCERPT_MARGIN ? ": …" : ": ", text.slice(Math.max(0, start - EXCERPT_MARGIN), start),
    create("mark", {textContent: text.slice(start, end)}),
    text.slice(end, end + EXCERPT_MARGIN), text.length > end + EXCERPT_MARGIN ? "…" : "",
  );
  card.querySelector("details").before(hit);
}

// The filters are kept with the history entry, since a browser restores a form without telling the page.
function restoreFilters() {
  if (!filters || !history.state) return;
  for (const field of all("[name]", filters)) {
    if (field.type === "checkbox") field.checked = field.name in history.state;
    else field.value = history.state[field.name] ?? "";
  }
  filter();
}

// Links within the page

function reveal(id, span) {
  // A trace that was left out has no steps, and then its case stands in.
  const target = document.getElementById(id) ?? document.getElementById(id.split("-")[0]);
  const text = span && target?.id === id && target.querySelector("pre");
  // A span counts the stored text's code points. In a <u>, each UTF-16 unit was an escape of six.
  const stored = (character, node) => node.parentElement.closest("u") ? 6 * character.length : 1;
  if (target) show(target, text && (() => highlight(text, ...span.split(" ").map(Number), stored)));
}

function show(target, mark) {
  if (target.closest("[hidden]")) {
    filters.reset();
    filter();
  }
  for (let around = target; around; around = around.parentElement) {
    if (around.matches("details")) around.open = true;
  }
  for (const old of all("mark.source")) old.replaceWith(...old.childNodes);
  const shown = mark ? mark() : target;
  shown.tabIndex = -1;
  shown.focus({preventScroll: true});
  shown.scrollIntoView({block: mark ? "center" : "start"});
}

function highlight(element, start, end, lengthOf) {
  const range = new Range(), nodes = document.createTreeWalker(element, NodeFilter.SHOW_TEXT);
  let counted = 0;
  while (counted < end && nodes.nextNode()) {
    let offset = 0;
    for (const character of nodes.currentNode.data) {
      if (counted <= start) range.setStart(nodes.currentNode, offset);
      counted += lengthOf(character, nodes.currentNode);
      offset += character.length;
      if (counted >= end) break;
    }
    range.setEnd(nodes.currentNode, offset);
  }
  if (counted <= start) return element;
  const mark = create("mark", {className: "source"});
  mark.append(range.extractContents());
  range.insertNode(mark);
  return mark;
}

document.addEventListener("click", event => {
  const link = event.target.closest('a[href^="#"]');
  if (!link || event.ctrlKey || event.metaKey) return;
  event.preventDefault();
  history.pushState(history.state, "", link.hash);
  if (link.show) link.show();
  else reveal(link.hash.slice(1), link.dataset.span);
});

// Paper

const PAPER_WIDTH = 620;  // in pixels: what a card has of A4 or Letter

// A table's columns in groups that fit the paper. Each begins with the first, which names the rows.
function columnGroups(table) {
  const widths = [...table.rows[0]?.cells ?? []].map(cell => cell.offsetWidth), groups = [];
  let room = 0;
  for (let column = 1; column < widths.length; column++) {
    if (widths[column] > room) {
      groups.push([0]);
      room = PAPER_WIDTH - widths[0];
    }
    groups.at(-1).push(column);
    room -= widths[column];
  }
  return groups;
}

addEventListener("beforeprint", () => {
  // On paper, a closed group could never be opened, nor a table scrolled.
  for (const group of all("#attention .cause, #changes details")) group.open = true;
  document.body.classList.add("measuring");
  const tables = all("table:not(.split, .part)").map(table => [table, columnGroups(table)]);
  document.body.classList.remove("measuring");
  for (const [table, groups] of tables.filter(([, groups]) => groups.length > 1)) {
    for (const columns of groups) {
      const part = table.cloneNode(true);
      part.removeAttribute("id");
      part.classList.add("part");
      for (const row of part.rows) row.replaceChildren(...columns.map(column => row.cells[column]));
      table.before(part);
    }
    table.classList.add("split");
  }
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

function arrive() {
  const chosen = history.state;
  if (location.hash) reveal(location.hash.slice(1));
  history.replaceState(chosen, "");  // revealing a case may have cleared the filters
  restoreFilters();
}
addEventListener("popstate", arrive);
arrive();
