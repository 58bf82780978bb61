// A judge's view of the match: each seat's chance move by move, and its mistakes. reviews.py packs it.

const GRAPH = { height: 112, left: 40, right: 10, top: 8, bottom: 8 };

// A rival's chances and better moves would give away its cards, so a seat sees only its own.
const isInView = (seat) => watching.track === 0 || watching.track === seat + 1;
const mistakesInView = () => watching.review?.mistakes.filter(({ seat }) => isInView(seat)) ?? [];
const linesInView = () => watching.review.lines.filter(({ seat }) => isInView(seat));
const inPoints = (share) => `${(100 * share).toFixed(1)} points`;

const mistakeInBrief = ({ seat, cost, better }) =>
  `Mistake by ${watching.replay.short[seat]}, ${inPoints(cost)}. Better: ${better}`;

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
  const dot = (mistake) =>
    svg(
      "circle",
      { "data-move": mistake.move, cx: x(mistake.move), cy: y(mistake.chance), r: 4 + 8 * Math.min(mistake.cost, 0.4) },
      svg("title", {}, mistakeInBrief(mistake)),
    );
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
        mistakesInView().filter((mistake) => mistake.seat === seat).map(dot),
      ),
    ),
  );
  byId("chances").replaceChildren(graph);
  markChances(watching.move);
}

function markChances(move) {
  if (!watching.review) return;
  const cursor = byId("chances").querySelector(".cursor");
  for (const end of ["x1", "x2"]) cursor.setAttribute(end, graphScale().x(move));
  const { judge, measure } = watching.review;
  const standing = linesInView().flatMap(({ seat, points }) => {
    const latest = points.findLast(([at]) => at <= move);
    const chance = latest ? `${Math.round(100 * latest[1])}%` : "–";
    return [" ", html("b", { "data-seat": seat }, `${watching.replay.short[seat]} ${chance}`)];
  });
  const count = mistakesInView().length;
  const next = html("button", { class: "link", onclick: toNextMistake }, `Next mistake (of ${count})`);
  byId("standing").replaceChildren(html("span", {}, `${measure}, by ${judge}:`, standing), count ? next : "No mistake found");

  // A mistake is shown at its move, and at the one before, where the board is as the bot found it.
  const made = mistakesInView().filter((mistake) => mistake.move === move);
  const coming = mistakesInView().filter((mistake) => mistake.move === move + 1);
  byId("judgement").replaceChildren(...(made.length ? made : coming).map((mistake) => judgementOf(mistake, made.length)));
}

function judgementOf({ seat, cost, played, better, reference }, isMade) {
  const name = watching.replay.short[seat];
  return html(
    "div",
    { class: isMade ? "made" : "coming" },
    html("b", {}, isMade ? `Mistake by ${name}: it cost ${inPoints(cost)}.` : `The next move is a mistake by ${name}.`),
    " ",
    html("code", {}, reference),
    html("dl", {}, html("dt", {}, isMade ? "Played" : "Plays"), html("dd", {}, played), html("dt", {}, "Better"), html("dd", {}, better)),
  );
}

function toNextMistake() {
  const moves = mistakesInView().map(({ move }) => move);
  if (moves.length) jumpTo(moves.find((move) => move > watching.move) ?? moves[0]);
}

addEventListener("resize", drawChances);
