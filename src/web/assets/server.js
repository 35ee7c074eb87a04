// Talks to the program, which holds the game. `state` is its latest answer, as `view.rs` describes it.
const RETRY_MS = 2000;

/** @type {any} */
let state;
/** When `state` arrived, by `performance.now()`. */
let stateTime = 0;

/** Shows a message in the open dialog, or else on the page. An empty one hides it. @param {string} message */
function complain(message) {
  const notice = document.querySelector("dialog[open] .notice") ?? byId("error");
  byId("error").hidden = true;
  notice.textContent = message;
  notice.hidden = !message;
}

/** Gives the program's answer, or null if it is not there. @param {string} path @param {RequestInit} [options] */
async function request(path, options) {
  let answer = null;
  try {
    const response = await fetch(path, options);
    if (response.ok) answer = await response.json();
    // Another run of the program on the same port has another secret.
    else if (![403, 503].includes(response.status)) answer = { error: await response.text() };
  } catch {
    // The notice below says so.
  }
  byId("stopped").hidden = Boolean(answer);
  if (!answer && state) [byId("last-game").textContent, byId("last-moves").textContent] = [`--game ${state.game}`, state.wholeGame];
  // Answers may overtake each other.
  if (answer?.version > (state?.version ?? -1)) {
    [state, stateTime] = [answer, performance.now()];
    render();
  }
  return answer;
}

/** Gives the answer, or null after telling the user why there is none.
 * @param {string} path @param {BodyInit} body @param {Record<string, string>} headers */
async function post(path, body, headers = {}) {
  const answer = await request(path, { method: "POST", body, headers });
  complain(answer?.error ?? "");
  return answer?.error ? null : answer;
}

/** @type {Promise<any>} */
let lastCommand = Promise.resolve();

/**
 * Sends a command of `command.rs`, after those before it are answered. Details that depend on the
 * state by then are given as a function.
 * @param {string} name @param {object | (() => object)} details
 */
function send(name, details = {}) {
  const body = () => JSON.stringify({ do: name, ...(typeof details === "function" ? details() : details) });
  return (lastCommand = lastCommand.then(() => post("command", body())));
}

/** Keeps `state` up to date. The program holds each request until something changes. */
async function follow() {
  for (;;) {
    const answer = await request(`state?${state?.version ?? ""}`);
    if (answer?.version === undefined) await new Promise((resolve) => setTimeout(resolve, RETRY_MS));
  }
}
