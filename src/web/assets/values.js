// Shows what the analysis finds: a value on each cell, and the best lines.

/**
 * @typedef {{text: string, cell: number | null}} LegalMove
 * @typedef {LegalMove & {score: Score, proof: "exact" | "lower" | "upper" | null, expected: number, words: string,
 *   line: string[] | null, lineCells: (number | null)[] | null}} Valued
 */

/** The best line that the pointer is on, which is drawn on the board. @type {Valued | null} */
let previewed = null;

/** A value in a few characters: discs, a percentage, or W, L or D for a known result. @param {Valued} valued */
function shortValue({ score: { cp, mate }, proof, expected }) {
  if (mate !== undefined) return `${mate > 0 ? "W" : "L"}${proof === "exact" ? "" : "≤"}${Math.abs(mate)}`;
  const bound = { lower: "≥", upper: "≤" }[proof] ?? "";
  if (state.layout.look !== "othello") return proof ? `${bound}D` : `${Math.max(1, Math.min(99, Math.round(100 * expected)))}%`;
  const discs = (Math.abs(cp) / 100).toFixed(proof || Math.abs(cp) >= 995 ? 0 : 1);
  return `${bound}${Number(discs) ? (cp > 0 ? "+" : "−") : ""}${discs}`;
}

/** The style of a value. @param {Valued} valued */
function valueKind({ proof, expected }) {
  return proof ? `proven ${expected > 0.5 ? "won" : expected < 0.5 ? "lost" : "drawn"}` : "estimate";
}

/** A label for each place that one of the valued moves goes to. @param {(move: LegalMove) => Place | null} placeOf */
function valueLabels(placeOf) {
  /** @type {Valued[]} */
  const moves = state.analysis?.moves ?? [];
  /** @type {Map<Place, Label>} */
  const labels = new Map();
  for (const valued of moves) {
    const place = placeOf(valued);
    if (place === null || labels.has(place)) continue;
    const isBest = JSON.stringify(valued.score) === JSON.stringify(moves[0].score);
    const kind = `${valueKind(valued)}${isBest ? " best" : ""}${state.book.includes(valued.text) ? " book" : ""}`;
    labels.set(place, { place, text: shortValue(valued), kind });
  }
  return [...labels.values()];
}

/** The numbered stones of the line under the pointer or, in five in a row, of a forced win. */
function lineGhosts() {
  const { look } = state.layout;
  const best = state.analysis?.moves[0];
  const shown = previewed ?? (look === "go" && best?.score.mate > 0 && best.line?.length > 1 ? best : null);
  if (!shown || look === "quarto") return [];
  return shown.lineCells.flatMap((cell, at) => (cell === null ? [] : [{ cell, symbol: SIDES[(state.side + at) % 2], number: at + 1 }]));
}

/** @param {Element} card */
function drawAnalysis(card) {
  const { analysis, book, layout, side, cursor } = state;
  if (!analysis?.moves.length) return void draw(card, "p", { class: "quiet" }, analysis?.error ?? (state.legal.length ? "Thinking…" : "The game is over."));
  /** @type {Valued[]} */
  const moves = analysis.moves;
  const isProven = moves.every(({ proof }) => proof === "exact");
  const heading = draw(card, "p");
  draw(heading, "strong", {}, `${layout.sides[side]} has ${moves[0].words}`);
  draw(heading, "span", { class: "quiet" }, isProven ? " · proven" : ` · depth ${analysis.depth}${analysis.isFinished ? "" : ", deepening"}`);
  for (const valued of moves.filter(({ line }) => line)) {
    const row = draw(card, "div", { class: "choice" });
    draw(row, "span", { class: `value ${valueKind(valued)}`, title: valued.words }, shortValue(valued));
    const line = draw(row, "div", { class: "line" });
    valued.line.forEach((move, at) =>
      drawButton(line, move, () => send("line", { from: cursor, moves: valued.line, shown: at + 1 }), { class: "move", tabindex: at ? -1 : 0 }));
    row.onpointerenter = row.onpointerleave = (/** @type {PointerEvent} */ { type, pointerType }) => {
      previewed = type === "pointerenter" && pointerType === "mouse" ? valued : null;
      renderBoard();
    };
  }
  if (book.length) draw(card, "p", {}, `Book moves, underlined on the board: ${book.join(", ")}`);
  const units = layout.look === "othello" ? "Values are final disc margins." : "W5 wins in 5 plies, L4 loses in 4, and D draws.";
  draw(card, "p", { class: "key" }, `A value on a square is proven, and any other is an estimate. ${units}`);
}

function renderAnalysis() {
  const card = byId("analysis");
  card.hidden = !state.showsAnalysis;
  refill(card, [state.analysis, state.book, state.position], () => {
    previewed = null;
    drawAnalysis(card);
  });
}
