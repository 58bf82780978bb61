// Asking the server. A member's token stays in this browser, and is sent only as a header.

const ANSWER_SECONDS = 10;
const LONG_ANSWER_SECONDS = 40;

const tokenStorage = remembered("sessionStorage", "token") ? "sessionStorage" : "localStorage";
let [token, signedInAfter] = [remembered(tokenStorage, "token"), remembered(tokenStorage, "signed-in-after")];

// Every sign-out leaves a new mark, which ends what any tab began before it, even one that is closed just now.
const lastSignOut = () => remembered("localStorage", "signed-out");
const asMember = () => (token && signedInAfter === lastSignOut() ? { authorization: `Bearer ${token}` } : {});

const sleep = (seconds) => new Promise((done) => setTimeout(done, 1000 * seconds));
const asSentence = (text) => text[0].toUpperCase() + text.slice(1) + (/[.!?]$/.test(text) ? "" : ".");

// It throws if there is no answer.
async function ask(address, headers = {}, options = {}) {
  const signal = AbortSignal.timeout(1000 * ANSWER_SECONDS);
  const response = await fetch(address, { cache: "no-store", signal, headers, ...options });
  if (response.status >= 500) throw new Error(`the server answered ${response.status}`);
  return response;
}

// JSON both ways, as the member if one is signed in. A refusal has `error`.
async function call(address, body) {
  const signal = AbortSignal.timeout(1000 * LONG_ANSWER_SECONDS);
  const response = await ask(address, asMember(), { signal, ...(body && { method: "POST", body: JSON.stringify(body) }) });
  return { ...(await response.json()), status: response.status };
}
