// The list of moves. It is one stop for the Tab key, and the up and down arrows move within it.

function writeStory() {
  const entry = ({ lines, title }, move) => {
    const remarks = remarksInView().filter((remark) => remark.move === move);
    const notes = watching.notes.filter((note) => note.move === move && [0, note.seat + 1].includes(watching.track));
    const told = lines.length || move ? lines : [title];
    if (!told.length && !remarks.length && !notes.length) return false;
    return html(
      "li",
      { "data-move": move, "data-fault": watching.faultedAt.includes(move), tabindex: -1, onclick: () => jumpTo(move) },
      told.map((line) => html("p", {}, line.trim())),
      notes.map(({ seat, text }) => html("blockquote", {}, `${watching.replay.short[seat]}: ${text.trim()}`)),
      remarks.map((remark) => html("p", { class: remark.doubt ? "doubtful" : "mistake" }, remarkInBrief(remark))),
    );
  };
  const hadFocus = byId("story").contains(document.activeElement);
  byId("story").replaceChildren(...watching.tracks[watching.track].map(entry).filter(Boolean));
  if (hadFocus) byId("story").firstChild.focus({ preventScroll: true });
}

// A seat did not know what was to come, so its list ends at the present move.
function markStory(move) {
  const story = byId("story");
  const hadFocus = story.contains(document.activeElement);
  let latest = story.firstChild;
  for (const item of story.children) {
    const at = Number(item.dataset.move);
    item.className = at === move ? "now" : at > move ? "later" : "";
    item.hidden = at > move && watching.track > 0;
    item.tabIndex = -1;
    if (at <= move) latest = item;
  }
  latest.tabIndex = 0;
  if (hadFocus) latest.focus({ preventScroll: true });
  byId("to-come").hidden = !story.lastChild.hidden;
  story.scrollTop = latest.offsetTop + Math.min(latest.offsetHeight / 2 - story.clientHeight / 2, 0);
}

byId("story").addEventListener("keydown", (event) => {
  const neighbour = { ArrowUp: "previousSibling", ArrowDown: "nextSibling" }[event.key];
  if (!neighbour || !isPlainKey(event) || !event.target.dataset.move) return;
  event.preventDefault();
  if (event.target[neighbour]) jumpTo(Number(event.target[neighbour].dataset.move));
});
