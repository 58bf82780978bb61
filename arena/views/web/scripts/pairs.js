// The head-to-head heat map, and the matches of one pair.

const MOST_WITH_LEVEL_HEADINGS = 5;
const MOST_LEVEL_LETTERS = 30; // In all the headings, were each as long as the longest.
const MOST_IN_A_ROOMY_MAP = 14;
const ARROWS = { ArrowLeft: [0, -1], ArrowRight: [0, 1], ArrowUp: [-1, 0], ArrowDown: [1, 0] };

// Both sides of every pair, by "row-column". The ends of a range are in tenths of a percent.
function pairsOf(chart) {
  const pairs = new Map();
  const atTable = replays.filter(({ id }) => chart.counted.includes(id));
  for (const [a, b, wins, draws, losses, score, low, high, listed] of chart.pairs) {
    const embedded = atTable.filter(({ entrants }) => [a, b].every((bot) => entrants.includes(chart.entrants[bot])));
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
  const { names, short, columns } = chart;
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
  const heading = (scope, bot) =>
    html("th", { scope, title: names[bot] }, html("span", {}, html("i", {}, bot + 1), short[bot]));
  const letters = columns.length * Math.max(...columns.map((bot) => short[bot].length));
  const level = columns.length <= MOST_WITH_LEVEL_HEADINGS && letters <= MOST_LEVEL_LETTERS;
  const line = (row) => html("tr", {}, heading("row", row), columns.map((column) => cell(row, column)));
  const table = html(
    "table",
    {
      class: columns.length > MOST_IN_A_ROOMY_MAP ? "dense" : level && "few",
      style: `--bots:${columns.length}`,
      onkeydown: moveInMap,
    },
    html("thead", {}, html("tr", {}, html("td", { class: "pinned" }), columns.map((bot) => heading("col", bot)))),
    html("tbody", {}, chart.rows.map(line)),
  );
  table.querySelector("a")?.setAttribute("tabindex", 0);
  holder.replaceChildren(table);
}

// The map is one stop for the Tab key. The arrows move within it, over any empty cells.
function moveInMap(event) {
  if (!isPlainKey(event) || !(event.key in ARROWS) || !event.target.dataset.pair) return;
  event.preventDefault();
  const [down, right] = ARROWS[event.key];
  const { rows } = event.currentTarget.tBodies[0];
  const [row, column] = [event.target.closest("tr").sectionRowIndex, event.target.closest("td").cellIndex];
  for (let steps = 1; steps < Math.max(rows.length, rows[0].cells.length); steps++) {
    const next = rows[row + down * steps]?.cells[column + right * steps]?.querySelector("a");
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
  page.querySelector(`[data-pair="${key}"]`)?.setAttribute("aria-current", true);
  const [bot, opponent] = pair.bots;
  const total = pair.wins + pair.draws + pair.losses;
  const others = pair.listed.map((index) => chart.meetings[index]).filter(([id]) => !findReplay(id));
  const listedItem = ([id, bots, ranks, scores, offenders]) => {
    const [names, short] = [chart.names, chart.short].map((all) => bots.map((index) => all[index]));
    return matchItem({ id, names, short, ranks, scores }, offenders);
  };
  const items = [...pair.embedded.map((replay) => replayItem(replay)), ...others.map(listedItem)];
  const share = items.length < total ? `${items.length} of their ` : "Their ";
  const [ours, theirs] = [chart.handles[bot], chart.handles[opponent]];
  const howToFind = [
    html("code", { class: "command" }, `${chart.command} --bot=${ours} --opponent=${theirs}`),
    " finds them, and ",
    html("code", {}, "arena report --match ID"),
    " adds the replay of any.",
  ];
  panel.replaceChildren(
    html("h2", {}, `${chart.names[bot]} against ${chart.names[opponent]}`),
    html("p", {}, `${pairInWords(pair)}.`),
    html("ul", { class: "matches" }, items),
    html(
      "p",
      { class: "note" },
      `${share}${counted(total, "match", "matches")}; ★ is first place. `,
      ours && theirs ? howToFind : "A hidden bot's matches have no replay.",
    ),
  );
  panel.scrollIntoView({ block: "nearest" });
}
