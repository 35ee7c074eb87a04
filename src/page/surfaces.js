// Draws each game's empty board. The cells are 10 units wide, and the first begins at the origin.

/** @typedef {{columns: number, rows: number}} Size */

/** The lines between the cells or, with an `inset` of 5, through their centres. @param {Size} size */
function gridLines({ columns, rows }, inset = 0) {
  const places = (/** @type {number} */ count) => Array.from({ length: inset ? count : count + 1 }, (_, at) => 10 * at + inset);
  const down = places(columns).map((x) => `M${x} ${inset}V${10 * rows - inset}`);
  return [...down, ...places(rows).map((y) => `M${inset} ${y}H${10 * columns - inset}`)].join("");
}

/** @param {Size} size */
function centres({ columns, rows }) {
  return Array.from({ length: columns * rows }, (_, cell) => ({ x: 10 * (cell % columns) + 5, y: 10 * Math.floor(cell / columns) + 5 }));
}

/**
 * Each draws what lies `under` the pieces, and what lies `over` them.
 * @type {Record<string, (under: Element, size: Size, over: Element) => void>}
 */
const SURFACES = {
  othello(under, size) {
    draw(under, "rect", { width: 80, height: 80, fill: "url(#felt)" });
    draw(under, "path", { d: gridLines(size), class: "lines" });
    for (const cx of [20, 60]) for (const cy of [20, 60]) draw(under, "circle", { cx, cy, r: 0.7, class: "star" });
  },
  go(under, size) {
    const { columns, rows } = size;
    draw(under, "path", { d: gridLines(size, 5), class: "lines" });
    draw(under, "rect", { x: 5, y: 5, width: 10 * columns - 10, height: 10 * rows - 10, class: "lines edge" });
    if (Math.min(columns, rows) < 9) return;
    const edge = Math.min(columns, rows) < 12 ? 25 : 35;
    const stars = [edge, 10 * columns - edge].flatMap((x) => [[x, edge], [x, 10 * rows - edge]]);
    if (columns % 2 && rows % 2) stars.push([5 * columns, 5 * rows]);
    for (const [cx, cy] of stars) draw(under, "circle", { cx, cy, r: 1, class: "star" });
  },
  connect(under, size, over) {
    const [width, height] = [10 * size.columns, 10 * size.rows];
    draw(under, "rect", { x: 0.5, y: 0.5, width: width - 1, height: height - 1, class: "behind" });
    const holes = centres(size).map(({ x, y }) => `M${x - 4} ${y}a4 4 0 1 0 8 0a4 4 0 1 0-8 0Z`).join("");
    draw(over, "path", { d: `M0 0H${width}V${height}H0Z${holes}`, class: "plate" });
    draw(over, "path", { d: holes, class: "bevel" });
  },
  noughts(under, { columns, rows }) {
    for (let x = 10; x < 10 * columns; x += 10) draw(under, "path", { d: `M${x} 0.6V${10 * rows - 0.6}`, class: "lines" });
    for (let y = 10; y < 10 * rows; y += 10) draw(under, "path", { d: `M0.6 ${y}H${10 * columns - 0.6}`, class: "lines" });
  },
  isolation(under, size) {
    for (const { x, y } of centres(size)) {
      draw(under, "rect", { x: x - 5, y: y - 5, width: 10, height: 10, class: (x + y) % 20 ? "square" : "square pale" });
    }
  },
  quarto(under, size) {
    for (const { x, y } of centres(size)) draw(under, "circle", { cx: x, cy: y, r: 4.4, class: "socket" });
  },
};
