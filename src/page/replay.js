// Selects one of the embedded games and steps through it. The URL records the whole selection:
// #engine=PLACE&opponent=PLACE&show=KIND&game=INDEX&ply=PLY. A link to a pairing adds of=COUNT, the games that it has in all.
const inputById = (id) => /** @type {HTMLInputElement} */ (byId(id));
const selectById = (id) => /** @type {HTMLSelectElement} */ (byId(id));
const { layout, engines, games } = JSON.parse(byId("games").textContent);
const [viewer, picker, slider] = [byId("viewer"), selectById("game"), inputById("ply")];
const COLOURS = 8;
const filters = { engine: selectById("engine"), opponent: selectById("opponent"), show: selectById("show") };
let game, frames, ply;
// How many moves into the better line of move `ply` the board is, in a review.
let depthInLine = 0;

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
  const { move, side, score, depth, ms, points } = frames[ply];
  const who = ply <= game.opening ? "the opening" : engines[game.engines[side]];
  const facts = [
    ply ? `Ply ${ply} of ${frames.length - 1}: ${move} by ${who}` : "The start",
    score && scoreText(score),
    depth != null && `depth ${depth}`,
    ms != null && `${ms} ms`,
    points && `${layout.sides[0]} ${points[0]}, ${layout.sides[1]} ${points[1]}`,
    ply === frames.length - 1 && game.forfeit && game.ending,
  ];
  return facts.filter(Boolean).join(" · ");
}

function showPly(wanted, depth = 0) {
  depthInLine = depth;
  ply = Math.max(0, Math.min(wanted, frames.length - 1));
  slider.value = `${ply}`;
  byId("status").textContent = depth ? `The better line for move ${ply}` : describe();
  [...byId("moves").children].forEach((it, at) => it.classList.toggle("current", at + 1 === ply));
  const moves = frames.slice(1, ply + 1).map(({ move }) => move);
  if (depth) moves.splice(-1, 1, ...game.review.moves[ply - 1].better.slice(0, depth));
  const words = ["position", game.fen ? `fen ${game.fen}` : "startpos", ...(ply ? ["moves"] : []), ...moves];
  inputById("position").value = words.join(" ");
  if (layout) {
    const frame = depth ? readFrame(game.betterFrames[ply - 1][depth - 1]) : frames[ply];
    inputById("fen").value = frame.fen;
    drawBoard(byId("board"), layout, frame, depth ? {} : reviewMarks(game.review?.moves[ply - 1]));
  }
  if (game.review) showReview(byId("review"), layout, game.review, ply, depth, reviewActions);
  drawScores(byId("scores"), frames, ply, ownSide(game), colours());
}

/** @type {ReviewActions} */
const reviewActions = {
  goTo: (wanted) => chosen(() => showPly(wanted))(),
  showLine: showPly,
};

// Steps along the better line while one is shown, and otherwise along the game.
function step(plies) {
  if (depthInLine) showPly(ply, Math.min(depthInLine + plies, game.betterFrames[ply - 1].length));
  else showPly(ply + plies);
}

function showGame(wanted) {
  game = wanted;
  byId("shown").hidden = !game;
  if (!game) return;
  frames = game.frames.map(readFrame);
  picker.value = game.index;
  slider.max = `${frames.length - 1}`;
  const [players, moves] = ["players", "moves"].map(byId);
  players.replaceChildren();
  game.engines.forEach((place, side) =>
    draw(players, "span", { class: colours()[side] }, `${SIDES[side]}: ${engines[place]}`));
  players.hidden = Boolean(game.title);
  byId("review").hidden = !game.review;
  byId("ending").textContent = game.title ? game.ending : `Result: ${game.ending}`;
  byId("graph").hidden = !frames.some(({ score }) => score);
  byId("caption").textContent = `Each side's score, move by move. Up is good for ${engines[game.engines[ownSide(game)]]}.`;
  moves.replaceChildren();
  frames.slice(1).forEach(({ move }, at) => {
    const grade = game.review?.moves[at].grade;
    draw(moves, "span", { class: grade ?? (at < game.opening ? "quiet" : "") }, move + (GRADE_MARKS[grade] ?? "")).onclick = chosen(() => showPly(at + 1));
    moves.append(" ");
  });
  showPly(game.review?.turning ?? game.opening);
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
    byId("absent").hidden = true;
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
  const named = games.find(({ index }) => `${index}` === address.get("game"));
  listGames(named);
  const isMissing = address.has("game") && !named;
  if (isMissing) {
    showGame(undefined);
    picker.selectedIndex = -1;
  }
  const absent = byId("absent");
  absent.hidden = !isMissing && !(Number(address.get("of")) > picker.length);
  absent.textContent = isMissing
    ? `Game ${address.get("game")} is not on this page. Choose another from the list.`
    : `This page has ${picker.length} of this pairing's ${address.get("of")} games. A journal or a PGN file has them all.`;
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
  previous: ["ArrowLeft", chosen(() => step(-1))],
  next: ["ArrowRight", chosen(() => step(1))],
  last: ["End", chosen(() => showPly(Infinity))],
};
for (const [id, [, act]] of Object.entries(steps)) byId(id).onclick = act;
viewer.onkeydown = (event) => {
  const found = Object.values(steps).find(([key]) => key === event.key);
  const isPlain = !event.altKey && !event.ctrlKey && !event.metaKey && !event.shiftKey;
  if (found && game && isPlain && !(/** @type {Element} */ (event.target)).matches("input")) {
    event.preventDefault();
    found[1]();
  }
};
picker.onchange = chosen(() => showGame(games.find(({ index }) => `${index}` === picker.value)));
slider.oninput = chosen(() => showPly(slider.valueAsNumber));
byId("scores").onclick = chosen((event) => showPly(Math.round(((clickedX(event) - GRAPH.left) / GRAPH.width) * (frames.length - 1))));
for (const button of viewer.querySelectorAll("[data-copy]")) button.addEventListener("click", () => copy(button));
addEventListener("hashchange", goToAddress);
// A link to the current URL fires no hashchange event, but must still scroll to the replay.
addEventListener("click", ({ target }) => /** @type {Element} */ (target).closest("a")?.hash === location.hash && goToAddress());
goToAddress();
// A review's page holds little else, so its keys work at once.
if (games[0].title) viewer.focus({ preventScroll: true });
