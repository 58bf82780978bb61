// A judge's view of the match: each seat's chance move by move, and its mistakes. reviews.py packs it.

const GRAPH = { height: 112, left: 40, right: 10, top: 8, bottom: 8 };

// A rival's chances and better moves would give away its cards, so a seat sees only its own.
const isInView = (seat) => watching.track === 0 || watching.track === seat + 1;
const remarksInView = () => watching.review?.remarks.filter(({ seat }) => isInView(seat)) ?? [];
const mistakesInView = () => remarksInView().filter(({ doubt }) => !doubt);
const costliestInView = () => remarksInView().toSorted((a, b) => b.cost - a.cost)[0];
const linesInView = () => watching.review.lines.filter(({ seat }) => isInView(seat));
const costOf = ({ cost }) => `${(100 * cost).toFixed(1)}% of a win`;

function fallOf({ chance, cost }) {
  const [before, after] = [chance + cost, chance].map((share) => (100 * share).toFixed(cost < 0.02 ? 1 : 0));
  return `${watching.review.measure.toLowerCase()} fell from ${before}% to ${after}%`;
}

const remarkInBrief = (remark) =>
  `${remark.doubt ? "Costliest move" : "Mistake"} by ${watching.replay.short[remark.seat]}, ${costOf(remark)}. ` +
  `${remark.doubt ? "Perhaps better" : "Better"}: ${remark.better}`;

// Where the line is at that move.
function chanceAt(points, move) {
  const last = points.findLastIndex(([at]) => at <= move);
  if (last < 0) return null;
  const [[from, chance], [to, next] = [Infinity, chance]] = points.slice(last);
  return chance + ((next - chance) * (move - from)) / (to - from);
}

function graphScale() {
  const width = byId("chances").clientWidth;
  const across = Math.max(width - GRAPH.left - GRAPH.right, 1);
  return {
    width,
    x: (move) => GRAPH.left + (across * move) / Math.max(lastMove(), 1),
    y: (chance) => GRAPH.top + (GRAPH.height - GRAPH.top - GRAPH.bottom) * (1 - chance),
    moveAt: (x) => Math.round(((x - GRAPH.left) * lastMove()) / across),
  };
}

function drawChances() {
  if (!watching.review || byId("viewer").hidden) return;
  const { width, x, y, moveAt } = graphScale();
  const go = (event) => {
    const marked = event.target.closest("[data-move]");
    jumpTo(marked ? Number(marked.dataset.move) : moveAt(event.clientX - graph.getBoundingClientRect().left));
  };
  const dot = (remark) => {
    const { move, chance, cost, doubt } = remark;
    const shape = { cx: x(move), cy: y(chance), r: 4 + 8 * Math.min(cost, 0.4) };
    return svg("circle", { "data-move": move, class: doubt && "doubtful", ...shape }, svg("title", {}, remarkInBrief(remark)));
  };
  const graph = svg(
    "svg",
    { viewBox: `0 0 ${width} ${GRAPH.height}`, role: "img", "aria-label": `${watching.review.measure}, move by move`, onclick: go },
    [0, 0.5, 1].flatMap((chance) => [
      svg("line", { x1: GRAPH.left, x2: width - GRAPH.right, y1: y(chance), y2: y(chance) }),
      svg("text", { x: GRAPH.left - 6, y: y(chance) + 4, "text-anchor": "end" }, `${100 * chance}%`),
    ]),
    svg("line", { class: "cursor", y1: 0, y2: GRAPH.height }),
    linesInView().map(({ seat, points }) =>
      svg(
        "g",
        { class: `series-${seat}` },
        svg("polyline", { points: points.map(([move, chance]) => [x(move), y(chance)]).join(" ") }),
        remarksInView().filter((remark) => remark.seat === seat).map(dot),
      ),
    ),
  );
  byId("chances").replaceChildren(graph);
  const count = mistakesInView().length;
  byId("next-mistake").textContent = `Next mistake (of ${count})`;
  byId("next-mistake").hidden = !count;
  byId("costliest").hidden = !costliestInView();
  byId("no-mistake").hidden = count > 0;
  byId("no-mistake").textContent = costliestInView() ? "No clear mistake" : "The judge found no better move";
  markChances(watching.move);
}

// The groups of mistakes, costliest first, and the judge's advice.
function listLessons() {
  const lessons = watching.review?.lessons.filter(({ seat }) => isInView(seat)) ?? [];
  const item = ({ seat, move, text }) =>
    html("li", {}, `${watching.replay.short[seat]}, ${text} `, html("button", { class: "link", onclick: () => jumpTo(move) }, `Move ${move}`));
  byId("lessons").hidden = !lessons.length;
  byId("lessons").querySelector("ul").replaceChildren(...lessons.map(item));
}

function markChances(move) {
  if (!watching.review) return;
  const cursor = byId("chances").querySelector(".cursor");
  for (const end of ["x1", "x2"]) cursor.setAttribute(end, graphScale().x(move));
  const { judge, measure } = watching.review;
  const standing = linesInView().flatMap(({ seat, points, leads }) => {
    const lead = leads.findLast(([at]) => at <= move)?.[1];
    const chance = chanceAt(points, move);
    const shown = chance === null ? "–" : `${(100 * chance).toFixed(0)}%`;
    return [" ", html("b", { "data-seat": seat }, `${watching.replay.short[seat]} ${shown}`), lead ? ` (lead ${lead})` : ""];
  });
  byId("standing").replaceChildren(`${measure}, by ${judge}:`, ...standing);

  // A remark is shown at its move, and at the one before, where the board is as the bot found it.
  const made = remarksInView().filter((remark) => remark.move === move);
  const coming = remarksInView().filter((remark) => remark.move === move + 1);
  byId("judgement").replaceChildren(...(made.length ? made : coming).map((remark) => judgementOf(remark, made.length)));
}

function judgementOf(remark, isMade) {
  const { seat, played, better, reference, doubt, costliest } = remark;
  const what = `${costliest ? "costliest move" : "mistake"} by ${watching.replay.short[seat]}`;
  const heading = isMade
    ? `${what[0].toUpperCase()}${what.slice(1)}: it cost ${costOf(remark)}.`
    : `Next comes ${costliest ? "the" : "a"} ${what}.`;
  const entry = (term, words) => [html("dt", {}, term), html("dd", {}, words)];
  return html(
    "div",
    { class: `${isMade ? "made" : "coming"}${doubt ? " doubtful" : ""}` },
    html("b", {}, heading),
    isMade ? ` Its ${fallOf(remark)}. ${doubt} ` : ` ${doubt} `,
    html("code", {}, reference),
    html("dl", {}, entry(isMade ? "Played" : "Plays", played), entry(doubt ? "Perhaps better" : "Better", better)),
  );
}

function toNextMistake() {
  const moves = mistakesInView().map(({ move }) => move);
  if (moves.length) jumpTo(moves.find((move) => move > watching.move) ?? moves[0]);
}

byId("next-mistake").addEventListener("click", toNextMistake);
byId("costliest").addEventListener("click", () => jumpTo(costliestInView().move));
addEventListener("resize", drawChances);
