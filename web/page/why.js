// The panel that answers "Why?", and the key to the marks of births and deaths.

/** @import { Root } from "./dom.js" */
/** @import { Frame, Swatch, Tile, Why } from "./protocol.js" */
import { fill, make, within } from "./dom.js";

/** @type {(tile: Tile | null, states: Swatch[], isNumbered: boolean) => HTMLElement} */
function tileOf(tile, states, isNumbered) {
  const element = make("i", ...(isNumbered && tile?.number ? [make("b", `${tile.number}`)] : []));
  if (!tile) return element;
  element.className = tile.isOffBoard ? "tile beyond" : "tile";
  element.style.backgroundColor = states[tile.state].colour;
  return element;
}

/**
 * The cell among its neighbours, and after an arrow what it becomes.
 * @type {(why: Why, states: Swatch[]) => (Node | string)[]}
 */
function diagramOf({ diagram, next }, states) {
  if (next === null || diagram.length === 0) return [];
  const tiles = diagram.flat().map((tile) => tileOf(tile, states, diagram.length === 3));
  const [square, after] = [make("div", ...tiles), tileOf({ state: next, number: null, isOffBoard: false }, states, false)];
  square.style.setProperty("--side", `${diagram.length}`);
  for (const tile of [tiles[tiles.length >> 1], after]) tile.classList.add("asked");
  return [square, "→", after];
}

/**
 * Returns the function that shows a frame's answer.
 * @type {(root: Root) => (frame: Frame) => void}
 */
export function startWhy(root) {
  const { get, write } = within(root);
  return ({ status: { why, states, legend, isRunning }, changes, inks }) => {
    for (const id of ["changes", "changes-too"]) get(id).ariaPressed = `${legend !== null}`;
    get("marks").hidden = !legend;
    legend?.forEach((words, at) => write(["birth", "death", "other"][at], words));
    get("marks").classList.toggle("unseen", changes === null);
    get("changing").hidden = !changes?.includes("o");
    for (const [name, colour] of Object.entries({ born: inks.floating, dies: inks.mark, dead: states[0].colour })) {
      get("viewer").style.setProperty(`--${name}`, colour);
    }

    get("reason").hidden = !why;
    if (!why) return;
    get("told").ariaLive = isRunning ? "off" : "polite";
    write("verdict", why.title);
    fill(get("sentences"), why.lines, () => why.lines.map((line) => make("p", line)));
    fill(get("diagram"), [why.diagram, why.next, states], () => diagramOf(why, states));
  };
}
