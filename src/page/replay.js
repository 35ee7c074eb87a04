// Selects one of the embedded games and steps through it. The URL records the whole selection:
// #engine=PLACE&opponent=PLACE&show=KIND&game=INDEX&ply=PLY.
const byId = (id) => document.getElementById(id);
const inputById = (id) => /** @type {HTMLInputElement} */ (byId(id));
const selectById = (id) => /** @type {HTMLSelectElement} */ (byId(id));
const { layout, engines, games } = JSON.parse(byId("games").textContent);
const [viewer, picker, slider] = [byId("viewer"), selectById("game"), inputById("ply")];
const FIELDS = ["fen", "move", "side", "cell", "score", "depth", "ms", "points", "reserve", "winning", "comment", "mark"];
const COLOURS = 8;
const filters = { engine: selectById("engine"), opponent: selectById("opponent"), show: selectById("show") };
let game, frames, ply;

// The side of the engine that the page is about: the one filtered for, or else the first listed.
const ownSide = (it) => it.engines.indexOf(filters.engine.value ? Number(filters.engine.value) : Math.min(...it.engines));
/** @type {Record<string, [label: string, matches: (game: any) => boolean]>} */
const KINDS = {
  all: ["All results", () => true],
  wins: ["Its wins", (it) => it.loser === 1 - ownSide(it)],
  draws: ["Draws", (it) => it.loser === null],
  losses: ["Its losses", (it) => it.loser === ownSide(it)],
  forfeits: ["Forfeits", (it) => it.forfeit],
};

function isWanted(it) {
  const plays = ({ value }) => !value || it.engines.includes(Number(value));
  return plays(filters.engine) && plays(filters.opponent) && KINDS[filters.show.value][1](it);
}

// An engine keeps its colour from game to game, and is dashed if its opponent has the same.
function colours() {
  const [x, o] = game.engines;
  return [[x, o], [o, x]].map(([own, other]) => `colour${own % COLOURS}${own > other && (own - other) % COLOURS === 0 ? " twin" : ""}`);
}

function scoreText({ cp, mate }) {
  if (mate !== undefined) return `${mate > 0 ? "wins" : "loses"} in ${Math.abs(mate)}`;
  return `${cp > 0 ? "+" : ""}${(cp / 100).toFixed(2)}`;
}

function describe() {
  const { move, side, score, depth, ms, points, comment } = frames[ply];
  const who = ply <= game.opening ? "the opening" : engines[game.engines[side]];
  const facts = [
    ply ? `Ply ${ply} of ${frames.length - 1}: ${move} by ${who}` : "The start",
    comment ?? (score && scoreText(score)),
    depth != null && `depth ${depth}`,
    ms != null && `${ms} ms`,
    points && `x ${points[0]}, o ${points[1]}`,
    ply === frames.length - 1 && game.forfeit && game.ending,
  ];
  return facts.filter(Boolean).join(" · ");
}

function showPly(wanted) {
  ply = Math.max(0, Math.min(wanted, frames.length - 1));
  slider.value = `${ply}`;
  byId("status").textContent = describe();
  [...byId("moves").children].forEach((it, at) => it.classList.toggle("current", at + 1 === ply));
  const moves = frames.slice(1, ply + 1).map(({ move }) => move);
  const words = ["position", game.fen ? `fen ${game.fen}` : "startpos", ...(ply ? ["moves"] : []), ...moves];
  inputById("position").value = words.join(" ");
  if (layout) {
    inputById("fen").value = frames[ply].fen;
    drawBoard(byId("board"), layout, frames[ply]);
  }
  drawScores(byId("scores"), frames, ply, ownSide(game), colours());
}

function showGame(wanted) {
  game = wanted;
  byId("shown").hidden = !game;
  if (!game) return;
  frames = game.frames.map((values) => Object.fromEntries(values.map((value, at) => [FIELDS[at], value])));
  picker.value = game.index;
  slider.max = `${frames.length - 1}`;
  const [players, moves] = ["players", "moves"].map(byId);
  players.replaceChildren();
  game.engines.forEach((place, side) =>
    draw(players, "span", { class: colours()[side] }, game.totals?.[side] ?? `${SIDES[side]}: ${engines[place]}`));
  byId("ending").textContent = game.title ? game.ending : `Result: ${game.ending}`;
  byId("graph").hidden = !frames.some(({ score }) => score);
  byId("caption").textContent = `Each side's score, move by move. Up is good for ${engines[game.engines[ownSide(game)]]}.`;
  moves.replaceChildren();
  frames.slice(1).forEach(({ move, mark }, at) => {
    draw(moves, "span", { class: at < game.opening ? "quiet" : "" }, move + (mark ?? "")).onclick = chosen(() => showPly(at + 1));
    moves.append(" ");
  });
  showPly(game.opening);
}

