// The board, and what has happened, shown one picture after another.

const FRAME_SECONDS = 0.7;
const OWN_MOVE_SECONDS = 0.35;
const SCORING_SECONDS = 3.5;
const GLIDE = { duration: 280, easing: "ease-out" };

const stillness = matchMedia("(prefers-reduced-motion: reduce)");
const scrolling = () => (stillness.matches ? "instant" : "smooth");
const showing = { scene: null, queue: [], timer: null, told: [], scoring: null, pieces: new Map() };

// Equal pieces become one object, which is how drawScene tells what is new.
function withKnownPieces({ title, rows }) {
  const known = (piece) => {
    const text = JSON.stringify(piece);
    if (!showing.pieces.has(text)) showing.pieces.set(text, { ...piece, title: String(piece.title) });
    return showing.pieces.get(text);
  };
  return { title, rows: rows.map((row) => ({ ...row, pieces: row.pieces.map(known) })) };
}

// Where each card lies, if it is the only one of its name.
function cardPlaces() {
  const places = new Map();
  for (const card of byId("scene").querySelectorAll(".card")) {
    const name = `${card.querySelector("b")?.textContent} ${card.className.match(/tone-\w+/)}`;
    places.set(name, places.has(name) ? null : [card, card.getBoundingClientRect()]);
  }
  return places;
}

function glideFrom(before) {
  for (const [name, place] of cardPlaces()) {
    if (!place || !before.get(name)) continue;
    const [[card, to], [, from]] = [place, before.get(name)];
    const [x, y] = [from.x - to.x, from.y - to.y];
    if (x || y) card.animate({ transform: [`translate(${x}px, ${y}px)`, "none"], zIndex: [3, 3] }, GLIDE);
  }
}

// What has not changed stays, which spares the browser most of its styling and painting.
function patch(old, wanted) {
  if (wanted.hasAttribute("data-move")) old.setAttribute("data-move", "");
  if (!old.cloneNode().isEqualNode(wanted.cloneNode())) return old.replaceWith(wanted);
  const [olds, news] = [[...old.children], [...wanted.children]];
  if (old.matches(".scene, .row, .pieces") && olds.length === news.length) olds.forEach((each, index) => patch(each, news[index]));
  else if (!old.isEqualNode(wanted)) old.replaceWith(wanted);
}

// `touch` gives a piece's attributes if it is a button.
function drawBoard(scene, seat, touch) {
  const [previous, before] = [showing.scene, cardPlaces()];
  showing.scene = withKnownPieces(scene);
  const focused = document.activeElement.dataset.place;
  patch(byId("scene").firstChild, drawScene(showing.scene, previous, { seat, touch }));
  if (focused) byId("scene").querySelector(`button[data-place="${focused}"]`)?.focus({ preventScroll: true });
  if (!stillness.matches) glideFrom(before);
}

const paragraphs = (lines) => lines.map((line) => html("p", {}, line.trim()));

function showScoring({ scene, lines }) {
  byId("scored").replaceChildren(drawScene(withKnownPieces(scene)));
  byId("reasons").replaceChildren(...paragraphs(lines));
  byId("scoring").showModal();
}

const scoringButton = (entry) => html("button", { class: "link", onclick: () => showScoring(entry) }, "See the scoring");

// Only its end is drawn anew.
function drawStory(story) {
  const drawn = [...byId("told").children];
  const changed = drawn.findIndex((node, index) => node.dataset.text !== story[index]?.lines.join());
  const kept = changed < 0 ? drawn.length : changed;
  for (const node of drawn.slice(kept)) node.remove();
  const item = (entry) => html("li", { "data-text": entry.lines.join(), "data-fault": Boolean(entry.fault) }, paragraphs(entry.lines), entry.scene && scoringButton(entry));
  byId("told").append(...story.slice(kept).map(item));
  byId("told").scrollTop = byId("told").scrollHeight;
}

// Takes the next frame from the queue, or all of them, and calls `then` each time that the board has changed.
function showNext(seat, then, pace = Number(byId("pace").value)) {
  clearTimeout(showing.timer);
  const frames = showing.queue.splice(0, pace ? 1 : Infinity);
  const frame = frames.at(-1);
  const seconds = frame?.scoring ? SCORING_SECONDS : showing.told.length ? FRAME_SECONDS : OWN_MOVE_SECONDS;
  showing.told.push(...frames.flatMap(({ lines }) => lines));
  showing.scoring = frames.findLast(({ scoring }) => scoring) ?? showing.scoring;
  showing.timer = frame && pace ? setTimeout(showNext, frame.lines.length && 1000 * seconds * pace, seat, then) : null;
  if (frame) drawBoard(frame.scene, seat);
  if (showing.timer && frame.lines.length) byId("caption").replaceChildren(...paragraphs(frame.lines));
  if (showing.timer) byId("scene").querySelector(".fresh.mark-lit")?.scrollIntoView({ block: "nearest", behavior: scrolling() });
  then();
}

byId("pace").value = remembered("localStorage", "pace") ?? (stillness.matches ? 0 : 1);
byId("pace").addEventListener("change", () => remember("localStorage", "pace", byId("pace").value));
byId("close-scoring").addEventListener("click", () => byId("scoring").close());
