// Draws a Scene (arena/core/scene.py). It knows shapes, tones and marks, and no game.

const PIPS = { 1: [4], 2: [2, 6], 3: [2, 4, 6], 4: [0, 2, 6, 8], 5: [0, 2, 4, 6, 8], 6: [0, 2, 3, 5, 6, 8] };
const MOST_IN_A_LINE = 6; // Of cards that are not aligned.
const FEWEST_COLUMNS = 5;
const MOST_ROOMY_ROWS = 5; // In a longer scene, rows that lie on no ground are drawn small.
const MOST_OWN_ROWS = 2; // And a player's own, if they have more.

// The frames of each viewer, from the numbered pools that frames.py packs.
function tracksOf({ tracks, lines, rows, pieces }) {
  const allPieces = pieces.map(([shape, title, subtitle, tone, dice, badge, mark, help]) => {
    return { shape, title: String(title), subtitle, tone, dice, badge, mark, help };
  });
  const allRows = rows.map(([label, held, note, seat, aligned, ground]) => {
    return { label, pieces: held.map((index) => allPieces[index]), note, seat, aligned, ground };
  });
  const frame = ([told, title, shown]) => {
    return { lines: told.map((index) => lines[index]), title, rows: shown.map((index) => allRows[index]) };
  };
  return tracks.map((track) => track.map(frame));
}

function drawDie(face) {
  const pip = (at) => svg("circle", { cx: 6.5 + (at % 3) * 5.5, cy: 6.5 + Math.floor(at / 3) * 5.5, r: 2.2 });
  return svg(
    "svg",
    { class: "die-face", viewBox: "0 0 24 24", role: "img", "aria-label": `die showing ${face}` },
    svg("rect", { x: 0.5, y: 0.5, width: 23, height: 23, rx: 5 }),
    PIPS[face]?.map(pip) ?? svg("text", { x: 12, y: 17 }, face),
  );
}

const isNumeral = (title) => title.length <= 2 || /^\d+\b.{0,6}$/.test(title);

// With `button`, its attributes, the piece can be touched. `where` tells a screen reader where it lies.
function drawPiece(piece, fresh, button, where) {
  const { shape, title, subtitle, tone, dice, badge, mark, help } = piece;
  const about = [[title, subtitle].filter(Boolean).join(", "), help].filter(Boolean).join(": ");
  const classes = ["piece", shape, `tone-${tone}`, `mark-${mark}`, fresh && "fresh", title.length > 2 && "long"];
  const emblem = mark === "frozen" ? "snow" : `tone-${tone}`;
  const bare = { back: "hidden card", gap: `empty place ${title}` }[shape] ?? "";
  const spoken = [`${bare} ${about}`.trim(), dice.length && `showing ${dice.join(" ")}`, badge, where, button?.["data-does"]];
  return html(
    button ? "button" : "div",
    {
      class: classes.filter(Boolean).join(" "),
      tabindex: help ? 0 : false,
      "data-help": help ? about : false,
      role: !button && shape === "back" && "img",
      "aria-label": button ? spoken.filter(Boolean).join("; ") : shape === "back" && bare,
      ...button,
    },
    shape === "card" && html("span", { class: "emblem" }, icon(emblem)),
    title && html("b", {}, title),
    subtitle && html("small", {}, subtitle.replaceAll("\u00a0", " ")),
    shape === "card" && help && !dice.length && html("span", { class: "rule" }, help),
    dice.length > 0 && html("span", { class: "dice" }, dice.map(drawDie)),
    badge && html("span", { class: "badge" }, badge),
  );
}

function drawRow(row, before, columns, small, touch) {
  const classes = ["row", `ground-${row.ground}`, row.aligned && "aligned", small && "small", !row.label && "loose"];
  const isFresh = (piece) => Boolean(before) && !before.pieces.includes(piece);
  const draw = (piece, index) => drawPiece(piece, isFresh(piece), touch(piece, index), row.label);
  return html(
    "div",
    { class: classes.filter(Boolean).join(" "), style: `--columns:${columns}`, "data-seat": row.seat ?? false },
    html("div", { class: "label" }, html("b", {}, row.label), row.note && html("span", {}, row.note)),
    html("div", { class: "pieces" }, row.pieces.map(draw)),
  );
}

// What was not in the same row of `previous` is drawn as fresh. For a person in `seat`, `touch` makes buttons.
function drawScene({ title, rows }, previous, { seat = -1, touch } = {}) {
  const width = (row) => (row.aligned ? row.pieces.length : Math.min(row.pieces.length, MOST_IN_A_LINE));
  const faces = rows.flatMap((row) => row.pieces).filter(({ shape }) => shape === "card");
  const numerals = faces.length > 0 && faces.every((piece) => isNumeral(piece.title));
  const hasLoose = rows.some(({ label }) => !label);
  const hasMany = rows.filter((row) => row.seat === seat && !row.aside).length > MOST_OWN_ROWS;
  const isMinor = (row) => (seat < 0 ? rows.length > MOST_ROOMY_ROWS : (row.seat !== seat || hasMany) && !row.aligned);
  const isSmall = (row) => row.aside || (!numerals && (hasLoose || (isMinor(row) && row.ground === "plain")));
  const peers = (row) => rows.filter((other) => isSmall(other) === isSmall(row) && other.aligned === row.aligned);
  const columns = (row) => Math.max(...peers(row).map(width), FEWEST_COLUMNS);
  const before = (row) => previous?.rows.find(({ label }) => label === row.label);
  return html(
    "div",
    { class: numerals ? "scene numerals" : "scene worded" },
    html("h2", {}, title),
    rows.map((row, number) => drawRow(row, before(row), columns(row), isSmall(row), (piece, index) => touch?.(piece, `${number} ${index}`))),
  );
}
