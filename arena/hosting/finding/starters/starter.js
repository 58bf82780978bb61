// A bot for arena. It plays every game, at random: make `choose` cleverer.
// Log with console.error, since stdout is only for replies.

let state = 0;

// Seeded at each `start`, so that matches repeat. Math.random would not.
function randomBelow(bound) {
  state = (Math.imul(state, 1664525) + 1013904223) >>> 0;
  return Math.floor((state / 2 ** 32) * bound);
}

// request.view is all that you may know. Return an index into request.legal.
function choose(request) {
  return randomBelow(request.legal.length);
}

import("node:readline").then(({ createInterface }) => {
  createInterface({ input: process.stdin }).on("line", (line) => {
    const message = JSON.parse(line);
    if (message.type === "hello") console.log(JSON.stringify({ type: "ready" }));
    if (message.type === "start") state = message.seed;
    if (message.type === "act") console.log(JSON.stringify({ id: message.id, choice: choose(message) }));
  });
});
