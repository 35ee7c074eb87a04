// Draws a position of any game, with marks on it. The match report, the review and the live board all use it.

/**
 * @typedef {{look: string, columns: string[], rows: number[], sides: string[]}} Layout
 * @typedef {{cp?: number, mate?: number}} Score
 * @typedef {{fen: string, move?: string, side?: number, cell?: number, score?: Score, depth?: number, ms?: number,
 *   points?: number[], reserve?: [string | null, string], winning?: number[], forbidden?: number[]}} Frame
 * A place is a cell's number in reading order, or the digit of a piece in Quarto's tray.
 * @typedef {number | string} Place
 * @typedef {{place: Place, text: string, kind: string}} Label
 * @typedef {{legal?: Place[], labels?: Label[], cursor?: Place, better?: Place[], grade?: string, caption?: string,
 *   ghosts?: {cell: number, symbol: string, number?: number}[]}} Marks
 */
const FIELDS = ["fen", "move", "side", "cell", "score", "depth", "ms", "points", "reserve", "winning", "forbidden"];
const GRADE_MARKS = { inaccuracy: "?!", mistake: "?", blunder: "??" };
const QUARTO_PIECES = [..."0123456789abcdef"];
const TRAY = { top: 50.5, width: 5.3, height: 6.4, scale: 0.62, bottom: 63.8 };

/** @param {any[]} values @returns {Frame} */
const readFrame = (values) => /** @type {Frame} */ (Object.fromEntries(values.map((value, at) => [FIELDS[at], value])));

/** One character for each cell. In Quarto's fens a digit is a piece, and elsewhere a run of empty cells.
 * @param {Layout} layout @param {string} fen */
function cellsOf({ look }, fen) {
  const rows = fen.split(" ")[0];
  return (look === "quarto" ? rows : rows.replace(/\d+/g, (run) => ".".repeat(Number(run)))).replaceAll("/", "");
}

/** The centre of a place, and its width as a share of a cell's. @param {Layout} layout @param {Place} place */
function centreOf({ columns }, place) {
  if (typeof place === "number") return { x: 10 * (place % columns.length) + 5, y: 10 * Math.floor(place / columns.length) + 5, scale: 1 };
  const at = parseInt(place, 16);
  return { x: 20 + TRAY.width * ((at % 8) - 3.5), y: TRAY.top + TRAY.height * ((at >> 3) + 0.5), scale: TRAY.width / 10 };
}

/** @param {Element} layer @param {Layout} layout @param {Place} place @param {string} kind @returns {Element} */
function drawAt(layer, layout, place, kind) {
  const { x, y, scale } = centreOf(layout, place);
  return draw(layer, "g", { transform: `translate(${x} ${y}) scale(${scale})`, class: kind });
}

/** Draws all that stays the same throughout a game, and the layers for the rest.
 * @param {SVGSVGElement} board @param {Layout} layout */
function drawEmptyBoard(board, layout) {
  const { look, columns, rows } = layout;
  const size = { columns: columns.length, rows: rows.length };
  const [width, height] = [10 * size.columns, 10 * size.rows];
  const type = Math.max(width, height, 48) / 36;
  const margin = 1.7 * type;
  const frame = { x: -margin, y: -margin, width: width + 2 * margin, height: height + 2 * margin };
  board.setAttribute("viewBox", [frame.x, frame.y, frame.width, look === "quarto" ? TRAY.bottom + margin : frame.height].join(" "));
  board.setAttribute("class", `board ${look}`);
  delete board.dataset.cells;
  defineShades(board);
  draw(board, "rect", { ...frame, rx: 0.6 * type, class: "frame" });
  const [under, , over, , targets] = ["under", "pieces", "over", "marks", "targets"].map((name) => draw(board, "g", { class: name }));
  SURFACES[look](under, size, over);
  const labels = draw(over, "g", { class: "coordinates", "font-size": type });
  rows.forEach((it, at) => look !== "connect" && draw(labels, "text", { x: -margin / 2, y: 10 * at + 5 }, it));
  columns.forEach((it, at) => draw(labels, "text", { x: 10 * at + 5, y: look === "othello" ? -margin / 2 : height + margin / 2 }, it));
  centres(size).forEach(({ x, y }, cell) => draw(targets, "rect", { x: x - 5, y: y - 5, width: 10, height: 10, "data-cell": cell }));
  if (look !== "quarto") return;
  const top = height + margin + 0.8;
  draw(under, "rect", { x: frame.x, y: top, width: frame.width, height: TRAY.bottom - top, rx: 0.6 * type, class: "tray" });
  for (const piece of QUARTO_PIECES) {
    const { x, y } = centreOf(layout, piece);
    draw(targets, "rect", { x: x - TRAY.width / 2, y: y - TRAY.height / 2, width: TRAY.width, height: TRAY.height, "data-piece": piece });
  }
}

