// The address says what is shown: #overview, #table=ID&pair=0-1, #replays, #match=ID&move=7&seat=1, #logs&open=2.
// In a reviewed replay, move=costliest is the costliest move of that seat, or of all.

const packedCharts = JSON.parse(byId("chart-data").textContent);
const drawnTables = new Map();

function showPage(page, tab = page.id) {
  const arriving = page.hidden;
  for (const other of document.querySelectorAll(".page")) other.hidden = other !== page;
  for (const link of document.querySelectorAll("nav a")) {
    link.setAttribute("aria-current", link.dataset.page === tab ? "page" : "false");
  }
  document.querySelector("nav [aria-current=page]").scrollIntoView({ block: "nearest", inline: "nearest" });
  if (arriving) scrollTo(0, 0);
}

function showTable(id, chart, pair) {
  const page = byId(`table=${id}`);
  const [arriving, height] = [page.hidden, scrollY];
  showPage(page);
  if (!drawnTables.has(id)) {
    drawnTables.set(id, pairsOf(chart));
    drawHeatMap(page.querySelector(".heat-map"), id, chart, drawnTables.get(id));
    drawHistory(page.querySelector(".history"), chart);
  }
  if (!arriving) scrollTo(0, height);
  showPair(page, chart, drawnTables.get(id), pair);
}

function showLog(number) {
  const log = byId(`log-${number}`);
  if (!log) return;
  log.open = true;
  log.scrollIntoView();
}

async function route() {
  closeReplay();
  leavePlace();
  const address = location.hash;
  const asked = new URLSearchParams(address.slice(1));
  const [table, match] = [asked.get("table"), asked.get("match")];
  const replay = match && findReplay(match.toLowerCase());
  if (replay) {
    const [frames, review] = await Promise.all([unpack(replay.frames), replay.review ? unpack(replay.review) : null]);
    if (location.hash !== address) return;
    showPage(byId("viewer"), "replays");
    document.activeElement.blur();
    openReplay(replay, frames, review, parseInt(asked.get("seat")), asked.get("move"));
  } else if (match) {
    showPage(byId("missing"), "replays");
  } else if (Object.hasOwn(packedCharts, table)) {
    const chart = await unpack(packedCharts[table]);
    if (location.hash !== address) return;
    showTable(table, chart, asked.get("pair"));
  } else {
    showPage(byId(["replays", "logs"].find((name) => asked.has(name))) ?? byId("overview"));
    showLog(asked.get("open"));
  }
  enterPlace();
  markWideTables();
}

document.documentElement.classList.add("running");
addEventListener("hashchange", route);
showPage(byId("overview"));
route();
