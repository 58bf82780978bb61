// The table: the question, the pieces that answer it, and the result.

const MOST_RECENT_LINES = 4;
const MARGIN = 24;
const REPEATED_ENDING = 16; // A move whose words end as its card's help does says nothing more.
const table = { state: null, touched: [], answered: null, drawn: null, isKeyed: false, lastPointer: "mouse" };

const turnOf = ({ sitting, turn }) => `${sitting} ${turn}`;
const touchedKeys = () => table.touched.map(({ key }) => key);

// The question, if it can be answered now.
function openQuestion() {
  const { state } = table;
  return !showing.timer && turnOf(state) !== table.answered ? state.question : null;
}

function takeState(state) {
  const isNew = state.sitting !== table.state?.sitting;
  if (!isNew && state.revision <= table.state.revision) return;
  if (isNew || state.turn !== table.state.turn) table.touched = [];
  if (isNew) {
    clearTimeout(showing.timer);
    Object.assign(showing, { scene: null, queue: [], timer: null, told: [], scoring: null });
    byId("scene").replaceChildren(html("div", { class: "scene empty" }));
    for (const id of ["told", "caption", "card-help"]) byId(id).replaceChildren();
  } else if (table.state.question && (!state.question || state.turn !== table.state.turn)) {
    Object.assign(showing, { told: [], scoring: null }); // Another tab may have answered.
  }
  if (isNew || (state.names && !table.state.names)) drawHeading(state);
  table.state = state;
  showing.queue.push(...state.frames);
  if (!showing.timer) showNext(state.seat, drawTable);
}

function drawHeading({ names, guide = [], game, variant }) {
  const number = (index) => names.length > 2 && html("small", {}, `\u00a0seat\u00a0${index}`); // As a move may name it.
  const seated = (name, index) => [index ? html("i", {}, " v ") : "", html("span", { "data-seat": index }, name, number(index))];
  byId("match-title").replaceChildren(...(names?.flatMap(seated) ?? [game]));
  byId("match-about").textContent = `${game} · ${variant} · unrated`;
  const terms = guide.flatMap(([term, meaning]) => [html("dt", {}, term), html("dd", {}, meaning)]);
  byId("guide").querySelector("dl").replaceChildren(...terms);
}

function drawTable() {
  const { state } = table;
  const [question, isBusy] = [openQuestion(), Boolean(showing.timer)];
  const isOver = !isBusy && Boolean(state.result || state.failure);
  const waiting = isBusy ? "" : state.names ? "Waiting for the bots…" : "The bots are taking their seats…";
  const heading = isOver ? endingOf(state) : (question?.words ?? waiting);
  if (byId("question").textContent !== heading) byId("question").textContent = heading;
  byId("prompt").className = `panel ${isOver ? "over" : question ? "asking" : "waiting"}`;
  byId("helps").hidden = isOver;
  byId("skip").hidden = !isBusy;
  byId("ask-hint").ariaDisabled = !question;
  byId("undo").ariaDisabled = !question?.canUndo;
  drawHint(question && state.hint);
  drawChoices(question);
  const stage = `${turnOf(state)} ${Boolean(question)} ${isOver}`;
  if (stage === table.drawn) return;
  table.drawn = stage;
  byId("ending").replaceChildren(...(isOver ? drawEnding(state) : []));
  if (isOver && state.result) drawBoard(state.result.scene, state.seat);
  if (question || isOver) {
    drawStory(state.story);
    drawNews(state.story);
    if (!question?.isSeries) byId("card-help").textContent = "";
    bringIntoReach();
  }
}

// What has happened since the last move, for whoever looked away or skipped it.
function drawNews(story) {
  const lines = showing.told.length ? showing.told : (story.at(-1)?.lines ?? []);
  const faults = story.filter(({ fault }) => fault).map((entry) => html("p", { class: "fault" }, entry.lines));
  const { scoring } = showing;
  const news = scoring ? [...paragraphs(scoring.lines.slice(-MOST_RECENT_LINES)), scoringButton(scoring)] : paragraphs(lines.slice(-MOST_RECENT_LINES));
  byId("caption").replaceChildren(...news, ...(table.state.result ? [] : faults));
}