/** Draws Quarto's piece in hand and its unused pieces. @param {Element} layer @param {Layout} layout @param {Frame} frame */
function drawTray(layer, layout, { reserve: [inHand, unused] }) {
  if (inHand) {
    drawPiece(layer, "quarto", inHand, { x: 1.6, y: 46.9 }, 0.72);
    const attributes = quartoBits(inHand).map((bit, at) => QUARTO_ATTRIBUTES[at][bit]).join(", ");
    draw(layer, "text", { x: 5, y: 47, class: "caption" }, `To place: ${attributes} (${inHand})`);
  }
  for (const piece of unused) {
    const { x, y } = centreOf(layout, piece);
    drawPiece(layer, "quarto", piece, { x, y }, TRAY.scale);
    draw(layer, "text", { x: x + 2.1, y: y + 2.3, class: "digit" }, piece);
  }
}

/** Draws the pieces. If the position follows from the one `before` by a move, that is animated.
 * @param {Element} layer @param {Layout} layout @param {Frame} frame @param {string} cells @param {string} before */
function drawPieces(layer, layout, frame, cells, before) {
  const filled = [...cells].filter((symbol, cell) => symbol !== "." && before[cell] === ".").length;
  const follows = filled === 1 && before[frame.cell] === ".";
  [...cells].forEach((symbol, cell) => {
    if (symbol === ".") return;
    const centre = centreOf(layout, cell);
    const piece = drawPiece(layer, layout.look, symbol, centre);
    if (layout.look === "quarto") draw(piece, "text", { x: 3.2, y: 1.2, class: "digit" }, symbol);
    if (!follows || before[cell] === symbol) return;
    piece.setAttribute("class", cell === frame.cell ? "arrives" : "turns");
    piece.style.setProperty("--fall", `${5 - centre.y}px`);
  });
  if (frame.reserve) drawTray(layer, layout, frame);
}

/** @param {Element} layer @param {Layout} layout @param {Frame} frame @param {Marks} marks */
function drawMarks(layer, layout, frame, { legal = [], labels = [], ghosts = [], better = [], cursor, grade, caption }) {
  const at = (/** @type {Place} */ place, /** @type {string} */ kind) => drawAt(layer, layout, place, kind);
  const square = { x: -4.7, y: -4.7, width: 9.4, height: 9.4, rx: 1 };
  for (const cell of frame.winning ?? []) draw(at(cell, "winning"), "circle", { r: 4.3 });
  for (const cell of frame.forbidden ?? []) draw(at(cell, "forbidden"), "path", { d: "M-2.2-2.2L2.2 2.2M2.2-2.2L-2.2 2.2" });
  if (frame.cell != null) {
    const isFramed = ["quarto", "isolation", "noughts"].includes(layout.look);
    draw(at(frame.cell, "last"), isFramed ? "rect" : "circle", isFramed ? square : { r: 1.1 });
  }
  for (const place of legal) draw(at(place, "legal"), "circle", { r: 1.2 });
  for (const { cell, symbol, number } of ghosts) {
    const ghost = at(cell, number ? `ghost numbered ${symbol}` : "ghost");
    drawPiece(ghost, layout.look, symbol, { x: 0, y: 0 });
    if (number) draw(ghost, "text", {}, number);
  }
  for (const { place, text, kind } of labels) {
    const label = at(place, `label ${kind}${typeof place === "string" ? " low" : ""}`);
    const body = draw(label, "g");
    draw(body, "rect", { x: -3.9, y: -3.9, width: 7.8, height: 7.8, rx: kind.includes("proven") ? 1 : 3.9 });
    draw(body, "text", { "font-size": Math.min(3.4, 9.6 / text.length) }, text);
  }
  for (const place of better) draw(at(place, "better"), "circle", { r: 4.3 });
  if (grade && frame.cell != null) {
    const badge = draw(at(frame.cell, `badge ${grade}`), "g");
    draw(badge, "circle", { r: 2.2 });
    draw(badge, "text", {}, GRADE_MARKS[grade]);
  }
  if (cursor != null) draw(at(cursor, "cursor"), "rect", square);
  if (caption) draw(layer, "text", { x: 0, y: 47, class: "caption" }, caption);
}

/** @param {SVGSVGElement} board @param {Layout} layout @param {Frame} frame @param {Marks} marks */
function drawBoard(board, layout, frame, marks = {}) {
  refill(board, layout, () => drawEmptyBoard(board, layout));
  const [pieces, marked] = [".pieces", ".marks"].map((layer) => board.querySelector(layer));
  const cells = cellsOf(layout, frame.fen);
  refill(pieces, [cells, frame.reserve], () => drawPieces(pieces, layout, frame, cells, board.dataset.cells ?? ""));
  refill(marked, [frame, marks], () => drawMarks(marked, layout, frame, marks));
  board.dataset.cells = cells;
}
