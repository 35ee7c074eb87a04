// Shows what is beside the board: the players with their clocks, the moves with their variations, and the review.

/** The nodes that follow `node`, the game's own move first. @param {number} node @returns {number[]} */
function childrenOf(node) {
  const children = state.nodes.flatMap((/** @type {any[] | null} */ it, /** @type {number} */ id) => (it?.[0] === node ? [id] : []));
  const own = children.filter((/** @type {number} */ id) => state.mainLine.includes(id));
  return [...new Set([...own, ...children])];
}

/** @param {number} node @returns {number} */
const parentOf = (node) => state.nodes[node]?.[0] ?? 0;

/** @param {number} ms */
function clockText(ms) {
  const seconds = Math.max(0, ms) / 1000;
  const tenths = state.clock && seconds < 20 ? `.${Math.floor(10 * seconds) % 10}` : "";
  return `${Math.floor(seconds / 60)}:${`${Math.floor(seconds % 60)}`.padStart(2, "0")}${tenths}`;
}

/** A clock shows the time left or, in a game without one, the time used. */
function renderClocks() {
  document.querySelectorAll(".clock").forEach((clock, side) => {
    const { ms, isThinking } = state.players[side];
    const running = isThinking && byId("stopped").hidden ? performance.now() - stateTime : 0;
    const text = clockText(state.clock ? ms - running : ms + running);
    if (clock.textContent !== text) clock.textContent = text;
  });
}

function renderPlayers() {
  const { players, layout, side, isOver } = state;
  const { points } = readFrame(state.frame);
  const showsOpinions = !players[0].isPerson && !players[1].isPerson;
  const shown = players.map((/** @type {any} */ { name, opinion }) => [name, showsOpinions && opinion]);
  refill(byId("players"), [shown, layout, side, isOver, points], () => SIDES.forEach((symbol, at) => {
    const card = draw(byId("players"), "div", { class: at === side && !isOver ? "player due" : "player" });
    const icon = draw(card, "svg", { viewBox: "-5.5 -5.5 11 11", class: layout.look, role: "img", "aria-label": layout.sides[at] });
    if (layout.look === "quarto") draw(icon, "text", {}, at + 1);
    else drawPiece(icon, layout.look, symbol, { x: 0, y: 0 });
    draw(card, "span", { class: "name", title: players[at].name }, players[at].name);
    draw(card, "span", { class: "clock" });
    draw(card, "span", { class: "points" }, points?.[at] ?? "");
    if (showsOpinions) draw(card, "span", { class: "opinion" }, players[at].opinion || "–");
  }));
  renderClocks();
}

/** Lists the line that begins with `first`, which is move number `ply`. Each variation follows the move that it replaces.
 * @param {Element} list @param {number} first @param {number} ply */
function drawLine(list, first, ply) {
  for (let node = first; node !== undefined; node = childrenOf(node)[0], ply += 1) {
    const isOwn = state.mainLine[ply] === node;
    const grade = isOwn ? state.review?.moves[ply - 1]?.grade : null;
    const text = `${state.nodes[node][1]}${GRADE_MARKS[grade] ?? ""}`;
    const id = node;
    drawButton(list, text, () => send("visit", { node: id }), { class: `move ${grade ?? (isOwn ? "" : "variation")}`, "data-node": id, "data-ply": ply, tabindex: -1 });
    const [eldest, ...others] = childrenOf(parentOf(node));
    for (const other of eldest === node ? others : []) {
      draw(list, "span", { class: "variation" }, "(");
      drawLine(list, other, ply);
      draw(list, "span", { class: "variation" }, ")");
    }
  }
}

function renderMoves() {
  const list = byId("moves");
  refill(list, [state.nodes, state.mainLine, state.review?.moves.map((/** @type {Judged} */ it) => it.grade)], () =>
    drawLine(list, childrenOf(0)[0], 1));
  const current = list.querySelector(`[data-node="${state.cursor}"]`);
  if (current?.classList.contains("current")) return;
  list.querySelector(".current")?.classList.remove("current");
  current?.classList.add("current");
  requestAnimationFrame(() => (list.scrollTop = (current?.offsetTop ?? 0) - list.clientHeight / 2));
}

/** @type {ReviewActions} */
const reviewActions = {
  goTo: (ply) => send("visit", { node: state.mainLine[ply] }),
  showLine: (ply, shown) => send("line", { from: state.mainLine[ply - 1], moves: state.review.moves[ply - 1].better, shown }),
};

/** In a variation, the review stays on the move that the variation replaces. */
function renderReview() {
  byId("review").hidden = !state.review;
  if (!state.review) return;
  const variation = [];
  let fork = state.cursor;
  for (; !state.mainLine.includes(fork); fork = parentOf(fork)) variation.unshift(state.nodes[fork][1]);
  const ply = Math.min(state.mainLine.indexOf(fork) + (variation.length ? 1 : 0), state.review.plies);
  const isBetterLine = variation.every((move, at) => move === state.review.moves[ply - 1]?.better[at]);
  showReview(byId("review"), state.layout, state.review, ply, isBetterLine ? variation.length : -1, reviewActions);
}
