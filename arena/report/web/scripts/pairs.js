// The head-to-head heat map, and the matches of one pair.

const MOST_WITH_LEVEL_HEADINGS = 5;
const MOST_IN_A_ROOMY_MAP = 14;
const ARROWS = { ArrowLeft: [0, -1], ArrowRight: [0, 1], ArrowUp: [-1, 0], ArrowDown: [1, 0] };

// Both sides of every pair, by "row-column". The ends of a range are in tenths of a percent.
function pairsOf(tableId, chart) {
  const pairs = new Map();
  const atTable = replays.filter(({ table }) => table === tableId);
  for (const [a, b, wins, draws, losses, score, low, high, listed] of chart.pairs) {
    const embedded = atTable.filter((replay) => [a, b].every((bot) => replay.rated_as.includes(chart.handles[bot])));
    pairs.set(`${a}-${b}`, { bots: [a, b], wins, draws, losses, score, low, high, listed, embedded });
    const mirrored = { wins: losses, losses: wins, score: 1 - score, low: 1000 - high, high: 1000 - low };
    pairs.set(`${b}-${a}`, { bots: [b, a], draws, listed, embedded, ...mirrored });
  }
  return pairs;
}

function pairInWords({ score, low, high, wins, draws, losses }) {
  const range = [low, high].map((end) => (end / 10).toFixed(1)).join("-");
  return `${(100 * score).toFixed(1)}% (95% range ${range}): ahead in ${wins}, level in ${draws}, behind in ${losses}`;
}

function drawHeatMap(holder, tableId, chart, pairs) {
  const names = chart.names.slice(0, chart.shown);
  const cell = (row, column) => {
    const key = `${row}-${column}`;
    const pair = pairs.get(key);
    if (!pair) return html("td", { title: row !== column && "They have not met" });
    const strength = Math.abs(pair.score - 0.5) * 2;
    const link = {
      href: `#table=${tableId}&pair=${key}`,
      class: `${pair.score >= 0.5 ? "ahead" : "behind"}${pair.embedded.length ? " watchable" : ""}`,
      style: `--strength:${Math.round(100 * strength)}%`,
      title: `${names[row]} against ${names[column]}: ${pairInWords(pair)}`,
      tabindex: -1,
      "data-pair": key,
    };
    return html("td", {}, html("a", link, Math.round(100 * pair.score)));
  };
  const heading = (scope, name, index) =>
    html("th", { scope, title: name }, html("span", {}, html("i", {}, index + 1), name));
  const size = names.length > MOST_IN_A_ROOMY_MAP ? "dense" : names.length <= MOST_WITH_LEVEL_HEADINGS && "few";
  const table = html(
    "table",
    { class: size, style: `--bots:${names.length}`, onkeydown: moveInMap },
    html("thead", {}, html("tr", {}, html("td"), names.map((name, index) => heading("col", name, index)))),
    html(
      "tbody",
      {},
      names.map((name, row) => html("tr", {}, heading("row", name, row), names.map((_, column) => cell(row, column)))),
    ),
  );
  table.querySelector("a")?.setAttribute("tabindex", 0);
  holder.replaceChildren(table);
}

// The map is one stop for the Tab key. The arrows move within it, over any empty cells.
function moveInMap(event) {
  if (!(event.key in ARROWS) || !event.target.dataset.pair) return;
  event.preventDefault();
  const [down, right] = ARROWS[event.key];
  const { rows } = event.currentTarget.tBodies[0];
  const [row, column] = event.target.dataset.pair.split("-").map(Number);
  for (let steps = 1; steps < rows.length; steps++) {
    const next = rows[row + down * steps]?.cells[1 + column + right * steps]?.querySelector("a");
    if (next) {
      event.target.tabIndex = -1;
      next.tabIndex = 0;
      return next.focus();
    }
  }
}

function showPair(page, chart, pairs, key) {
  const [panel, pair] = [page.querySelector(".pair"), pairs.get(key)];
  page.querySelector(".heat-map [aria-current]")?.removeAttribute("aria-current");
  panel.hidden = !pair;
  if (!pair) return;
  page.querySelector(`[data-pair="${key}"]`).setAttribute("aria-current", true);
  const [bot, opponent] = pair.bots;
  const total = pair.wins + pair.draws + pair.losses;
  const others = pair.listed.map((index) => chart.meetings[index]).filter(([id]) => !findReplay(id));
  const listedItem = ([id, bots, ranks, scores, offenders]) =>
    matchItem({ id, names: bots.map((index) => chart.names[index]), ranks, scores }, offenders);
  const items = [...pair.embedded.map((replay) => replayItem(replay)), ...others.map(listedItem)];
  const command = `arena matches --game ${chart.game} --bot ${chart.handles[bot]} --opponent ${chart.handles[opponent]}`;
  const share = items.length < total ? `${items.length} of their ` : "Their ";
  panel.replaceChildren(
    html("h2", {}, `${chart.names[bot]} against ${chart.names[opponent]}`),
    html("p", {}, `${pairInWords(pair)}.`),
    html("ul", { class: "matches" }, items),
    html(
      "p",
      { class: "note" },
      `${share}${counted(total, "match", "matches")}; ★ is first place. `,
      html("code", {}, command),
      " finds them, and ",
      html("code", {}, "arena report --match ID"),
      " adds the replay of any.",
    ),
  );
  panel.scrollIntoView({ block: "nearest" });
}
