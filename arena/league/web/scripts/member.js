// Signing in and uploading.

const UPLOAD_SECONDS = 600;
let isSending = false;
let unanswered = null; // An upload that got no answer: its file's name, and the upload that was the latest before it.

const latestUpload = () => document.querySelector(".uploads li")?.id;

function answer(text, isBad = false) {
  Object.assign(byId("answer"), { hidden: !text, textContent: text && text[0].toUpperCase() + text.slice(1) });
  byId("answer").classList.toggle("warning", isBad);
}

function signOut() {
  for (const storage of ["sessionStorage", "localStorage"]) {
    if (remembered(storage, "token") === token) remember(storage, "token", null);
  }
  token = unanswered = null;
  byId("own").replaceChildren();
  for (const form of ["sign-in", "upload"]) byId(form).reset();
  [byId("sign-in").hidden, byId("upload").hidden] = [false, true];
  answer("");
}

function followSignOut() {
  if (token && signedInAfter !== lastSignOut()) signOut();
}

async function showOwnUploads() {
  await lookForNews();
  followSignOut();
  if (!token) return;
  const [askedWith, response] = [token, await ask("me/uploads", asMember())];
  const isRefused = response.status === 401;
  const content = await (isRefused ? response.json() : parsed(response));
  if (token !== askedWith) return;
  if (isRefused) {
    signOut();
    return answer(`${content.error}.`, true);
  }
  const wanted = content.body.firstElementChild;
  const shown = byId("own").firstElementChild;
  if (shown) update(shown, wanted);
  else byId("own").append(wanted);
  [byId("sign-in").hidden, byId("upload").hidden] = [true, false];
  if (unanswered && latestUpload() !== unanswered.after) {
    answer(`An upload has arrived, though no answer came for ${unanswered.name}. It is the first below.`);
    unanswered = null;
  }
  polling.pause = byId("own").querySelector(".checking") ? 1 : 8;
}

async function signIn(event) {
  event.preventDefault();
  token = byId("token").value.replace(/[^!-~]/g, "") || "none";
  signedInAfter = lastSignOut();
  const storage = byId("stay").checked ? "localStorage" : "sessionStorage";
  remember(storage, "token", token);
  remember(storage, "signed-in-after", signedInAfter);
  byId("token").value = "";
  answer("");
  await poll();
  byId(token ? "file" : "token").focus();
}

async function upload(event) {
  event.preventDefault();
  followSignOut();
  if (!token || isSending) return;
  const [file, most] = [byId("file").files[0], Number(byId("upload").dataset.most)];
  if (file.size > most) return answer(`${file.name} is larger than ${most / 2 ** 20} MiB, so it was not sent.`, true);
  const body = new FormData();
  body.append("file", file);
  answer(`Sending ${file.name}…`);
  const after = latestUpload();
  [isSending, unanswered] = [true, null];
  try {
    const signal = AbortSignal.timeout(1000 * UPLOAD_SECONDS);
    const response = await ask("api/submissions", asMember(), { method: "POST", body, signal });
    const refusal = { error: `a proxy in front of the league refused it (${response.status}); tell the organiser` };
    const { error } = await response.json().catch(() => (response.ok ? {} : refusal));
    answer(error ? `${error}.` : `The league has ${file.name}. The result of its check is below.`, Boolean(error));
  } catch {
    unanswered = { name: file.name, after };
    answer(`No answer came for ${file.name}. If it does not appear below, choose it and send it again.`, true);
  }
  isSending = false;
  byId("upload").reset(); // A browser refuses to send a file that has changed since it was chosen.
  await poll();
}

if (byId("sign-in")) {
  polling.look = showOwnUploads;
  byId("address").textContent = new URL(".", location).href;
  byId("sign-in").hidden = Boolean(token);
  byId("sign-in").addEventListener("submit", signIn);
  byId("upload").addEventListener("submit", upload);
  // If the answer is quick, the second click of a double click would ask for another file.
  byId("send").addEventListener("click", (event) => event.detail > 1 && event.preventDefault());
  addEventListener("storage", followSignOut);
  byId("sign-out").addEventListener("click", () => {
    remember("localStorage", "token", null);
    remember("localStorage", "signed-out", `${Date.now()} ${Math.random()}`);
    signOut();
    byId("token").focus();
  });
  poll();
}
