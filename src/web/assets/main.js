// Draws the page from `state`, and connects its buttons and keys.
const CLOCK_TICK_MS = 100;
/** A longer text that is pasted into the field for a move is opened as a game. */
const MAX_MOVE_LENGTH = 8;

/** The game and the position that were drawn last. */
let drawnPosition = "";

const isAtLatest = () => state.cursor === state.mainLine.at(-1);

function renderControls() {
  const { isHeld, isOver, legal, archive, hint, players } = state;
  const hasEngine = players.some((/** @type {any} */ { isPerson }) => !isPerson);
  byId("first").disabled = byId("previous").disabled = byId("undo").disabled = state.cursor === 0;
  byId("next").disabled = !childrenOf(state.cursor).length;
  byId("last").disabled = isAtLatest();
  byId("hint").disabled = !legal.length;
  byId("analyse").setAttribute("aria-pressed", state.showsAnalysis);
  byId("start-review").disabled = state.mainLine.length < 2;
  byId("start-review").classList.toggle("primary", !state.review && state.mainLine.length > 1 && (isOver || Boolean(archive && !hasEngine)));
  byId("pause").textContent = isHeld ? (isAtLatest() ? "Resume" : "Play from here") : "Pause";
  byId("pause").hidden = isOver || (!isHeld && !hasEngine && !state.clock);
  byId("pass").hidden = !state.mayMove || legal[0]?.text !== "pass";
  byId("games").hidden = !(archive?.count > 1);
  byId("games").textContent = `Games (${archive?.count})`;
  const hinted = hint?.moves.slice(0, 3).map((/** @type {Valued} */ { text, words }) => `${text} gives ${words}`).join("; ");
  byId("advice").textContent = hint ? (hint.error ?? (hinted ? `Hint: ${hinted}.` : "Looking for a hint…")) : "";
}

function render() {
  const position = `${state.game} ${state.position}`;
  if (position !== drawnPosition) [drawnPosition, placed] = [position, null];
  const { title } = shownGame().entry;
  byId("title").textContent = state.game.match(/[whn]=/) ? state.game : title;
  document.title = `${title} · plyline`;
  document.querySelector("main").hidden = false;
  byId("setup").hidden = !draft;
  byId("side").hidden = byId("steps").hidden = byId("players").hidden = Boolean(draft);
  const waiting = isAtLatest() ? " The game is paused." : " Try moves for either side.";
  const status = state.status + (state.isHeld && !state.isOver ? waiting : "");
  if (byId("status").textContent !== status) byId("status").textContent = status;
  byId("evidence").hidden = !state.evidence;
  byId("evidence").querySelector("pre").textContent = state.evidence;
  if (draft) renderSetup();
  renderAnalysis();
  renderBoard();
  renderPlayers();
  renderControls();
  renderReview();
  renderMoves();
}

function undo() {
  if (placed !== null) return choose(placed);
  // Taking back a move here would cut the game short, and end its review.
  if (state.review || !isAtLatest()) return ACTIONS.previous();
  send("undo");
}

/** Asks first, if the game on the board was played here. */
const mayReplaceGame = () => !state.hasNewMoves || confirm("Replace the game on the board? Its moves are lost unless you have saved them.");

/** Opens what was dropped or pasted. @param {DataTransfer} data */
function openTransfer(data) {
  const [file, text] = [data.files[0], data.getData("text")];
  if ((file || text.trim()) && mayReplaceGame()) openFile(file ?? new Blob([text]));
}

/** What each button does, by its id. @type {Record<string, () => void>} */
const ACTIONS = {
  first: () => send("visit", { node: 0 }),
  previous: () => send("visit", () => ({ node: parentOf(state.cursor) })),
  next: () => send("visit", () => ({ node: childrenOf(state.cursor)[0] ?? state.cursor })),
  last: () => send("visit", () => ({ node: state.mainLine.at(-1) })),
  undo,
  hint: () => send("hint"),
  analyse: () => send("analysis", () => ({ on: !state.showsAnalysis })),
  "start-review": () => send("review"),
  pause: () => send(state.isHeld ? "resume" : "pause"),
  pass: () => makeMove("pass"),
  games: askForGame,
  new: () => endSetup(false).then(askForNewGame),
  open: () => showDialog("open"),
  save: offerDownloads,
  edit: beginSetup,
  clear: clearDraft,
  done: () => mayReplaceGame() && endSetup(true),
  cancel: () => endSetup(false),
  error: () => complain(""),
};

/** @param {Event} event */
const isInField = ({ target }) => /** @type {Element} */ (target).matches?.("input, textarea, select");

/** Presses the button whose `data-key` lists the key. @param {KeyboardEvent} event */
function pressShortcut(event) {
  const isTaken = event.defaultPrevented || event.ctrlKey || event.altKey || event.metaKey;
  if (isTaken || isInField(event) || document.querySelector("dialog[open]")) return;
  const buttons = [...document.querySelectorAll("button")];
  const button = buttons.find((it) => it.dataset.key?.split(" ").includes(event.key) && !it.closest("[hidden]"));
  if (!button) return;
  event.preventDefault();
  button.click();
}

for (const [id, act] of Object.entries(ACTIONS)) {
  const element = byId(id);
  element.onclick = () => state && act();
  if (element.dataset.key) element.title = `Key: ${element.dataset.key}`;
}
listenToBoard(byId("board"));
prepareDialogs();
onSubmit(byId("typing"), () => makeMove(byId("typed").value.trim()).then((done) => done && (byId("typed").value = "")));
addEventListener("keydown", pressShortcut);
addEventListener("dragover", (event) => event.preventDefault());
addEventListener("drop", (event) => {
  event.preventDefault();
  openTransfer(event.dataTransfer);
});
document.addEventListener("paste", (event) => {
  const isGameForMove = event.target === byId("typed") && event.clipboardData.getData("text").trim().length > MAX_MOVE_LENGTH;
  if (isInField(event) && !isGameForMove) return;
  event.preventDefault();
  openTransfer(event.clipboardData);
});
setInterval(renderClocks, CLOCK_TICK_MS);
follow();
