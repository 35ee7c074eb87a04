// Sets up a position by clicking. The page only writes its fen: the program says whether it can be played.

/**
 * The position being set up. `tool` is what a click puts on a cell; in Quarto it is also the piece in hand.
 * @type {{cells: string[], tool: string} | null}
 */
let draft = null;
/** Whether the game was paused only for the set-up. */
let resumesAfterSetup = false;

function draftFen() {
  const { look, columns } = state.layout;
  const rows = draft.cells.join("").match(new RegExp(`.{${columns.length}}`, "g")).join("/");
  const mover = SIDES[byId("mover").selectedIndex];
  if (look === "quarto") return `${rows} ${draft.tool === "." ? "-" : draft.tool} ${mover}`;
  return `${rows.replace(/\.+/g, (run) => `${run.length}`)} ${mover}`;
}

/** @returns {Frame} */
function draftFrame() {
  if (state.layout.look !== "quarto") return { fen: draftFen() };
  const unused = QUARTO_PIECES.filter((piece) => piece !== draft.tool && !draft.cells.includes(piece));
  return { fen: draftFen(), reserve: [draft.tool === "." ? null : draft.tool, unused.join("")] };
}

/** Chooses the side to move, in the games where the number of pieces decides it. */
function inferMover() {
  const { look } = state.layout;
  const count = draft.cells.filter((symbol) => symbol !== ".").length;
  if (look === "quarto") byId("mover").selectedIndex = count || draft.tool !== "." ? (count + 1) % 2 : 0;
  else if (look !== "othello") byId("mover").selectedIndex = count % 2;
}

/** The cell that a click on `cell` changes in Connect-N: a stone itself, or else the lowest empty cell of the column.
 * @param {number} cell */
function landing(cell) {
  const below = cell + state.layout.columns.length;
  return draft.cells[cell] === "." && draft.cells[below] === "." ? landing(below) : cell;
}

/** @param {Place} place */
function editDraft(place) {
  const { look } = state.layout;
  const { cells, tool } = draft;
  if (typeof place === "string") {
    if (!cells.includes(place)) draft.tool = place;
  } else if (look === "quarto") {
    [cells[place], draft.tool] = [tool, cells[place]];
  } else {
    const cell = look === "connect" ? landing(place) : place;
    const knight = look === "isolation" && SIDES.includes(tool) ? cells.indexOf(tool) : -1;
    cells[cell] = cells[cell] === tool ? "." : tool;
    if (knight >= 0) cells[knight] = ".";
  }
  inferMover();
  render();
}

function beginSetup() {
  const { look, sides } = state.layout;
  const frame = readFrame(state.frame);
  draft = { cells: [...cellsOf(state.layout, frame.fen)], tool: look === "quarto" ? (frame.reserve[0] ?? ".") : "x" };
  byId("mover").replaceChildren(...sides.map((/** @type {string} */ side) => new Option(side)));
  byId("mover").selectedIndex = state.side;
  if (!state.isOver && !state.isHeld) {
    send("pause");
    resumesAfterSetup = true;
  }
  render();
}

/** @param {boolean} isAccepted */
async function endSetup(isAccepted) {
  if (isAccepted && !(await send("new", { game: state.game, position: draftFen(), engines: [false, false] }))) return;
  if (!isAccepted && resumesAfterSetup) send("resume");
  [draft, resumesAfterSetup] = [null, false];
  render();
}

function clearDraft() {
  draft.cells.fill(".");
  inferMover();
  render();
}

function renderSetup() {
  const { look, sides } = state.layout;
  const names = { x: sides[0], o: sides[1], ...(look === "isolation" && { "*": "Visited" }), ".": "Empty" };
  const tools = byId("tools");
  refill(tools, state.layout, () => {
    for (const [tool, name] of look === "quarto" ? [] : Object.entries(names)) {
      drawButton(tools, name, () => { draft.tool = tool; render(); }, { "data-tool": tool });
    }
  });
  for (const button of tools.children) button.setAttribute("aria-pressed", button.dataset.tool === draft.tool);
  byId("status").textContent = look === "quarto"
    ? "Click a piece, and then its cell. End by clicking the piece that is to be placed next."
    : "Choose what to put down, and click the cells. A second click empties a cell.";
}
