// Makes elements. All text is set through textContent, so it is never parsed as HTML.

/** @param {string} id @returns {any} */
const byId = (id) => document.getElementById(id);

/**
 * Appends an element to `parent`, in the parent's namespace or, if it is an `svg`, in the board's.
 * @param {Element} parent @param {string} tag @param {Record<string, any>} attributes @param {any} text
 * @returns {any}
 */
function draw(parent, tag, attributes = {}, text = "") {
  const element = document.createElementNS(tag === "svg" ? byId("board").namespaceURI : parent.namespaceURI, tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  element.textContent = text;
  return parent.appendChild(element);
}

/** @param {Element} parent @param {string} text @param {() => void} act @param {Record<string, any>} attributes */
function drawButton(parent, text, act, attributes = {}) {
  const button = draw(parent, "button", { type: "button", ...attributes }, text);
  button.onclick = act;
  return button;
}

/** @type {WeakMap<Element, string>} */
const drawnFrom = new WeakMap();

/**
 * Empties `element` and calls `fill`, unless it was last filled from the same `data`. What has not
 * changed thus keeps its focus, and a click on it is not lost.
 * @param {Element} element @param {any} data @param {() => void} fill
 */
function refill(element, data, fill) {
  const key = JSON.stringify(data);
  if (drawnFrom.get(element) === key) return;
  drawnFrom.set(element, key);
  element.replaceChildren();
  fill();
}

/** The horizontal place of a click, in the units of the graph that was clicked. @param {MouseEvent} event */
function clickedX({ clientX, clientY, currentTarget }) {
  const graph = /** @type {SVGSVGElement} */ (currentTarget);
  return new DOMPoint(clientX, clientY).matrixTransform(graph.getScreenCTM().inverse()).x;
}