function bringIntoReach() {
  if (byId("sitting").hidden) return;
  const first = document.querySelector("[data-move], #ending .strong");
  if (table.isKeyed) first?.focus({ preventScroll: true });
  scrollToPieces();
}

// On a phone the question lies over the foot of the board. Once a series has begun, the board keeps still.
function scrollToPieces() {
  const [pieces, prompt] = [[...byId("scene").querySelectorAll("[data-move]")], byId("prompt").getBoundingClientRect()];
  const floor = prompt.left < byId("scene").getBoundingClientRect().right ? prompt.top : innerHeight;
  const isInSight = ({ top, bottom }) => top >= 0 && bottom <= floor;
  const boxes = pieces.map((piece) => piece.getBoundingClientRect());
  if (!boxes.length || (table.state.question.returnable.length ? boxes.some(isInSight) : boxes.every(isInSight))) return;
  const [top, bottom] = [boxes[0].top - MARGIN, boxes.at(-1).bottom + MARGIN];
  scrollBy({ top: Math.min(top, Math.max(bottom - floor, 0)), behavior: scrolling() });
}

function drawHint(hint) {
  const item = ([move, worth]) => html("li", {}, html("b", {}, worth), html("span", {}, table.state.question.moves[move].words));
  const text = JSON.stringify(hint);
  if (byId("hint").dataset.shown === text) return;
  byId("hint").dataset.shown = text;
  const parts = hint ? [html("p", {}, hint.heading), html("ol", {}, hint.best.map(item)), html("p", {}, hint.remark)] : [];
  byId("hint").replaceChildren(...parts);
  if (hint?.best.length) scrollToPieces();
}

// The second click of a double click must not land on what the first one brought.
const once = (act) => (event) => event.detail > 1 || !event.currentTarget.isConnected || act();

function drawChoices(question) {
  byId("put-back").hidden = !question || !table.touched.length;
  if (!question) {
    byId("how").textContent = "";
    for (const piece of byId("scene").querySelectorAll("[data-move]")) piece.removeAttribute("data-move");
    return byId("choices").replaceChildren();
  }
  const { next, offered } = narrow(question.moves, touchedKeys());
  const best = table.state.hint?.best[0]?.[0];
  const hinted = (best !== undefined && lacking(question.moves[best], touchedKeys())) || [];
  const touch = (piece, place) => {
    const attributes = { "data-place": place, "data-key": piece.key, onclick: once(() => touchPiece(piece, place)) };
    if (table.touched.some((each) => each.place === place)) return { ...attributes, "aria-pressed": "true" };
    if (question.returnable.includes(piece.key)) return { ...attributes, "data-does": "Put it back", "aria-pressed": "true" };
    if (!next.has(piece.key)) return null;
    const then = narrow(question.moves, [...touchedKeys(), piece.key]).offered;
    const does = then.length <= MOST_SUGGESTED && then.map(({ words }) => asWords(words)).join("\n");
    const isHinted = hinted.includes(piece.key);
    if (isHinted) hinted.splice(hinted.indexOf(piece.key), 1);
    return { ...attributes, "data-move": "", "data-lit": "", "data-does": does || false, "data-hinted": isHinted && "" };
  };
  drawBoard(question.scene, table.state.seat, touch);
  const button = ({ number, words }) => {
    const onclick = once(() => send({ do: "move", move: number }));
    return html("button", { class: "button", "data-move": "", "data-hinted": number === best && "", onclick }, asWords(words));
  };
  const hadFocus = byId("choices").contains(document.activeElement);
  byId("choices").replaceChildren(...offered.map(button));
  if (hadFocus) byId("choices").firstChild?.focus();
  const verb = table.lastPointer === "touch" ? "Tap" : "Click";
  const more = table.touched.length ? "another lit piece" : "a lit piece";
  byId("how").textContent = next.size ? `${verb} ${more}${offered.length ? ", or choose:" : "."}` : "";
}

const asWords = (words) => words.charAt(0).toUpperCase() + words.slice(1);

