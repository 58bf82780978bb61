// Follows the server, and shows the table if there is a match, or else the lobby. #new asks for the lobby.

const RETRY_SECONDS = 1;
const following = { wake: () => {}, isStarting: false, isOutside: false };

function complain(words) {
  Object.assign(byId("trouble"), { hidden: !words, textContent: words && asSentence(words) });
  if (words) byId("trouble").scrollIntoView({ block: "nearest" });
}

function showPart() {
  const wantsLobby = !table.state || new URLSearchParams(location.hash.slice(1)).has("new");
  const part = following.isOutside ? "outside" : wantsLobby ? "lobby" : "sitting";
  byId("unfinished").hidden = !table.state || Boolean(table.state.result || table.state.failure);
  if (!byId(part).hidden) return;
  for (const each of document.querySelectorAll(".page")) each.hidden = each.id !== part;
  document.querySelector("footer").hidden = part === "sitting";
  scrollTo(0, 0);
  if (part === "sitting") bringIntoReach();
  if (part === "lobby") openLobby().catch(() => (byId("lobby").hidden = true));
}

async function start(wish) {
  if (following.isStarting) return;
  following.isStarting = true;
  const state = await call("api/play/start", wish).catch(() => ({ error: "the server did not answer; try again" }));
  following.isStarting = false;
  complain(state.error);
  if (state.error) return;
  history.replaceState(null, "", location.pathname);
  takeState(state);
  showPart();
  following.wake();
}

const pause = (seconds) => Promise.race([sleep(seconds), new Promise((done) => (following.wake = done))]);

async function follow() {
  for (;;) {
    try {
      const { sitting = "", revision = 0 } = table.state ?? {};
      const state = await call(`api/play?${new URLSearchParams({ sitting, revision })}`);
      byId("lost").hidden = true;
      following.isOutside = state.status === 401;
      // A match may have been started here while that answer was on its way.
      if (sitting !== (table.state?.sitting ?? "") && state.sitting !== table.state.sitting) continue;
      if (state.sitting) takeState(state);
      else if (table.state && !following.isOutside) complain("the server has restarted, so that match is over");
      if (!state.sitting) table.state = null;
      showPart();
      if (!state.sitting) await pause(5 * RETRY_SECONDS);
    } catch {
      byId("lost").hidden = false;
      await pause(RETRY_SECONDS);
    }
    // A browser has only a few connections for one server, which tabs in the background must not use up.
    while (document.hidden) await pause(60);
  }
}

document.documentElement.classList.add("running");
document.addEventListener("visibilitychange", () => following.wake());
addEventListener("hashchange", showPart);
follow();
