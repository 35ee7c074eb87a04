// Turns clicks and keys on the board into moves, and draws the board with what is being chosen.

/** In Quarto, the cell that the piece in hand was put on, until a piece is given. @type {number | null} */
let placed = null;
/** The place that the mouse is on. @type {Place | null} */
let hovered = null;
/** The place that the arrow keys are on, while the board has the focus. @type {Place | null} */
let keyed = null;

/** @param {LegalMove} move */
const giftOf = ({ text }) => text.split(":")[1] ?? null;
const isGiving = () => state.layout.look === "quarto" && (placed !== null || state.legal[0]?.cell === null);

/** The place to click next in order to make `move`, if there is one. @param {LegalMove} move @returns {Place | null} */
function nextPlace(move) {
  if (!isGiving()) return move.cell;
  return move.cell === placed ? giftOf(move) : null;
}

/** The legal moves that a click on `place` leads towards. In Connect-N, any cell stands for its column.
 * @param {Place | null} place @returns {LegalMove[]} */
function movesAt(place) {
  if (!state.mayMove || place === null) return [];
  const width = state.layout.columns.length;
  if (state.layout.look === "connect") return state.legal.filter((/** @type {LegalMove} */ { cell }) => cell % width === Number(place) % width);
  return state.legal.filter((/** @type {LegalMove} */ move) => (typeof place === "number" ? move.cell : nextPlace(move)) === place);
}

/** @param {string} text */
const makeMove = (text) => send("move", { from: state.cursor, text });

/** @param {Place} place */
function choose(place) {
  if (draft) return editDraft(place);
  const [move] = movesAt(place);
  if (!move) {
    const isForbidden = readFrame(state.frame).forbidden?.includes(Number(place));
    return complain(isForbidden ? "Renju forbids Black a double three, a double four and an overline." : "");
  }
  if (typeof place === "string" || !giftOf(move)) return void makeMove(move.text);
  placed = placed === place ? null : place;
  if (keyed !== null && placed !== null) keyed = giftOf(move);
  renderBoard();
}

/** @returns {Marks} */
function choiceMarks() {
  const { look } = state.layout;
  const frame = readFrame(state.frame);
  const line = lineGhosts();
  const labels = line.length ? [] : valueLabels(nextPlace);
  const showsLegal = state.mayMove && !labels.length && ["othello", "isolation"].includes(look) && state.legal.length <= 40;
  const symbol = frame.reserve ? frame.reserve[0] : SIDES[state.side];
  const cell = isGiving() ? null : movesAt(keyed ?? hovered)[0]?.cell;
  const hinted = state.hint?.moves[0] ? nextPlace(state.hint.moves[0]) : null;
  const judged = reviewMarks(state.review?.moves[state.mainLine.indexOf(state.cursor) - 1]);
  return {
    labels,
    legal: showsLegal ? state.legal.map(nextPlace).filter((/** @type {Place | null} */ it) => it !== null) : [],
    ghosts: cell == null || line.length ? line : [{ cell, symbol }],
    grade: judged.grade,
    better: hinted === null ? judged.better : [hinted],
    cursor: keyed ?? (typeof hovered === "string" && movesAt(hovered).length ? hovered : null),
    caption: state.mayMove && isGiving() ? "Choose a piece for your opponent" : "",
  };
}

function renderBoard() {
  const board = byId("board");
  board.classList.toggle("ready", Boolean(draft) || movesAt(hovered).length > 0);
  if (draft) return drawBoard(board, state.layout, draftFrame(), { cursor: keyed });
  let frame = readFrame(state.frame);
  if (placed !== null) {
    const cells = [...cellsOf(state.layout, frame.fen)];
    cells[placed] = frame.reserve[0];
    frame = { fen: cells.join(""), cell: placed, reserve: [null, frame.reserve[1]] };
  }
  drawBoard(board, state.layout, frame, choiceMarks());
}

/** @param {Event} event @returns {Place | null} */
function placeUnder({ target }) {
  const { cell, piece } = /** @type {SVGElement} */ (target).dataset;
  return cell === undefined ? (piece ?? null) : Number(cell);
}

/** The rows of places that the arrow keys move among. @returns {Place[][]} */
function keyRows() {
  const { look, columns, rows } = state.layout;
  const cells = rows.map((/** @type {number} */ _, /** @type {number} */ row) => [...columns.keys()].map((column) => row * columns.length + column));
  return look === "quarto" ? [...cells, QUARTO_PIECES.slice(0, 8), QUARTO_PIECES.slice(8)] : cells;
}

/** @param {number} across @param {number} down */
function moveKeyed(across, down) {
  const rows = keyRows();
  const within = (/** @type {number} */ at, /** @type {any[]} */ list) => list[Math.max(0, Math.min(at, list.length - 1))];
  const from = rows.findIndex((row) => row.includes(keyed));
  const row = within(from < 0 ? state.layout.rows.length >> 1 : from + down, rows);
  keyed = within(from < 0 ? row.length >> 1 : rows[from].indexOf(keyed) + across, row);
  const { columns, rows: numbers } = state.layout;
  byId("spoken").textContent = typeof keyed === "string"
    ? `Piece ${keyed}`
    : `${columns[keyed % columns.length]} ${numbers[Math.floor(keyed / columns.length)]}`;
  renderBoard();
}

/** @param {SVGSVGElement} board */
function listenToBoard(board) {
  const arrows = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };
  board.onclick = (event) => placeUnder(event) !== null && choose(placeUnder(event));
  // A click takes the focus from any field, but not to the board: the arrow keys then step through the game.
  board.onmousedown = (event) => {
    event.preventDefault();
    /** @type {HTMLElement} */ (document.activeElement).blur();
  };
  board.onpointerover = board.onpointerleave = (event) => {
    hovered = event.pointerType === "mouse" ? placeUnder(event) : null;
    renderBoard();
  };
  board.onfocus = () => moveKeyed(0, 0);
  board.onblur = () => {
    keyed = null;
    renderBoard();
  };
  board.onkeydown = (event) => {
    if (event.key in arrows) moveKeyed(arrows[event.key][0], arrows[event.key][1]);
    else if (["Enter", " "].includes(event.key)) choose(keyed);
    else if (event.key === "Escape") placed = null;
    else return;
    event.preventDefault();
    renderBoard();
  };
}
