
// The pages of `serve`. They too are whole without this, which keeps them current
// and shows the figure or the words that a link from another page was about.

const REFRESH_MS = 3000;
const news = document.getElementById("news");
let mayChange = "mayChange" in news.dataset;

// Until somebody uses the page, all of it is renewed. After that only its progress is, and they are told of the rest.
let inUse = Boolean(location.hash);
for (const type of ["pointerdown", "keydown", "input", "focusin", "scroll"]) {
  addEventListener(type, () => { inUse = true; }, {capture: true, passive: true});
}

function renew(part, fresh) {
  const selection = getSelection();
  const isHeld = part.contains(document.activeElement) || !selection.isCollapsed && selection.containsNode(part, true);
  if (fresh && !isHeld && !part.isEqualNode(fresh)) part.replaceWith(fresh);
}

function tell(text) {
  if (news.firstChild?.data === text || !text && !news.firstChild) return;
  const reload = create("a", {href: location.href, textContent: "Reload"});
  reload.addEventListener("click", event => {
    event.preventDefault();
    location.reload();
  });
  news.replaceChildren(...text ? [text, " ", reload] : []);
}

async function refresh() {
  const isBrief = news.dataset.brief && (inUse || "slow" in news.dataset);
  const response = await fetch(isBrief ? news.dataset.brief : location.href, {redirect: "error"});
  if (!response.ok) throw new Error(response.statusText);
  const fresh = new DOMParser().parseFromString(await response.text(), "text/html");
  for (const link of all("header a", fresh)) link.href = new URL(link.getAttribute("href"), response.url);
  const state = fresh.getElementById("news").dataset;
  mayChange = "mayChange" in state;
  document.title = fresh.title;
  renew(document.querySelector("header"), fresh.querySelector("header"));
  if (!isBrief && !inUse) {
    renew(document.querySelector("main"), fresh.querySelector("main"));
    news.dataset.version = state.version;
  }
  const parts = new Map(all("[data-live]", fresh).map(part => [part.dataset.live, part]));
  for (const part of all("[data-live]")) renew(part, parts.get(part.dataset.live));
  tell(state.version === news.dataset.version ? "" : "There are newer results.");
}

async function keepCurrent() {
  while (mayChange) {
    await new Promise(resolve => setTimeout(resolve, REFRESH_MS));
    if (!document.hidden) await refresh().catch(() => tell("This page could not be brought up to date."));
  }
}

function showWhatWasAsked() {
  const asked = new URLSearchParams(location.search), word = asked.get("find")?.toLowerCase();
  if (asked.has("span")) reveal(location.hash.slice(1), asked.get("span"));
  const part = word && all(IN_TRACE).find(one => one.textContent.toLowerCase().includes(word));
  if (!part) return;
  const start = part.textContent.toLowerCase().indexOf(word);
  show(part, () => highlight(part, start, start + word.length, character => character.length));
}

document.addEventListener("keydown", event => {
  const search = document.querySelector("[type=search]");
  if (event.key !== "/" || !search || event.target.matches("input, select")) return;
  event.preventDefault();
  search.focus();
});
addEventListener("load", showWhatWasAsked);
keepCurrent();
