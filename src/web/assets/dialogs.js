// The dialogs that begin, open and save a game.

/** The games to choose from, each with its spec and the usual values of the sizes that can be changed.
 * @type {{title: string, spec: string, size?: Record<string, number>}[]} */
const GAMES = [
  { title: "Othello", spec: "othello" },
  { title: "Connect 4", spec: "connect", size: { w: 7, h: 6, n: 4 } },
  { title: "Gomoku", spec: "gomoku", size: { w: 15, h: 15 } },
  { title: "Gomoku, exactly five", spec: "gomoku:exact=true", size: { w: 15, h: 15 } },
  { title: "Renju", spec: "renju" },
  { title: "Quarto", spec: "quarto" },
  { title: "Quarto with squares", spec: "quarto:squares=true" },
  { title: "Knight's Isolation", spec: "isolation", size: { w: 11, h: 9 } },
  { title: "Tic-tac-toe", spec: "tictactoe", size: { w: 3, h: 3, n: 3 } },
  { title: "Tic-tac-toe, with no longer lines", spec: "tictactoe:exact=true", size: { w: 3, h: 3, n: 3 } },
];
const SIZE_KEYS = ["w", "h", "n"];
const DOWNLOADS = { pgn: "The game as PGN", sgf: "The game as SGF", ggf: "The game as GGF", html: "The review, as one web page" };
const [USUAL_LEVEL, FULL_LEVEL] = [4, 10];
const MAX_FILE_MIB = 32;

/** The entry of `GAMES` for the game on the board, and its sizes. */
function shownGame() {
  const [name, ...settings] = state.game.split(/[:,]/);
  const pairs = settings.map((/** @type {string} */ it) => it.split("="));
  const flags = settings.filter((/** @type {string} */ it) => it.endsWith("=true"));
  const entry = GAMES.find(({ spec }) => spec === [name, ...flags].join(":"));
  return { entry, size: { ...entry.size, ...Object.fromEntries(pairs) } };
}

/** @param {string} name @returns {any} */
const fieldsOf = (name) => byId(`${name}-dialog`).querySelector("form").elements;

/** @param {string} name */
function showDialog(name) {
  for (const dialog of document.querySelectorAll("dialog")) dialog.close();
  byId(`${name}-dialog`).showModal();
  complain("");
}

/** @param {Record<string, any>} values */
function showSizes(values = {}) {
  const fields = fieldsOf("new");
  const { size } = GAMES[fields.game.selectedIndex];
  for (const key of SIZE_KEYS) {
    fields[key].parentElement.hidden = !size?.[key];
    fields[key].value = size?.[key] ? (values[key] ?? size[key]) : "";
  }
}

function askForNewGame() {
  const [fields, { entry, size }] = [fieldsOf("new"), shownGame()];
  const engines = state.players.map((/** @type {any} */ { isPerson }) => Number(!isPerson)).join("");
  fields.game.value = entry.spec;
  if (engines !== "00") [fields.players.value, fields.level.value] = [engines, state.level ?? ""];
  fields.clock.value = state.clock ?? "";
  fields.here.checked = false;
  showSizes(size);
  showDialog("new");
}

/** @param {any} fields */
async function startNewGame(fields) {
  const [name, ...flags] = fields.game.value.split(":");
  const settings = [...SIZE_KEYS.filter((key) => fields[key].value).map((key) => `${key}=${fields[key].value}`), ...flags];
  const game = settings.length ? `${name}:${settings.join(",")}` : name;
  const started = await send("new", {
    game: fields.here.checked ? state.game : game,
    position: fields.here.checked ? state.position : "startpos",
    engines: [...fields.players.value].map((it) => it === "1"),
    level: fields.level.value || null,
    clock: fields.clock.value.trim() || null,
  });
  if (started) byId("new-dialog").close();
}

/** Opens a file or a text, as the game `chosen` if that is given. @param {Blob & {name?: string}} file */
async function openFile(file, chosen = "") {
  if (file.size > MAX_FILE_MIB << 20) return complain(`${file.name ?? "The text"} is larger than the limit of ${MAX_FILE_MIB} MiB.`);
  // A header holds only ASCII.
  const name = (file.name ?? "the text").replace(/[^ -~]/g, "_").slice(0, 100);
  const bytes = await file.arrayBuffer().catch(() => null);
  if (!bytes) return complain(`${name} cannot be read.`);
  const opened = await post("open", bytes, { "File-Name": name, "Shown-Game": state.game, ...(chosen && { "Chosen-Game": chosen }) });
  if (!opened) return;
  byId("open-dialog").close();
  resumesAfterSetup = false;
  await endSetup(false);
  if (opened.archive.count > 1 || opened.archive.damage) askForGame();
}

async function listGames() {
  const found = await send("list", () => ({ filter: byId("filter").value }));
  if (!found?.games) return;
  const { name, damage } = state.archive;
  byId("matches").textContent = [
    `Games in ${name}: ${found.matches}${found.games.length < found.matches ? `. These are the first ${found.games.length}` : ""}.`,
    damage ? `Left out as unreadable: ${damage[0]}. The first is ${damage[1]}` : "",
  ].join(" ");
  byId("list").replaceChildren();
  for (const [number, title] of found.games) {
    drawButton(byId("list"), title, () => send("pick", { number }).then(() => byId("games-dialog").close()));
  }
}

function askForGame() {
  byId("filter").value = "";
  byId("list").replaceChildren();
  showDialog("games");
  listGames();
}

function offerDownloads() {
  byId("downloads").replaceChildren();
  const extensions = byId("stopped").hidden ? state.extensions : [];
  for (const extension of extensions) draw(byId("downloads"), "a", { href: `download?${extension}`, download: "" }, DOWNLOADS[extension]);
  byId("position").value = state.position;
  byId("fen").value = readFrame(state.frame).fen;
  showDialog("save");
}

function prepareDialogs() {
  const [begin, open] = [fieldsOf("new"), fieldsOf("open")];
  for (const { title, spec } of GAMES) for (const { game } of [begin, open]) game.add(new Option(title, spec));
  for (let level = 1; level <= FULL_LEVEL; level += 1) {
    const remark = { 1: ", the weakest", [FULL_LEVEL]: ", full strength" }[level] ?? "";
    begin.level.add(new Option(`${level}${remark}`, `${level}`, false, level === USUAL_LEVEL));
  }
  begin.game.onchange = () => showSizes();
  open.file.onchange = () => openFile(open.file.files[0], open.game.value).then(() => (open.file.value = ""));
  onSubmit(begin.game.form, () => startNewGame(begin));
  onSubmit(open.game.form, () => openFile(new Blob([open.text.value]), open.game.value));
  byId("filter").oninput = listGames;
  for (const button of document.querySelectorAll("[data-close]")) button.addEventListener("click", () => button.closest("dialog").close());
}

/** @param {HTMLFormElement} form @param {() => void} act */
function onSubmit(form, act) {
  form.onsubmit = (event) => {
    event.preventDefault();
    act();
  };
}
