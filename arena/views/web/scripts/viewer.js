// The replay viewer: one match, at one move, as the spectator (track 0) or a seat (track 1 and up) saw it.

const watching = { replay: null, tracks: [], faultedAt: [], notes: [], review: null, track: 0, move: 0, timer: null };
const linking = { address: null, timer: null };
const LINK_DELAY = 150; // Browsers refuse to rewrite the address many times a second.

const lastMove = () => watching.tracks[0].length - 1;

// `move` is a number, or "costliest".
function openReplay(replay, frames, review, seat, move) {
  Object.assign(watching, { replay, review, tracks: tracksOf(frames), faultedAt: frames.faultedAt });
  watching.notes = frames.notes.map(([seat, number, text]) => ({ seat, text, move: frames.notedAt[`${seat}:${number}`] }));
  linking.address = location.hash;
  const seated = (name, index) => html("span", { "data-seat": index }, nameOf(name, replay.short[index]));
  byId("match-title").replaceChildren(
    ...replay.names.flatMap((name, index) => [index ? html("i", {}, " v ") : "", seated(name, index)]),
  );
  const table = byId(`table=${replay.table}`) ? html("a", { href: `#table=${replay.table}` }, replay.game) : replay.game;
  const versions = replay.entrants.map((entrant) => entrant.split("@").at(-1).slice(0, 6)).join(" v ");
  byId("match-about").replaceChildren(
    table,
    ` · ${replay.settings[0]} · match `,
    html("code", {}, replay.id),
    ` · versions ${versions}`,
    ...logLinks(replay),
  );
  const viewers = ["Spectator", ...replay.short.map((name) => `As ${name}`)];
  byId("viewers").replaceChildren(...viewers.map((label, track) => html("button", { onclick: () => watchAs(track) }, label)));
  byId("verdict").textContent = replay.verdict;
  byId("guide").hidden = !frames.guide.length;
  const terms = frames.guide.flatMap(([term, meaning]) => [html("dt", {}, term), html("dd", {}, meaning)]);
  byId("guide").querySelector("dl").replaceChildren(...terms);
  byId("review").hidden = byId("mistake-key").hidden = !review;
  byId("judgement").replaceChildren();
  byId("scrubber").max = lastMove();
  watching.track = seat in replay.names ? seat + 1 : 0;
  const wanted = move === "costliest" ? costliestInView()?.move : parseInt(move);
  watching.move = Math.min(Math.max(wanted || 0, 0), lastMove());
  watchAs(watching.track);
}

const logLinks = ({ id, faults, short }) =>
  faults.flatMap(([seat]) => {
    const log = document.querySelector(`[data-log-of="${id}:${seat}"]`);
    return log ? [" · ", html("a", { href: `#logs&open=${log.id.replace("log-", "")}` }, `log of the fault by ${short[seat]}`)] : [];
  });

function watchAs(track) {
  watching.track = track;
  [...byId("viewers").children].forEach((button, index) => button.setAttribute("aria-pressed", index === track));
  writeStory();
  drawChances();
  listLessons();
  showMove(watching.move);
}

function showMove(wanted) {
  const frames = watching.tracks[watching.track];
  const move = Math.min(Math.max(wanted, 0), lastMove());
  const previous = move === watching.move + 1 ? frames[move - 1] : null;
  watching.move = move;
  byId("scene").replaceChildren(drawScene(frames[move], previous));
  byId("caption").textContent = frames[move].lines.map((line) => line.trim()).join("\n") || frames[move].title;
  byId("help-hint").hidden = !byId("scene").querySelector("[data-help]");
  explain(null);
  byId("scrubber").value = move;
  byId("move-count").textContent = `${move} / ${lastMove()}`;
  byId("verdict").hidden = move < lastMove();
  markStory(move);
  markChances(move);
  clearTimeout(linking.timer);
  linking.timer = setTimeout(linkToMove, LINK_DELAY);
}

// Back changes the address a moment before `hashchange` says so, and that entry is not ours to rewrite.
function linkToMove() {
  if (location.hash !== linking.address) return;
  const { replay, move, track } = watching;
  const seat = track ? `&seat=${track - 1}` : "";
  history.replaceState(history.state, "", `#match=${replay.id.slice(0, SHORT_ID)}&move=${move}${seat}`);
  linking.address = location.hash;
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
  clearTimeout(linking.timer);
}

const KEYS = {
  ArrowLeft: () => jumpTo(watching.move - 1),
  ArrowRight: () => jumpTo(watching.move + 1),
  Home: () => jumpTo(0),
  End: () => jumpTo(lastMove()),
  " ": togglePlaying,
  v: () => watchAs((watching.track + 1) % watching.tracks.length),
  m: toNextMistake,
  Escape: () => explain(null),
};
[KEYS.V, KEYS.M] = [KEYS.v, KEYS.m];

addEventListener("keydown", (event) => {
  if (byId("viewer").hidden || !isPlainKey(event) || !Object.hasOwn(KEYS, event.key)) return;
  if (event.key === " " && event.target.matches("button, summary")) return;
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

function explain(part) {
  byId("piece-help").textContent = part?.closest("[data-help]")?.dataset.help ?? "";
}

// A finger leaves as it lifts, so a tapped card is explained for as long as it has the focus.
for (const kind of ["pointerover", "focusin"]) byId("scene").addEventListener(kind, (event) => explain(event.target));
byId("scene").addEventListener("pointerleave", (event) => event.pointerType === "mouse" && explain(null));
byId("scene").addEventListener("focusout", () => explain(null));
