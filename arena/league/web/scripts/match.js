// One match in the report's viewer, and its review on request.

async function showMatch(review) {
  const asked = new URLSearchParams(location.hash.slice(1));
  const frames = await unpack(replays[0].frames);
  const [seat, move] = watching.replay
    ? [watching.track - 1, watching.move]
    : [parseInt(asked.get("seat")), asked.get("move")];
  byId("viewer").hidden = false;
  openReplay(replays[0], frames, review && (await unpack(review)), seat, move);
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

if (replays.length) {
  byId("ask-review").addEventListener("click", requestReview);
  addEventListener("hashchange", () => (linking.address = location.hash));
  openMatch();
}
