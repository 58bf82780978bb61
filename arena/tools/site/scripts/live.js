// Keeps a page up to date, and says so when the server is gone. The server says how often to ask.

const RETRY_SECONDS = 2;
const polling = { pause: 1, tag: null, timer: null, look: lookForNews };

const parsed = async (response) => new DOMParser().parseFromString(await response.text(), "text/html");

// Changes only what differs, so that the focus, the scroll position and open details stay.
function morph(old, wanted) {
  if (old.nodeName !== wanted.nodeName || old.id !== wanted.id) return old.replaceWith(wanted);
  if (old.nodeType !== Node.ELEMENT_NODE) {
    if (old.nodeValue !== wanted.nodeValue) old.nodeValue = wanted.nodeValue;
    return;
  }
  if (old.hasAttribute("data-held") && old.querySelector("li")) return offerNewer(old, wanted);
  for (const name of new Set([...old.getAttributeNames(), ...wanted.getAttributeNames()])) {
    const value = wanted.getAttribute(name);
    if (name === "open" || value === old.getAttribute(name)) continue;
    if (value === null) old.removeAttribute(name);
    else old.setAttribute(name, value);
  }
  const [olds, news] = [[...old.childNodes], [...wanted.childNodes]];
  news.forEach((node, index) => (olds[index] ? morph(olds[index], node) : old.append(node)));
  for (const node of olds.slice(news.length)) node.remove();
}

// A list of matches never moves by itself, or a click on Watch could open another match.
function offerNewer(list, wanted) {
  const button = list.querySelector(".newer");
  const matchesIn = (part) => part.querySelector("ul").innerHTML;
  button.classList.toggle("offered", matchesIn(list) !== matchesIn(wanted));
  button.onclick = () => {
    list.replaceWith(wanted);
    wanted.focus({ preventScroll: true });
  };
}

// The focus follows a link whose row has moved.
function update(old, wanted) {
  const focused = document.activeElement;
  const [address, part] = [focused.getAttribute("href"), focused.closest("table, ul")];
  morph(old, wanted);
  markWideTables();
  if (!address || (focused.isConnected && focused.getAttribute("href") === address)) return;
  const links = [...(part ?? old).querySelectorAll("a")];
  links.find((link) => link.getAttribute("href") === address)?.focus({ preventScroll: true });
}

async function lookForNews() {
  const live = document.querySelectorAll("[data-live]");
  const response = await ask(live.length ? location.href : "pulse", { "arena-poll": 1, "if-none-match": polling.tag ?? "" });
  polling.pause = Number(response.headers.get("arena-pause")) || polling.pause;
  if (response.status !== 200) return;
  const wanted = (await parsed(response)).querySelectorAll("[data-live]");
  live.forEach((part, index) => update(part, wanted[index]));
  polling.tag = response.headers.get("etag");
}

async function poll() {
  let pause = RETRY_SECONDS;
  try {
    if (!document.hidden) {
      await polling.look();
      byId("lost").hidden = true;
      pause = polling.pause;
    }
  } catch {
    byId("lost").hidden = false;
  }
  clearTimeout(polling.timer);
  polling.timer = setTimeout(poll, 1000 * pause * (0.8 + 0.4 * Math.random()));
}

document.documentElement.classList.add("running");
document.addEventListener("visibilitychange", poll);
polling.timer = setTimeout(poll, 1000);
