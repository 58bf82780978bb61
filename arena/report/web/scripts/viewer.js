// The replay viewer: one match, at one move, as the spectator (track 0) or a seat (track 1 and up) saw it.

const watching = { replay: null, tracks: [], track: 0, move: 0, timer: null, linking: null };
const HELP_HINT = "Point at a card, or tap it, to read what it does.";
const LINK_DELAY = 150; // Browsers refuse to rewrite the address many times a second.

const lastMove = () => watching.tracks[0].length - 1;

function openReplay(replay, tracks, seat, move) {
  Object.assign(watching, { replay, tracks });
  byId("match-title").replaceChildren(
    ...replay.names.flatMap((name, index) => [index ? html("i", {}, " v ") : "", html("span", { "data-seat": index }, name)]),
  );
  const table = byId(`table=${replay.table}`) ? html("a", { href: `#table=${replay.table}` }, replay.game) : replay.game;
  byId("match-about").replaceChildren(table, ` · ${replay.settings[0]} · match `, html("code", {}, replay.id));
  const viewers = ["Spectator", ...replay.names.map((name) => `As ${name}`)];
  byId("viewers").replaceChildren(...viewers.map((label, track) => html("button", { onclick: () => watchAs(track) }, label)));
  byId("verdict").textContent = verdictOf(replay);
  byId("scrubber").max = lastMove();
  watching.move = Math.min(Math.max(move || 0, 0), lastMove());
  watchAs(seat in replay.names ? seat + 1 : 0);
}

function verdictOf({ names, ranks, scores, faults }) {
  const winners = names.filter((_, seat) => ranks[seat] === 0);
  let verdict = winners.length === 1 ? `${winners[0]} wins` : `A draw between ${winners.join(" and ")}`;
  if (faults.length === names.length) verdict = "Nobody wins";
  const offences = faults.map(([seat, kind]) => `${names[seat]} faulted (${kind}). `);
  return `${offences.join("")}${verdict}: ${names.map((name, seat) => `${name} ${scores[seat]}`).join(", ")}.`;
}

function watchAs(track) {
  watching.track = track;
  [...byId("viewers").children].forEach((button, index) => button.setAttribute("aria-pressed", index === track));
  const entry = ({ lines }, move) =>
    lines.length > 0 &&
    html("li", { "data-move": move, onclick: () => jumpTo(move) }, lines.map((line) => html("p", {}, line.trim())));
  byId("story").replaceChildren(...watching.tracks[track].map(entry).filter(Boolean));
  showMove(watching.move);
}

function showMove(wanted) {
  const frames = watching.tracks[watching.track];
  const move = Math.min(Math.max(wanted, 0), lastMove());
  const previous = move === watching.move + 1 ? frames[move - 1] : null;
  watching.move = move;
  byId("scene").replaceChildren(drawScene(frames[move], previous));
  byId("caption").textContent = frames[move].lines.map((line) => line.trim()).join(" ") || frames[move].title;
  byId("piece-help").textContent = byId("scene").querySelector("[data-help]") ? HELP_HINT : "";
  byId("scrubber").value = move;
  byId("move-count").textContent = `${move} / ${lastMove()}`;
  byId("verdict").hidden = move < lastMove();
  markStory(move);
  clearTimeout(watching.linking);
  watching.linking = setTimeout(linkToMove, LINK_DELAY);
}

function markStory(move) {
  const story = byId("story");
  let latest = null;
  for (const item of story.children) {
    const at = Number(item.dataset.move);
    item.className = at === move ? "now" : at > move ? "later" : "";
    if (at <= move) latest = item;
  }
  story.scrollTop = latest ? latest.offsetTop + latest.offsetHeight / 2 - story.clientHeight / 2 : 0;
}

function linkToMove() {
  const { replay, move, track } = watching;
  const seat = track ? `&seat=${track - 1}` : "";
  history.replaceState(null, "", `#match=${replay.id.slice(0, SHORT_ID)}&move=${move}${seat}`);
}

function jumpTo(move) {
  setPlaying(false);
  showMove(move);
}

function setPlaying(playing) {
  clearTimeout(watching.timer);
  watching.timer = playing ? setTimeout(playOn, Number(byId("speed").value)) : null;
  byId("toggle-play").setAttribute("aria-label", playing ? "Pause" : "Play");
  byId("toggle-play").querySelector("use").setAttribute("href", playing ? "#pause" : "#play");
}

function playOn() {
  showMove(watching.move === lastMove() ? 0 : watching.move + 1);
  setPlaying(watching.move < lastMove());
}

const togglePlaying = () => (watching.timer ? setPlaying(false) : playOn());

function closeReplay() {
  setPlaying(false);
  clearTimeout(watching.linking);
}

const KEYS = {
  ArrowLeft: () => jumpTo(watching.move - 1),
  ArrowRight: () => jumpTo(watching.move + 1),
  Home: () => jumpTo(0),
  End: () => jumpTo(lastMove()),
  " ": togglePlaying,
  v: () => watchAs((watching.track + 1) % watching.tracks.length),
};
KEYS.V = KEYS.v;

addEventListener("keydown", (event) => {
  if (byId("viewer").hidden || event.altKey || event.ctrlKey || event.metaKey || !(event.key in KEYS)) return;
  if (event.target.matches(event.key === " " ? "select, button" : "select")) return;
  event.preventDefault();
  KEYS[event.key]();
});

// A click takes no focus, so that Space still plays afterwards.
byId("viewer").addEventListener("mousedown", (event) => event.target.closest("button") && event.preventDefault());
byId("to-start").addEventListener("click", KEYS.Home);
byId("to-previous").addEventListener("click", KEYS.ArrowLeft);
byId("toggle-play").addEventListener("click", togglePlaying);
byId("to-next").addEventListener("click", KEYS.ArrowRight);
byId("to-end").addEventListener("click", KEYS.End);
byId("scrubber").addEventListener("input", (event) => jumpTo(Number(event.target.value)));

for (const kind of ["pointerover", "focusin"]) {
  byId("scene").addEventListener(kind, (event) => {
    const piece = event.target.closest("[data-help]");
    if (piece) byId("piece-help").replaceChildren(html("span", {}, piece.dataset.help));
  });
}

function listReplays() {
  const words = byId("replay-filter").value.toLowerCase().split(/\s+/);
  const fits = ({ id, game, names }) => words.every((word) => [id, game, ...names].join(" ").toLowerCase().includes(word));
  const items = replays.filter(fits).map((replay) => replayItem(replay, replay.game));
  byId("replay-list").replaceChildren(...(items.length ? items : [html("li", { class: "note" }, "No replay fits.")]));
}

byId("replay-filter").addEventListener("input", listReplays);
listReplays();
