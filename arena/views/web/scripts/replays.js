// The list of replays, and its filter.

// Letters that Unicode does not take apart into a base and an accent.
const PLAIN_LETTERS = { ø: "o", ł: "l", đ: "d", ð: "d", ı: "i", ß: "ss", æ: "ae", œ: "oe", þ: "th" };

const plainly = (text) =>
  text
    .toLowerCase()
    .normalize("NFKD")
    .replace(/\p{M}/gu, "")
    .replace(/[^ -~]/g, (letter) => PLAIN_LETTERS[letter] ?? letter);

function wordsOf({ id, game, settings, names, ranks, faults }) {
  const offences = faults.map(([, kind]) => `faults faulted forfeits ${kind}`);
  const draw = ranks.filter((rank) => rank === 0).length > 1 && faults.length < ranks.length;
  return plainly([id, game, settings[0].split(" ").at(-1), ...names, ...offences, draw ? "draws" : ""].join(" "));
}

function listReplays() {
  const words = plainly(byId("replay-filter").value).split(/\s+/);
  const fitting = replays.filter((replay) => words.every((word) => wordsOf(replay).includes(word)));
  const items = fitting.map((replay) => replayItem(replay, replay.game));
  byId("replay-list").replaceChildren(...(items.length ? items : [html("li", { class: "note" }, "No replay fits.")]));
}

byId("replay-filter").addEventListener("input", listReplays);
listReplays();
