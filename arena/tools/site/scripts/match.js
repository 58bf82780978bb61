// One match in the report's viewer, its review on request, and playing on from it.

async function showMatch(review) {
  const asked = new URLSearchParams(location.hash.slice(1));
  const frames = await unpack(replays[0].frames);
  if (Object.keys(frames.notedAt).length) frames.notes = await readableNotes();
  const [seat, move] = watching.replay
    ? [watching.track - 1, watching.move]
    : [parseInt(asked.get("seat")), asked.get("move")];
  byId("viewer").hidden = false;
  openReplay(replays[0], frames, review && (await unpack(review)), seat, move);
}

// The page is the same for all, so notes come apart. Without them the match is still worth showing.
async function readableNotes() {
  const answer = await call(`api/notes/${replays[0].id}`).catch(() => ({}));
  return answer.notes ?? [];
}

function hideNotesAfterSignOut() {
  if (!token || asMember().authorization || !watching.notes.length) return;
  watching.notes = [];
  watchAs(watching.track);
}

// An address with move=costliest needs the review, so it asks for one.
async function openMatch() {
  const wantsCostliest = new URLSearchParams(location.hash.slice(1)).get("move") === "costliest";
  await showMatch(null);
  if (!wantsCostliest) return;
  await requestReview();
  if (!watching.move && costliestInView()) jumpTo(costliestInView().move);
}

async function requestReview() {
  const [address, button, state] = [`api/reviews/${replays[0].id}`, byId("ask-review"), byId("review-state")];
  if (button.ariaDisabled) return;
  button.ariaDisabled = "true"; // A button that is really disabled drops the focus.
  try {
    let found = await (await ask(address, {}, { method: "POST" })).json();
    while (found.status === "waiting") {
      const ahead = Number(found.ahead);
      state.textContent = ahead ? `Waiting behind ${counted(ahead, "review", "reviews")}…` : "The judge is at work…";
      await sleep(1 + ahead);
      found = await (await ask(address)).json();
    }
    if (found.review) await showMatch(found.review);
    if (found.review && document.activeElement === button) byId(costliestInView() ? "costliest" : "toggle-play").focus();
    button.hidden = Boolean(found.review);
    state.textContent = found.review ? "" : `No review: ${found.error ?? "the server has restarted; ask again"}.`;
  } catch {
    state.textContent = "No review: the server did not answer.";
  }
  button.ariaDisabled = null;
}

// As [move, seat, request]: the watched seat's next decision, or its move on show if the judge faults that.
function decisionAhead() {
  const isFaulted = (move, seat) => watching.review?.remarks.some((each) => each.move === move && each.seat === seat);
  const isAhead = ([move, seat]) => isInView(seat) && (move > watching.move || (move === watching.move && isFaulted(move, seat)));
  return JSON.parse(byId("play-on").dataset.decisions).find(isAhead);
}

function offerToPlayOn() {
  const [move, seat] = decisionAhead() ?? [];
  byId("play-on").ariaDisabled = move === undefined ? "true" : null;
  byId("play-as").textContent = move === undefined ? "" : `, ${move === watching.move ? "redoing this move " : ""}as ${watching.replay.short[seat]}`;
}

async function takeOver() {
  const [, seat, request] = decisionAhead() ?? [];
  if (!request) return;
  const answer = await call("api/play/start", { match: replays[0].id, seat, request }).catch(() => ({ error: "the server did not answer" }));
  if (answer.error && answer.status !== 401) byId("review-state").textContent = asSentence(answer.error);
  else location.assign("play");
}

byId("ask-review").addEventListener("click", requestReview);
byId("play-on").addEventListener("click", takeOver);
new MutationObserver(offerToPlayOn).observe(byId("scene"), { childList: true });
addEventListener("hashchange", () => (linking.address = location.hash));
for (const kind of ["storage", "pageshow"]) addEventListener(kind, hideNotesAfterSignOut);
openMatch();
