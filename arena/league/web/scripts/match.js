// One match in the report's viewer, and its review on request.

async function showMatch(review) {
  const asked = new URLSearchParams(location.hash.slice(1));
  const frames = await unpack(replays[0].frames);
  const [seat, move] = watching.replay
    ? [watching.track - 1, watching.move]
    : [parseInt(asked.get("seat")), parseInt(asked.get("move"))];
  byId("viewer").hidden = false;
  openReplay(replays[0], frames, review && (await unpack(review)), seat, move);
}

async function requestReview() {
  const [address, button, state] = [`api/reviews/${replays[0].id}`, byId("ask-review"), byId("review-state")];
  button.disabled = true;
  try {
    let found = await (await ask(address, {}, { method: "POST" })).json();
    while (found.status === "waiting") {
      const ahead = Number(found.ahead);
      state.textContent = ahead ? `Waiting behind ${counted(ahead, "review", "reviews")}…` : "The judge is at work…";
      await sleep(1 + ahead);
      found = await (await ask(address)).json();
    }
    if (found.review) await showMatch(found.review);
    button.hidden = Boolean(found.review);
    state.textContent = found.review ? "" : `No review: ${found.error ?? "the server has restarted; ask again"}.`;
  } catch {
    state.textContent = "No review: the server did not answer.";
  }
  button.disabled = false;
}

if (replays.length) {
  byId("ask-review").addEventListener("click", requestReview);
  showMatch(null);
}
