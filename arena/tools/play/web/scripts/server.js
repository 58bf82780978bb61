// Asking the server. It holds the match, so any tab can show it at any time.

const ANSWER_SECONDS = 40;

const sleep = (seconds) => new Promise((done) => setTimeout(done, 1000 * seconds));
const asSentence = (text) => text[0].toUpperCase() + text.slice(1) + (/[.!?]$/.test(text) ? "" : ".");

// A refusal has `error`. No answer at all is thrown.
async function call(address, body) {
  const response = await fetch(address, {
    cache: "no-store",
    signal: AbortSignal.timeout(1000 * ANSWER_SECONDS),
    headers: {},
    ...(body && { method: "POST", body: JSON.stringify(body) }),
  });
  if (response.status >= 500) throw new Error(`the server answered ${response.status}`);
  return { ...(await response.json()), status: response.status };
}
