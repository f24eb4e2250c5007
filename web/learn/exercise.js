// What the reader does in a lesson: a grid to draw in, its verdict, and the pattern running.

/** @import { LifeElement } from "../element/life.js" */
/** @import { Lesson, Verdict } from "./lessons.js" */
import { make } from "../page/dom.js";
import { toRle } from "./cells.js";
import { Grid, nameOf } from "./grid.js";
import { counted } from "./lessons.js";
import { startZoom } from "./metapixels.js";

/** More marks than this are only counted. The grid has them all. */
const MOST_LISTED = 3;

/** @type {(root: ParentNode, selector: string) => HTMLElement} */
export function part(root, selector) {
  const element = root.querySelector(selector);
  if (element instanceof HTMLElement) return element;
  throw new Error(`the page has no ${selector}`);
}

/** @type {(verdict: Verdict, grid: Grid) => HTMLElement[]} */
function wordsOf({ isRight, text, marks = new Map() }, grid) {
  const lines = [...marks].map(([cell, { sign, meaning }]) => make("li", make("b", sign), ` ${grid.has(cell) ? nameOf(cell) : "A cell just off the grid"} ${meaning}.`));
  if (lines.length > MOST_LISTED + 1) lines.splice(MOST_LISTED, Infinity, make("li", `And ${counted(lines.length - MOST_LISTED, "more cell")}.`));
  return [make("p", make("b", isRight ? "✓ Right! " : "Not yet. "), text), ...(lines.length ? [make("ul", ...lines)] : [])];
}

/**
 * @param {HTMLElement} section Holds a copy of the template.
 * @param {Lesson} lesson
 * @param {() => void} onRight
 */
export function startExercise(section, lesson, onRight) {
  const life = /** @type {LifeElement} */ (part(section, ".watch herschel-life"));
  const [status, link] = [".verdict", ".watch a"].map((selector) => part(section, selector));
  const slider = section.querySelector("input[type=range]");
  const resetZoom = slider instanceof HTMLInputElement ? startZoom(slider, part(section, ".sight"), life) : undefined;
  const grid = new Grid(lesson.now ? "Next" : "Your cells", lesson.picture, lesson.notes);
  /** Counts edits and checks, so that a late verdict is not shown on other cells. */
  let turn = 0;

  /** @type {(kind: string, ...words: (Node | string)[]) => void} */
  function say(kind, ...words) {
    status.dataset.kind = kind;
    status.replaceChildren(...words);
  }

  /** @param {Error} error */
  const complain = (error) => say("wrong", `Something went wrong: ${error.message}. Press Check to try again.`);

  async function show() {
    const text = (await lesson.file?.(grid.cells)) ?? toRle(lesson.pattern?.(grid.cells) ?? grid.cells, lesson.rule);
    link.setAttribute("href", `index.html#pattern=${encodeURIComponent(text)}`);
    await life.load(text);
    resetZoom?.();
  }

  grid.onChange = () => {
    turn++;
    say("");
    grid.mark(new Map());
    show().catch(complain);
  };

  async function check() {
    const asked = ++turn;
    say("", "Checking…");
    const [verdict] = await Promise.all([lesson.check(grid.cells), show()]);
    if (asked !== turn) return;
    say(verdict.isRight ? "right" : "wrong", ...wordsOf(verdict, grid));
    grid.mark(verdict.marks ?? new Map());
    status.scrollIntoView({ block: "nearest" });
    if (verdict.isRight) onRight();
    if (!matchMedia("(prefers-reduced-motion: reduce)").matches) life.play();
  }

  part(section, ".check").onclick = () => check().catch(complain);
  part(section, ".clear").onclick = () => {
    grid.reset();
    grid.onChange();
  };
  const now = lesson.now ? [new Grid("Now", lesson.now.replaceAll(".", "-").replaceAll("O", "X")).table] : [];
  part(section, ".grids").append(...now, grid.table);
  life.setAttribute("speed", `${lesson.speed}`);
  grid.onChange();
}
