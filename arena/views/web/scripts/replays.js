// The list of replays, and its filter.

// Letters that Unicode does not take apart into a base and an accent.
const PLAIN_LETTERS = { ø: "o", ł: "l", đ: "d", ð: "d", ı: "i", ß: "ss", æ: "ae", œ: "oe", þ: "th" };

const plainly = (text) =>
  text
    .toLowerCase()
    .normalize("NFKD")
    .replace(/\p{M}/gu, "")
    .replace(/[^ -~]/g, (letter) => PLAIN_LETTERS[letter] ?? letter);

// "4 players" and "variant D" are one word each, or the 4 would be found in most ids.
const wordsIn = (text) => plainly(text).replace(/\b(\d)[ -]players?\b/g, "$1-players").replace(/\bvariant +/g, "variant-").split(/\s+/);

function textOf({ id, game, game_name, settings, names, ranks, faults }) {
  const offences = faults.map(([, kind]) => `faults faulted forfeits ${kind}`);
  const draw = ranks.filter((rank) => rank === 0).length > 1 && faults.length < ranks.length;
  return plainly([id, game, game_name, settings[0].split(" ").at(-1), ...names, ...offences, draw ? "draws" : ""].join(" "));
}

function listReplays() {
  const words = wordsIn(byId("replay-filter").value);
  const fits = (replay, word) => textOf(replay).includes(word) || wordsIn(replay.settings.join(" ")).includes(word);
  const fitting = replays.filter((replay) => words.every((word) => fits(replay, word)));
  const items = fitting.map((replay) => replayItem(replay, replay.game));
  byId("replay-list").replaceChildren(...(items.length ? items : [html("li", { class: "note" }, "No replay fits.")]));
}

byId("replay-filter").addEventListener("input", listReplays);
listReplays();
