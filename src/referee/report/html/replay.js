// Steps through the embedded games. Text reaches the page through textContent alone.
const byId = (id) => document.getElementById(id);
const { columns, rows, games } = JSON.parse(byId("games").textContent);
const [board, scores, picker, slider] = ["board", "scores", "game", "ply"].map(byId);
const RESULTS = { p1win: "1-0", p2win: "0-1", draw: "½-½" };
const SIDES = ["x", "o"];
const GRAPH = { left: 56, width: 414, middle: 75, reach: 64 };
let game, ply;

function draw(parent, tag, attributes, text = "") {
  const element = document.createElementNS(parent.namespaceURI, tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  element.textContent = text;
  return parent.appendChild(element);
}

// A hex digit is a Quarto piece, whose bits are tall, square, dark and hollow.
function drawPiece(symbol, x, y, size) {
  const piece = draw(board, "g", { transform: `translate(${x} ${y}) scale(${size})` });
  if (SIDES.includes(symbol)) {
    draw(piece, "circle", { r: 4, class: symbol === "x" ? "dark" : "light" });
    draw(piece, "text", { y: 0.9, class: "symbol" }, symbol);
  } else if (symbol === "*") {
    draw(piece, "rect", { x: -4.6, y: -4.6, width: 9.2, height: 9.2, class: "visited" });
  } else if (symbol !== ".") {
    const [tall, square, dark, hollow] = [1, 2, 4, 8].map((bit) => parseInt(symbol, 16) & bit);
    const r = tall ? 3.5 : 2.2;
    const shape = { x: -r, y: -r, width: 2 * r, height: 2 * r, rx: square ? 0 : r };
    draw(piece, "rect", { ...shape, class: dark ? "dark" : "light" });
    if (hollow) draw(piece, "circle", { r: r / 2.4, class: "hole" });
    draw(piece, "text", { x: 4.3, y: 4.6, class: "digit" }, symbol);
  }
}

function drawReserve([inHand, unused], top) {
  draw(board, "text", { x: 5, y: top + 1, class: "label" }, "in hand");
  drawPiece(inHand ?? ".", 5, top + 6.5, 0.8);
  [...unused].forEach((it, at) => drawPiece(it, 13 + (at % 8) * 3.6, top + 3.5 + (at >> 3) * 4.5, 0.4));
}

function drawBoard() {
  const frame = game.frames[ply];
  const cells = Array(columns.length * rows.length).fill(".");
  for (const { changes } of game.frames.slice(0, ply + 1)) {
    for (const [cell, symbol] of changes) cells[cell] = symbol;
  }
  const [width, height] = [10 * columns.length, 10 * rows.length];
  const type = Math.max(width, height, 50) / 30;
  const below = 1.6 * type + (frame.reserve ? 13 : 0);
  board.replaceChildren();
  board.setAttribute("viewBox", `${-2 * type} -1 ${width + 2 * type + 1} ${height + below + 1}`);
  board.style.fontSize = `${type}px`;
  board.dataset.cells = cells.join("");
  rows.forEach((it, at) => draw(board, "text", { x: -type, y: 10 * at + 5 + type / 3, class: "label" }, it));
  columns.forEach((it, at) => draw(board, "text", { x: 10 * at + 5, y: height + 1.2 * type, class: "label" }, it));
  cells.forEach((symbol, cell) => {
    const [x, y] = [10 * (cell % columns.length), 10 * Math.floor(cell / columns.length)];
    const state = frame.winning?.includes(cell) ? "winning" : frame.cell === cell ? "last" : "";
    draw(board, "rect", { x, y, width: 10, height: 10, class: `cell ${state}` });
    drawPiece(symbol, x + 5, y + 5, 1);
  });
  if (frame.reserve) drawReserve(frame.reserve, height + 1.6 * type + 2);
}

function scoreText({ cp, mate }) {
  if (mate !== undefined) return `${mate > 0 ? "wins" : "loses"} in ${Math.abs(mate)}`;
  return `${cp > 0 ? "+" : ""}${(cp / 100).toFixed(2)}`;
}

// Both engines' scores as x sees them. A forced end lies on the edge.
function drawScores() {
  const largest = Math.max(100, ...game.frames.map(({ score }) => Math.abs(score?.cp ?? 0)));
  const x = (at) => GRAPH.left + (GRAPH.width * at) / Math.max(game.frames.length - 1, 1);
  const y = (share) => GRAPH.middle - GRAPH.reach * share;
  const share = ({ cp, mate }) => (mate === undefined ? (0.8 * cp) / largest : mate > 0 ? 1 : -1);
  const units = Number((largest / 100).toPrecision(3));
  const levels = [[1, "x wins"], [0.8, `+${units}`], [0, "0"], [-0.8, `-${units}`], [-1, "o wins"]];
  scores.replaceChildren();
  for (const [level, label] of levels) {
    const ends = { x1: GRAPH.left, x2: GRAPH.left + GRAPH.width, y1: y(level), y2: y(level) };
    draw(scores, "line", { ...ends, class: level ? "grid" : "grid zero" });
    draw(scores, "text", { x: GRAPH.left - 6, y: y(level) + 4, class: "end" }, label);
  }
  draw(scores, "line", { x1: x(ply), x2: x(ply), y1: y(1), y2: y(-1), class: "grid zero" });
  for (const side of [0, 1]) {
    const points = game.frames.flatMap((frame, at) =>
      frame.side === side && frame.score ? [[x(at), y(share(frame.score) * (side ? -1 : 1))]] : []);
    draw(scores, "polyline", { points: points.join(" "), class: `series colour${side}` });
    for (const [cx, cy] of points) draw(scores, "circle", { cx, cy, r: 2, class: `dot colour${side}` });
  }
}

function describe() {
  if (game.error) return `This game cannot be replayed: ${game.error}`;
  const { move, side, score, depth, ms, points, comment } = game.frames[ply];
  const last = game.frames.length - 1;
  const who = ply <= game.opening ? "the opening" : game.names[side];
  const facts = [
    ply ? `Ply ${ply} of ${last}: ${move} by ${who}` : "The start",
    comment ?? (score && scoreText(score)),
    depth != null && `depth ${depth}`,
    ms != null && `${ms} ms`,
    points && `x ${points[0]}, o ${points[1]}`,
    ply === last && (game.ending ?? `${RESULTS[game.result]} (${game.reason})`),
  ];
  return facts.filter(Boolean).join(" · ");
}

function showPly(wanted) {
  ply = Math.max(0, Math.min(wanted, game.frames.length - 1));
  slider.value = ply;
  byId("status").textContent = describe();
  [...byId("moves").children].forEach((it, at) => it.classList.toggle("current", at + 1 === ply));
  drawBoard();
  drawScores();
}

function showGame(place) {
  game = games[place];
  picker.selectedIndex = place;
  slider.max = game.frames.length - 1;
  const [players, moves] = ["players", "moves"].map(byId);
  players.replaceChildren();
  game.names.forEach((name, side) => draw(players, "span", { class: `colour${side}` }, game.totals?.[side] ?? `${SIDES[side]}: ${name}`));
  moves.replaceChildren();
  game.frames.slice(1).forEach(({ move, mark = "" }, at) => {
    draw(moves, "span", { class: at < game.opening ? "quiet" : "" }, move + mark).onclick = () => showPly(at + 1);
  });
  showPly(game.opening);
}

for (const { index, names, result, reason, title } of games) {
  const how = reason === "rules" ? "" : ` (${reason})`;
  draw(picker, "option", {}, title ?? `Game ${index}: ${names.join(" – ")} ${RESULTS[result]}${how}`);
}
const steps = {
  first: ["Home", () => showPly(0)],
  previous: ["ArrowLeft", () => showPly(ply - 1)],
  next: ["ArrowRight", () => showPly(ply + 1)],
  last: ["End", () => showPly(Infinity)],
};
for (const [id, [, step]] of Object.entries(steps)) byId(id).onclick = step;
document.onkeydown = (event) => {
  const found = Object.values(steps).find(([key]) => key === event.key);
  if (found && !event.altKey && !event.ctrlKey && !event.metaKey) {
    event.preventDefault();
    found[1]();
  }
};
picker.onchange = () => showGame(picker.selectedIndex);
slider.oninput = () => showPly(slider.valueAsNumber);
scores.onclick = (event) => {
  const { x } = new DOMPoint(event.clientX, event.clientY).matrixTransform(scores.getScreenCTM().inverse());
  showPly(Math.round(((x - GRAPH.left) / GRAPH.width) * (game.frames.length - 1)));
};
showGame(0);
// The links beside the faults come later in the page.
document.onclick = ({ target }) => {
  const place = games.findIndex(({ index }) => `${index}` === target.dataset?.game);
  if (place >= 0) {
    showGame(place);
    showPly(Infinity);
  }
};
