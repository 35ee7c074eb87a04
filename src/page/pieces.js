// Draws each game's pieces around the origin, for a cell that is 10 units wide.
const SIDES = ["x", "o"];
const KNIGHT =
  "M-2.7 2.6C-2.6 1.1-.7.7-.6-.7C-1.3-.1-1.8-.1-2.3.5C-2.9 1-3.8.3-3.5-.4C-2.4-1.9-2.1-2.8-1.3-3.2L-1-4.2L-.2-3.4" +
  "C2.4-3.2 3.2-.6 2.8 2.6ZM-3.2 2.8H3.3V3.9H-3.2Z";
const QUARTO_ATTRIBUTES = [["short", "tall"], ["round", "square"], ["light", "dark"], ["solid", "hollow"]];

/** The colours of each gradient, from where the light falls to the shadow. */
const SHADES = {
  "stone-x": ["#6b7078", "#23262b", "#08090b"],
  "stone-o": ["#ffffff", "#f1efe9", "#c4c2bb"],
  "disc-x": ["#3d4147", "#1b1d21", "#101114"],
  "disc-o": ["#ffffff", "#f5f4ef", "#dddbd3"],
  "chip-x": ["#ff6f61", "#e53935", "#bd2220"],
  "chip-o": ["#ffec80", "#fdd029", "#e5ab06"],
  "wood-dark": ["#96603a", "#6b3e20", "#42230f"],
  "wood-light": ["#fff0cd", "#ecce97", "#c39d5f"],
  felt: ["#2f9a63", "#238452", "#196b41"],
  kaya: ["#efcd8b", "#e5bc72", "#d6a558"],
};

/** @param {Element} board */
function defineShades(board) {
  const definitions = draw(board, "defs");
  for (const [id, colours] of Object.entries(SHADES)) {
    const gradient = draw(definitions, "radialGradient", { id, cx: 0.35, cy: 0.3, r: 0.8 });
    colours.forEach((colour, at) => draw(gradient, "stop", { offset: at / 2, "stop-color": colour }));
  }
}

/** A Quarto piece is a hex digit, whose bits are its attributes. @param {string} symbol */
const quartoBits = (symbol) => [0, 1, 2, 3].map((bit) => (parseInt(symbol, 16) >> bit) & 1);

/** @param {Element} piece @param {string} symbol */
function drawQuartoPiece(piece, symbol) {
  const [tall, square, dark, hollow] = quartoBits(symbol);
  const wood = dark ? "dark" : "light";
  const [top, foot] = tall ? [-3.3, 2.6] : [-0.4, 2.2];
  const outline = square
    ? `M-2.3 ${top}V${foot}L0 ${foot + 1.2}L2.3 ${foot}V${top}Z`
    : `M-2.1 ${top}V${foot}A2.1 1.1 0 0 0 2.1 ${foot}V${top}Z`;
  draw(piece, "ellipse", { cx: 0.4, cy: foot + 0.3, rx: 2.7, ry: 1.3, class: "shadow" });
  draw(piece, "path", { d: outline, fill: `url(#wood-${wood})`, class: "carved" });
  if (square) {
    draw(piece, "path", { d: `M0 ${top}V${foot + 1.2}L2.3 ${foot}V${top}Z`, class: "shadow" });
    draw(piece, "path", { d: `M-2.3 ${top}l2.3 1.2l2.3-1.2l-2.3-1.2Z`, class: `carved top ${wood}` });
  } else {
    draw(piece, "ellipse", { cy: top, rx: 2.1, ry: 1.1, class: `carved top ${wood}` });
  }
  if (hollow) draw(piece, "ellipse", { cy: top, rx: 1.1, ry: 0.58, class: "hole" });
}

/** @type {Record<string, (piece: Element, symbol: string) => void>} */
const PIECES = {
  othello(piece, symbol) {
    draw(piece, "circle", { cx: 0.2, cy: 0.55, r: 4.1, class: "shadow" });
    draw(piece, "circle", { cy: 0.3, r: 4.05, class: `rim ${symbol}` });
    draw(piece, "circle", { r: 4.05, fill: `url(#disc-${symbol})` });
  },
  go(piece, symbol) {
    draw(piece, "circle", { cx: 0.4, cy: 0.55, r: 4.6, class: "shadow" });
    draw(piece, "circle", { r: 4.65, fill: `url(#stone-${symbol})` });
  },
  connect(piece, symbol) {
    draw(piece, "circle", { r: 4.3, fill: `url(#chip-${symbol})` });
    // The two colours also differ in their embossing, for those who cannot tell them apart.
    for (const r of symbol === "x" ? [2.9] : [2.9, 1.5]) draw(piece, "circle", { r, class: "embossed" });
  },
  noughts(piece, symbol) {
    if (symbol === "x") draw(piece, "path", { d: "M-2.5-2.5L2.5 2.5M2.5-2.5L-2.5 2.5", class: "ink x" });
    else draw(piece, "circle", { r: 2.7, class: "ink o" });
  },
  isolation(piece, symbol) {
    if (symbol === "*") return void draw(piece, "rect", { x: -4.5, y: -4.5, width: 9, height: 9, rx: 1, class: "visited" });
    draw(piece, "path", { d: KNIGHT, fill: `url(#stone-${symbol})`, class: `knight ${symbol}` });
    draw(piece, "circle", { cx: -1.3, cy: -1.9, r: 0.3, class: `eye ${symbol}` });
  },
  quarto: drawQuartoPiece,
};

/**
 * Draws the piece `symbol` of a game with this `look`, and returns a group that may be animated.
 * @param {Element} parent @param {string} look @param {string} symbol @param {{x: number, y: number}} centre
 * @returns {SVGElement}
 */
function drawPiece(parent, look, symbol, { x, y }, scale = 1) {
  const piece = draw(draw(parent, "g", { transform: `translate(${x} ${y}) scale(${scale})` }), "g");
  PIECES[look](piece, symbol);
  return piece;
}
