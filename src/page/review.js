// Shows a review: where the game turned, its graph, the verdict on one move, and each player's errors.

/**
 * @typedef {{move: string, side: number, grade: string | null, loss: number, comment: string, better: string[],
 *   betterCell: number | null}} Judged
 * While a review is in progress, `plies` is the length of the game, and exceeds that of `moves`.
 * @typedef {{shares: number[], moves: Judged[], players: string[], totals: string[], turning: number | null,
 *   verdict: string, plies?: number}} Review
 * `showLine` shows the first `count` moves of the line that is better than move number `ply`.
 * @typedef {{goTo: (ply: number) => void, showLine: (ply: number, count: number) => void}} ReviewActions
 */
const CHART = { left: 44, width: 350, top: 7, height: 96 };
/** The expected result of a lead of eight discs, on the scale of `review/judgement.rs`. */
const EIGHT_DISCS = 1 / (1 + Math.exp(-8 / 6));

/** @param {Element} graph @param {Layout} layout @param {Review} review @param {number} ply */
function drawReviewGraph(graph, { look, sides }, { shares, moves, plies = moves.length, turning }, ply) {
  const x = (/** @type {number} */ at) => CHART.left + (CHART.width * at) / plies;
  const y = (/** @type {number} */ share) => CHART.top + CHART.height * (1 - share);
  const points = shares.map((share, at) => `${x(at)},${y(share)}`).join(" ");
  draw(graph, "rect", { x: CHART.left, y: CHART.top, width: CHART.width, height: CHART.height, class: "field" });
  if (shares.length) {
    for (const [edge, side] of [[0, "x"], [1, "o"]]) {
      draw(graph, "polygon", { points: `${x(0)},${y(Number(edge))} ${points} ${x(shares.length - 1)},${y(Number(edge))}`, class: `area ${side}` });
    }
  }
  /** @type {[number, string][]} */
  const levels = look === "othello"
    ? [[EIGHT_DISCS, "+8"], [0.5, "0"], [1 - EIGHT_DISCS, "−8"]]
    : [[1, "100%"], [0.5, "50%"], [0, "0%"]];
  for (const [share, label] of levels) {
    draw(graph, "line", { x1: x(0), x2: x(plies), y1: y(share), y2: y(share), class: "rule" });
    draw(graph, "text", { x: CHART.left - 6, y: y(share) + 4, class: "end" }, label);
  }
  draw(graph, "line", { x1: x(ply), x2: x(ply), y1: y(1), y2: y(0), class: "now" });
  moves.forEach(({ grade }, at) => {
    if (grade) draw(graph, "circle", { cx: x(at + 1), cy: y(shares[at + 1]), r: at + 1 === turning ? 6 : 3.5, class: `spot ${grade}` });
  });
  const caption = look === "othello" ? `${sides[0]}'s lead in discs` : `${sides[0]}'s winning chances, counting a draw as half`;
  draw(graph, "text", { x: CHART.left + CHART.width / 2, y: y(0) + 19 }, caption);
}

/** @param {Element} note @param {Judged} judged @param {number} ply @param {ReviewActions} actions */
function drawNote(note, { grade, comment, better }, ply, { goTo, showLine }) {
  note.setAttribute("class", `note ${grade ?? ""}`);
  draw(note, "p", {}, `Move ${ply}: ${comment}`);
  if (!grade) return;
  const line = draw(note, "p", { class: "line" }, "Better: ");
  better.forEach((move, at) => drawButton(line, move, () => showLine(ply, at + 1), { class: "move" }));
  drawButton(line, "Back to the game", () => goTo(ply), { class: "return" });
}

/** @param {Element} summary @param {Review} review @param {ReviewActions} actions */
function drawSummary(summary, { players, totals, moves }, { goTo }) {
  players.forEach((player, side) => {
    const total = draw(summary, "p");
    draw(total, "strong", {}, player);
    total.append(` ${totals[side]}.`);
    const errors = draw(summary, "p", { class: "line" });
    const own = moves.map((judged, at) => ({ ...judged, ply: at + 1 })).filter((it) => it.grade && it.side === side);
    const rank = (/** @type {Judged} */ { grade }) => Object.keys(GRADE_MARKS).indexOf(grade);
    const [worst] = [...own].sort((a, b) => rank(b) - rank(a) || b.loss - a.loss);
    for (const { move, grade, ply } of own) {
      const text = `${ply}. ${move}${GRADE_MARKS[grade]}${ply === worst.ply && own.length > 1 ? " (worst)" : ""}`;
      drawButton(errors, text, () => goTo(ply), { class: `move ${grade}` });
    }
  });
}

/**
 * Shows `review` in `root`, with the verdict on move number `ply`. The board is `depth` moves into that move's better line.
 * @param {Element} root @param {Layout} layout @param {Review} review @param {number} ply @param {number} depth
 * @param {ReviewActions} actions
 */
function showReview(root, layout, review, ply, depth, actions) {
  refill(root, layout, () => {
    draw(root, "p", { class: "verdict" });
    draw(root, "svg", { class: `chart ${layout.look}`, viewBox: "0 0 400 128", role: "img", "aria-label": "A graph of the game" });
    draw(root, "div", { class: "note", "aria-live": "polite" });
    draw(root, "div", { class: "summary" });
  });
  const [verdict, graph, note, summary] = root.children;
  const { moves, turning, plies = moves.length } = review;
  const headline = moves.length < plies ? `Reviewing move ${moves.length + 1} of ${plies}…` : review.verdict;
  refill(verdict, headline, () => {
    verdict.append(`${headline} `);
    if (moves.length === plies && turning) drawButton(verdict, "Show it", () => actions.goTo(turning));
  });
  refill(graph, [review, ply], () => drawReviewGraph(graph, layout, review, ply));
  /** @type {SVGElement} */ (graph).onclick = (event) =>
    actions.goTo(Math.max(0, Math.min(plies, Math.round(((clickedX(event) - CHART.left) / CHART.width) * plies))));
  refill(note, [moves[ply - 1], ply], () => moves[ply - 1] && drawNote(note, moves[ply - 1], ply, actions));
  note.querySelectorAll(".move").forEach((move, at) => move.classList.toggle("current", at + 1 === depth));
  note.querySelector(".return")?.toggleAttribute("hidden", !depth);
  refill(summary, review, () => drawSummary(summary, review, actions));
}

/** What the board shows of the verdict on the move that led to it. @param {Judged | undefined} judged @returns {Marks} */
const reviewMarks = (judged) => ({ grade: judged?.grade, better: judged?.betterCell == null ? [] : [judged.betterCell] });