// Lists the games that pass the filters, and shows `preferred` if it is among them.
function listGames(preferred) {
  for (const option of filters.show.options) option.disabled = ["wins", "losses"].includes(option.value) && !filters.engine.value;
  if (filters.show.selectedOptions[0].disabled) filters.show.value = "all";
  const listed = games.filter(isWanted);
  picker.replaceChildren();
  for (const { index, engines: [x, o], ending, title } of listed) {
    draw(picker, "option", { value: index }, title ?? `Game ${index}: ${engines[x]} vs ${engines[o]}; ${ending}`);
  }
  if (!listed.length) draw(picker, "option", {}, "No game on this page is of that kind");
  showGame(listed.includes(preferred) ? preferred : listed[0]);
}

// Wraps an event handler so that the URL is updated after it runs.
function chosen(act) {
  return (event) => {
    act(event);
    const set = Object.entries(filters).filter(([, select]) => select.selectedIndex > 0);
    const address = set.map(([name, { value }]) => [name, value]).concat(game ? [["game", game.index], ["ply", ply]] : []);
    history.replaceState(null, "", `#${new URLSearchParams(address)}`);
  };
}

// Shows the selection that the URL names. Returns whether the URL names one.
function followAddress() {
  const address = new URLSearchParams(location.hash.slice(1));
  const isOurs = address.has("game") || Object.keys(filters).some((name) => address.has(name));
  if (!isOurs && frames) return false;
  for (const [name, select] of Object.entries(filters)) {
    select.value = address.get(name);
    if (select.selectedIndex < 0) select.selectedIndex = 0;
  }
  listGames(games.find(({ index }) => `${index}` === address.get("game")));
  const wanted = address.get("ply") === "end" ? Infinity : parseInt(address.get("ply"));
  if (game && !Number.isNaN(wanted)) showPly(wanted);
  return isOurs;
}

function goToAddress() {
  if (!followAddress()) return;
  viewer.focus({ preventScroll: true });
  viewer.scrollIntoView();
}

async function copy(button) {
  const field = inputById(button.dataset.copy);
  field.select();
  // A page that is served without TLS has no clipboard object.
  await (navigator.clipboard?.writeText(field.value) ?? Promise.reject()).catch(() => document.execCommand("copy"));
  button.textContent = "Copied";
  setTimeout(() => (button.textContent = "Copy"), 1500);
}

const isTournament = engines.length > 2;
if (isTournament) draw(filters.engine, "option", { value: "" }, "Any engine");
draw(filters.opponent, "option", { value: "" }, "Any opponent");
engines.forEach((name, value) => [filters.engine, filters.opponent].forEach((it) => draw(it, "option", { value }, name)));
for (const [value, [label]] of Object.entries(KINDS)) draw(filters.show, "option", { value }, label);
filters.opponent.hidden = !isTournament;
byId("filters").hidden = Boolean(games[0].title);
for (const select of Object.values(filters)) select.onchange = chosen(() => listGames(game));

/** @type {Record<string, [key: string, step: (event?: Event) => void]>} */
const steps = {
  first: ["Home", chosen(() => showPly(0))],
  previous: ["ArrowLeft", chosen(() => showPly(ply - 1))],
  next: ["ArrowRight", chosen(() => showPly(ply + 1))],
  last: ["End", chosen(() => showPly(Infinity))],
};
for (const [id, [, step]] of Object.entries(steps)) byId(id).onclick = step;
viewer.onkeydown = (event) => {
  const found = Object.values(steps).find(([key]) => key === event.key);
  const isPlain = !event.altKey && !event.ctrlKey && !event.metaKey && !event.shiftKey;
  if (found && game && isPlain && !(/** @type {Element} */ (event.target)).matches("input, select")) {
    event.preventDefault();
    found[1]();
  }
};
picker.onchange = chosen(() => showGame(games.find(({ index }) => `${index}` === picker.value)));
slider.oninput = chosen(() => showPly(slider.valueAsNumber));
byId("scores").onclick = chosen(({ clientX, clientY, currentTarget }) => {
  const { x } = new DOMPoint(clientX, clientY).matrixTransform(currentTarget.getScreenCTM().inverse());
  showPly(Math.round(((x - GRAPH.left) / GRAPH.width) * (frames.length - 1)));
});
for (const button of viewer.querySelectorAll("[data-copy]")) button.addEventListener("click", () => copy(button));
addEventListener("hashchange", goToAddress);
// A link to the current URL fires no hashchange event, but must still scroll to the replay.
addEventListener("click", ({ target }) => /** @type {Element} */ (target).closest("a")?.hash === location.hash && goToAddress());
goToAddress();
