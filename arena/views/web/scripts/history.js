// How the ratings settled: a line for each bot, named at its end.

const MOST_NAMED_LINES = 8;
const LABEL_HEIGHT = 15;

function ticksBetween(low, high, most) {
  const rough = Math.max((high - low) / most, 1);
  const unit = 10 ** Math.floor(Math.log10(rough));
  const step = unit * [1, 2, 5, 10].find((factor) => unit * factor >= rough);
  const first = Math.ceil(low / step);
  return Array.from({ length: Math.floor(high / step) - first + 1 }, (_, index) => (first + index) * step);
}

// Heights in ascending order, pushed apart so that no labels overlap or pass `bottom`.
function spreadOut(heights, bottom) {
  let above = -Infinity;
  const pushed = heights.map((height) => (above = Math.max(height, above + LABEL_HEIGHT)));
  return pushed.map((height, index) => Math.min(height, bottom - (heights.length - 1 - index) * LABEL_HEIGHT));
}

function historyPlot(chart, width, named) {
  const labels = named.map((bot) => chart.short[bot]);
  const height = width > 700 ? 360 : 280;
  const [left, top, bottom] = [30, 10, height - 24];
  const right = Math.max(width - 16 - 7.4 * Math.max(...labels.map((label) => label.length)), left + 40);
  const values = chart.history.flatMap(([, mus]) => mus).filter((mu) => mu !== null);
  const low = values.reduce((a, b) => Math.min(a, b)) - 1;
  const high = values.reduce((a, b) => Math.max(a, b)) + 1;
  const [matches, lastMus] = chart.history.at(-1);
  const x = (count) => left + ((right - left) * count) / matches;
  const y = (mu) => bottom - ((bottom - top) * (mu - low)) / (high - low);
  const line = (bot, kind) => {
    const points = chart.history.filter(([, mus]) => mus[bot] !== null).map(([count, mus]) => [x(count), y(mus[bot])]);
    return svg("polyline", { class: kind, points: points.join(" ") }, svg("title", {}, chart.names[bot]));
  };
  const compact = new Intl.NumberFormat("en", { notation: "compact" });
  const heights = spreadOut(named.map((bot) => y(lastMus[bot])), bottom);
  return svg(
    "svg",
    { viewBox: `0 0 ${width} ${height}`, role: "img", "aria-label": "Each bot's mu against the number of matches" },
    ticksBetween(low, high, 6).flatMap((mu) => [
      svg("line", { x1: left, x2: right, y1: y(mu), y2: y(mu) }),
      svg("text", { x: left - 6, y: y(mu) + 4, "text-anchor": "end" }, mu),
    ]),
    ticksBetween(0, matches, Math.max((right - left) / 70, 2)).map((count) =>
      svg("text", { x: x(count), y: height - 6, "text-anchor": "middle" }, compact.format(count)),
    ),
    lastMus.map((_, bot) => !named.includes(bot) && line(bot, "faint")),
    named.map((bot, index) =>
      svg(
        "g",
        { class: `series series-${index}` },
        line(bot, "named"),
        svg("polyline", { points: [right, y(lastMus[bot]), right + 9, heights[index]].join(" "), class: "leader" }),
        svg("circle", { cx: right, cy: y(lastMus[bot]), r: 3 }),
        svg("text", { x: right + 12, y: heights[index] + 4 }, labels[index]),
      ),
    ),
  );
}

// In a large field only the first three, the last and one that the reader picks are named.
function drawHistory(holder, chart) {
  if (!chart.shown) return;
  const bots = [...Array(chart.shown).keys()];
  const plot = html("div");
  const crowded = bots.length > MOST_NAMED_LINES;
  const options = bots.map((bot) => html("option", { value: bot }, chart.short[bot]));
  const picker = html("select", { onchange: redraw }, options);
  function redraw() {
    const named = bots.filter((bot) => !crowded || [0, 1, 2, bots.length - 1, Number(picker.value)].includes(bot));
    if (plot.clientWidth) plot.replaceChildren(historyPlot(chart, plot.clientWidth, named));
  }
  new ResizeObserver(() => requestAnimationFrame(redraw)).observe(holder);
  holder.replaceChildren(plot, crowded ? html("label", { class: "note" }, "Pick out ", picker) : "");
  redraw();
}
