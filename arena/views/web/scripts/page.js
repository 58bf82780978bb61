// The scripts are joined into one module, in the order that page.py gives. This one holds what all use.

const byId = (id) => document.getElementById(id);
const replays = JSON.parse(byId("replay-data").textContent);
const SHORT_ID = 10;

// Children that are strings become text nodes, so no name or card text is ever read as markup.
function fill(node, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) node.addEventListener(name.slice(2), value);
    else if (value !== false) node.setAttribute(name, value);
  }
  node.append(...children.flat().filter((child) => child || child === 0));
  return node;
}

const html = (tag, attributes = {}, ...children) => fill(document.createElement(tag), attributes, children);

const svg = (tag, attributes = {}, ...children) =>
  fill(document.createElementNS(byId("drawings").namespaceURI, tag), attributes, children);

const icon = (name) => svg("svg", { "aria-hidden": true }, svg("use", { href: `#${name}` }));

const counted = (count, one, many) => `${count.toLocaleString("en")} ${count === 1 ? one : many}`;

async function unpack(packed) {
  const bytes = Uint8Array.from(atob(packed), (char) => char.charCodeAt(0));
  return new Response(new Response(bytes).body.pipeThrough(new DecompressionStream("deflate"))).json();
}

const findReplay = (start) => replays.find(({ id }) => id.startsWith(start));

// As the macro `name` in parts.html: the styles choose between the two.
const nameOf = (whole, short) =>
  whole === short
    ? whole
    : html("span", {}, html("span", { class: "whole" }, whole), html("span", { class: "short", title: whole }, short));

const isPlainKey = (event) => !(event.altKey || event.ctrlKey || event.metaKey);

// A browser may refuse storage to a file, and the page must still work.
function remembered(storage, key) {
  try {
    return JSON.parse(window[storage].getItem(`arena-${key}`));
  } catch {
    return null;
  }
}

function remember(storage, key, value) {
  try {
    window[storage].setItem(`arena-${key}`, JSON.stringify(value));
  } catch {}
}

// One line of a list of matches: a link if its replay is in the file.
function matchItem({ id, names, short, ranks, scores }, offenders, label) {
  const start = id.slice(0, SHORT_ID);
  const seats = names.map((name, seat) =>
    html(
      "span",
      { class: ranks[seat] ? "seat" : "seat first" },
      ranks[seat] ? "" : html("span", { role: "img", "aria-label": "first place" }, "★ "),
      nameOf(name, short[seat]),
      " ",
      html("i", {}, scores[seat]),
      offenders.includes(seat) && html("em", {}, "fault"),
    ),
  );
  const parts = [html("code", {}, start), label && html("span", { class: "game" }, label)];
  parts.push(html("span", { class: "seats" }, seats));
  const watch = html("span", { class: "watch" }, icon("play"), "Watch");
  return html("li", {}, findReplay(id) ? html("a", { href: `#match=${start}` }, parts, watch) : html("div", {}, parts));
}

const replayItem = (replay, label) => matchItem(replay, replay.faults.map(([seat]) => seat), label);

// A phone draws no scrollbar, so the styles say that there are more columns.
function markWideTables() {
  for (const part of document.querySelectorAll(".scroll:has(table)")) {
    part.toggleAttribute("data-more", part.scrollWidth - part.scrollLeft > part.clientWidth + 4);
  }
}

addEventListener("resize", markWideTables);
addEventListener("scroll", (event) => event.target !== document && markWideTables(), { capture: true });
markWideTables();

document.documentElement.style.colorScheme = remembered("localStorage", "theme") ?? "";
byId("theme").addEventListener("click", () => {
  const { style } = document.documentElement;
  const dark = style.colorScheme ? style.colorScheme === "dark" : matchMedia("(prefers-color-scheme: dark)").matches;
  style.colorScheme = dark ? "light" : "dark";
  remember("localStorage", "theme", style.colorScheme);
});