function touchPiece({ key }, place) {
  const question = openQuestion();
  if (!question) return;
  if (question.returnable.includes(key)) return send({ do: "return", key });
  const others = table.touched.filter((each) => each.place !== place);
  table.touched = others.length < table.touched.length ? others : [...others, { key, place }];
  const { decided } = narrow(question.moves, touchedKeys());
  // A finger cannot point at a card to read it, so its tap only chooses, unless the move can be put back.
  const needsConfirming = table.lastPointer === "touch" && !table.isKeyed && !question.isSeries;
  if (decided && !needsConfirming && table.touched.length > others.length) send({ do: "move", move: decided.number });
  else drawTable();
}

function putBack() {
  table.touched = [];
  drawTable();
  bringIntoReach();
}

async function send(command) {
  const { sitting, turn } = table.state;
  if (!openQuestion()) return;
  const sending = call("api/play/command", { ...command, sitting, turn }).catch(() => null);
  if (command.do !== "hint") {
    Object.assign(table, { answered: turnOf(table.state), touched: [] });
    Object.assign(showing, { told: [], scoring: null });
    drawTable();
  }
  const answer = await sending;
  if (answer?.status === 200) return;
  // It may not have arrived. If it did, the server refuses a second answer to that question.
  if (!answer) byId("lost").hidden = false;
  if (table.answered === turnOf({ sitting, turn })) table.answered = null;
  drawTable();
}

const endingOf = ({ result }) => ({ win: "You win!", draw: "A draw", loss: "You lose" })[result?.outcome] ?? "The match has ended";

function drawEnding({ result, failure, names, seat, canSwap }) {
  const again = (how, words) => html("button", { class: "button", onclick: once(() => start({ again: how })) }, words);
  const buttons = [
    result && html("a", { class: "button strong", href: `match?id=${result.id}#seat=${seat}&move=costliest` }, "Review your costliest move"),
    again("rematch", result ? "Rematch" : "Start again"),
    result && canSwap && again("swap", `Same deal, ${names.length > 2 ? "next" : "other"} seat`),
  ];
  const fault = ({ words, stderr }) => html("div", { class: "fault" }, html("p", {}, words), stderr && html("pre", { tabindex: 0 }, stderr));
  const verdict = html("p", { "data-result": result?.id ?? false, role: "status" }, result?.words ?? asSentence(failure));
  return [verdict, ...(result?.faults.map(fault) ?? []), html("div", { class: "again" }, buttons)];
}

function backOut() {
  if (showing.timer) showNext(table.state.seat, drawTable, 0);
  else if (table.touched.length) putBack();
}

function moveFocus(by) {
  const buttons = [...document.querySelectorAll("#scene button, #choices button")];
  const at = buttons.indexOf(document.activeElement);
  buttons.at(at < 0 ? 0 : (at + by) % buttons.length)?.focus();
}

const TABLE_KEYS = {
  Escape: backOut,
  ArrowRight: () => moveFocus(1),
  ArrowLeft: () => moveFocus(-1),
  h: () => send({ do: "hint" }),
  u: () => openQuestion()?.canUndo && send({ do: "undo" }),
};

addEventListener("keydown", (event) => {
  table.isKeyed = true;
  if (byId("sitting").hidden || byId("scoring").open || !isPlainKey(event)) return;
  if (event.repeat && event.target.matches("button") && ["Enter", " "].includes(event.key)) event.preventDefault();
  const act = TABLE_KEYS[event.key.length === 1 ? event.key.toLowerCase() : event.key];
  if (!act || event.target.matches("select") || (event.repeat && event.key.length === 1)) return;
  event.preventDefault();
  act();
});
addEventListener("pointerdown", ({ pointerType }) => Object.assign(table, { isKeyed: false, lastPointer: pointerType }));

byId("ask-hint").addEventListener("click", once(TABLE_KEYS.h));
byId("undo").addEventListener("click", once(TABLE_KEYS.u));
byId("put-back").addEventListener("click", putBack);
byId("skip").addEventListener("click", backOut);
byId("scene").addEventListener("click", (event) => showing.timer && event.target.isConnected && event.detail === 1 && backOut());
for (const kind of ["pointerover", "focusin"]) {
  byId("scene").addEventListener(kind, ({ target }) => {
    const { help, does } = target.closest("[data-help], [data-does]")?.dataset ?? {};
    const isNews = does && !help?.includes(does.slice(-REPEATED_ENDING));
    if (help || does) byId("card-help").replaceChildren(html("span", {}, help), isNews ? html("b", {}, does) : "");
  });
}
