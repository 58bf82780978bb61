// Back, Forward and a reload return to where the reader was. The browser cannot: the parts were hidden by then.

history.scrollRestoration = "manual";
const places = remembered("sessionStorage", "places") ?? {};
let currentPlace = null;

const inShownPage = (selector) => [...document.querySelectorAll(`.page:not([hidden]) :is(${selector})`)];
const SCROLLERS = ".scroll, .matches";

function leavePlace() {
  if (!currentPlace) return;
  places[currentPlace] = {
    top: scrollY,
    scrolled: inShownPage(SCROLLERS).map(({ scrollLeft, scrollTop }) => [scrollLeft, scrollTop]),
    unfolded: inShownPage("details").map(({ open }) => open),
    focused: inShownPage("a").indexOf(document.activeElement),
    filter: byId("replay-filter").value,
  };
  currentPlace = null;
  remember("sessionStorage", "places", places);
}

function enterPlace() {
  if (!history.state?.place) history.replaceState({ place: `${Date.now()}-${Math.random()}` }, "");
  currentPlace = history.state.place;
  const place = places[currentPlace];
  if (!place) return;
  if (byId("replay-filter").value !== place.filter) {
    byId("replay-filter").value = place.filter;
    listReplays();
  }
  inShownPage("details").forEach((details, index) => (details.open = place.unfolded[index] ?? details.open));
  inShownPage("a")[place.focused]?.focus({ preventScroll: true });
  inShownPage(SCROLLERS).forEach((part, index) => part.scrollTo(...(place.scrolled[index] ?? [0, 0])));
  scrollTo(0, place.top);
}

addEventListener("pagehide", leavePlace);
addEventListener("pageshow", (event) => event.persisted && enterPlace());
