// Draws the scores that two engines reported during a game.
const GRAPH = { left: 62, width: 330, middle: 80, reach: 70 };
// The share of the graph's height used for estimated scores. Forced wins and losses are drawn beyond it.
const ESTIMATES = 0.75;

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
