// Draws a position and a game's scores. All text is set through textContent, so it is never parsed as HTML.
const SIDES = ["x", "o"];
const GRAPH = { left: 62, width: 330, middle: 80, reach: 70 };
// The share of the graph's height used for estimated scores. Forced wins and losses are drawn beyond it.
const ESTIMATES = 0.75;

function draw(parent, tag, attributes = {}, text = "") {
  const element = document.createElementNS(parent.namespaceURI, tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  element.textContent = text;
  return parent.appendChild(element);
}

// A hex digit is a Quarto piece, whose bits are tall, square, dark and hollow.
function drawPiece(board, symbol, x, y, size) {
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
    draw(piece, "text", size === 1 ? { x: 4.15, y: 4.5, class: "digit" } : { y: 7.2, class: "digit below" }, symbol);
  }
}

const RESERVE_HEIGHT = 15;

function drawReserve(board, [inHand, unused], top) {
  for (const { x, width, label } of [{ x: 0, width: 8, label: "in hand" }, { x: 9, width: 31, label: "unused" }]) {
    draw(board, "text", { x: x + width / 2, y: top + 1.4 }, label);
    draw(board, "rect", { x, y: top + 2.2, width, height: 12, rx: 0.6, class: "cell" });
  }
  drawPiece(board, inHand ?? ".", 4, top + 7, 0.75);
  [...unused].forEach((it, at) => drawPiece(board, it, 11.3 + (at % 8) * 3.77, top + 4.5 + (at >> 3) * 5.6, 0.44));
}

function drawBoard(board, { columns, rows, runs }, frame) {
  const drawn = frame.fen.split(" ")[0];
  const cells = (runs ? drawn.replace(/\d+/g, (run) => ".".repeat(run)) : drawn).replaceAll("/", "");
  const [width, height] = [10 * columns.length, 10 * rows.length];
  const type = Math.max(width, height, 50) / 28;
  const below = 1.6 * type + (frame.reserve ? RESERVE_HEIGHT : 0);
  const corner = (cell) => ({ x: 10 * (cell % columns.length), y: 10 * Math.floor(cell / columns.length) });
  board.replaceChildren();
  board.setAttribute("viewBox", `${-2 * type} -1 ${width + 2 * type + 1} ${height + below + 1}`);
  board.style.fontSize = `${type}px`;
  board.dataset.cells = cells;
  rows.forEach((it, at) => draw(board, "text", { x: -type, y: 10 * at + 5 + type / 3 }, it));
  columns.forEach((it, at) => draw(board, "text", { x: 10 * at + 5, y: height + 1.2 * type }, it));
  [...cells].forEach((symbol, cell) => {
    const { x, y } = corner(cell);
    draw(board, "rect", { x, y, width: 10, height: 10, class: frame.winning?.includes(cell) ? "cell winning" : "cell" });
    drawPiece(board, symbol, x + 5, y + 5, 1);
  });
  if (frame.cell != null) {
    const { x, y } = corner(frame.cell);
    draw(board, "rect", { x: x + 0.3, y: y + 0.3, width: 9.4, height: 9.4, class: "last" });
  }
  if (frame.reserve) drawReserve(board, frame.reserve, height + 1.6 * type);
}

// A round limit for the graph's axis that covers most estimates, so that one huge score cannot flatten the rest.
function boundOf(frames) {
  const sizes = frames.flatMap(({ score }) => (score?.cp ? [Math.abs(score.cp)] : [])).sort((a, b) => a - b);
  const wanted = Math.max(100, Math.min(sizes.at(-1) ?? 0, 4 * (sizes[(sizes.length - 1) >> 1] ?? 0)));
  const power = 10 ** Math.floor(Math.log10(wanted));
  return power * [1, 2, 5, 10].find((step) => step * power >= wanted);
}

// Plots both sides' scores from the point of view of the side `viewer`.
function drawScores(graph, frames, ply, viewer, colours) {
  const bound = boundOf(frames);
  const x = (at) => GRAPH.left + (GRAPH.width * at) / Math.max(frames.length - 1, 1);
  const y = (share) => GRAPH.middle - GRAPH.reach * share;
  const share = ({ cp, mate }) =>
    mate === undefined ? ESTIMATES * Math.max(-1, Math.min(1, cp / bound)) : mate > 0 ? 1 : -1;
  const units = bound < 1e6 ? bound / 100 : (bound / 100).toExponential(0);
  graph.replaceChildren();
  /** @type {[number, string][]} */
  const levels = [[1, "wins"], [ESTIMATES, `≥ ${units}`], [0, "0"], [-ESTIMATES, `≤ −${units}`], [-1, "loses"]];
  for (const [level, label] of levels) {
    const ends = { x1: GRAPH.left, x2: GRAPH.left + GRAPH.width, y1: y(level), y2: y(level) };
    draw(graph, "line", { ...ends, class: level ? "grid" : "grid zero" });
    draw(graph, "text", { x: GRAPH.left - 6, y: y(level) + 4, class: "end" }, label);
  }
  draw(graph, "line", { x1: x(ply), x2: x(ply), y1: y(1), y2: y(-1), class: "grid zero" });
  for (const side of [0, 1]) {
    const points = frames.flatMap((frame, at) =>
      frame.side === side && frame.score ? [[x(at), y(share(frame.score) * (side === viewer ? 1 : -1))]] : []);
    draw(graph, "polyline", { points: points.join(" "), class: `series ${colours[side]}` });
    for (const [cx, cy] of points) draw(graph, "circle", { cx, cy, r: 2, class: `dot ${colours[side]}` });
  }
}
