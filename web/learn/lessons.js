// Each lesson's grid, and how its answer is checked. Its words are in the section of index.html that has its id.

/** @import { Cells } from "./cells.js" */
/** @import { Fate } from "./engine.js" */
/** @import { Mark } from "./grid.js" */
import { cellAt, differences, fromPicture, fromRle, neighbourCount, placeOf } from "./cells.js";
import { fateOf, nextGeneration } from "./engine.js";
import { inMetapixels } from "./metapixels.js";

/** @typedef {{isRight: boolean, text: string, marks?: Map<string, Mark>}} Verdict */

/**
 * @typedef {object} Lesson
 * @property {string} picture The reader's grid, as `Grid` takes it.
 * @property {Map<string, Mark>} [notes]
 * @property {string} [now] A generation that is shown beside it.
 * @property {(cells: Cells) => Cells} [pattern] What runs, if it is not just the reader's cells.
 * @property {(cells: Cells) => Promise<string>} [file] The same as a file, if RLE will not do.
 * @property {string} [rule]
 * @property {number} speed
 * @property {(cells: Cells) => Promise<Verdict>} check
 */

/** @type {(count: number, noun: string) => string} */
export const counted = (count, noun) => `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;

/** @param {number} side */
const blank = (side) => Array(side).fill(".".repeat(side)).join("/");

/** @type {(cell: string, now: Cells, next: Cells) => string} */
function futureOf(cell, now, next) {
  const future = now.has(cell) ? (next.has(cell) ? "survives" : "dies") : next.has(cell) ? "is born" : "stays dead";
  return `has ${counted(neighbourCount(now, cell), "live neighbour")}, so it ${future}`;
}

/**
 * Marks where the reader's cells differ from the wanted ones.
 * @type {(cells: Cells, wanted: Cells, meaningOf: (cell: string) => string) => Map<string, Mark>}
 */
function marksOf(cells, wanted, meaningOf) {
  return new Map(differences(cells, wanted).map((cell) => [cell, { sign: wanted.has(cell) ? "+" : "×", meaning: meaningOf(cell) }]));
}

/**
 * Numbers the cells, so that the reader can count along.
 * @type {(cells: string[], noun: string) => [string, Mark][]}
 */
const numbered = (cells, noun) => cells.map((cell, at) => [cell, { sign: `${at + 1}`, meaning: `is ${noun} number ${at + 1}` }]);

/** @param {Fate} fate */
function outcomeOf({ fate, lifespan, period, final_population: population }) {
  const after = () => `after ${counted(lifespan, "generation")}`;
  if (fate === "dies") return lifespan === 0 ? "There are no live cells yet." : `It dies out ${after()}.`;
  if (fate === "still-life") return "It never changes.";
  if (fate === "oscillator") return `It stays in one place, and repeats every ${period} generations.`;
  if (fate === "spaceship") return `It travels, and has its shape again every ${period} generations.`;
  if (fate === "settles") return `It settles down ${after()}, with ${counted(population, "cell")}.`;
  return fate === "undecided" ? "It was still changing when the engine stopped looking." : "It grows for ever.";
}

/**
 * A lesson that asks for the generation after this one.
 * @type {(now: string, praise: string, rule?: string) => Lesson}
 */
function prediction(now, praise, rule) {
  const start = fromPicture(now);
  return {
    now,
    picture: now.replaceAll("O", "."),
    notes: new Map([...start].map((cell) => [cell, { sign: "•", meaning: "alive now" }])),
    pattern: () => start,
    rule,
    speed: 1,
    async check(cells) {
      const next = await nextGeneration(start, rule);
      const marks = marksOf(cells, next, (cell) => futureOf(cell, start, next));
      if (marks.size === 0) return { isRight: true, text: praise };
      return { isRight: false, text: "A + marks a cell that you missed, and a × one that will not be alive.", marks };
    },
  };
}

/**
 * The R-pentomino that differs least from these cells, of all its turns and places on a grid of 5×5.
 * @param {Cells} cells
 */
function nearestPentomino(cells) {
  const shape = [...fromPicture(".OO/OO./.O.")].map(placeOf);
  const turns = [0, 1, 2, 3, 4, 5, 6, 7].map((turn) => shape.map(([x, y]) => [turn & 1 ? 2 - x : x, turn & 2 ? 2 - y : y]).map(([x, y]) => (turn & 4 ? [y, x] : [x, y])));
  const corners = [...fromPicture(blank(3), ".")].map(placeOf);
  const all = corners.flatMap(([left, top]) => turns.map((turn) => new Set(turn.map(([x, y]) => cellAt(left + x, top + y)))));
  return all.reduce((best, next) => (differences(cells, next).length < differences(cells, best).length ? next : best));
}

const STAR = "2,2";
const GLIDER = fromPicture("...../..O../...O./.OOO./.....");
/** Where the glider that is to be stopped crosses the grid. */
const PATH = [4, 5, 6, 7].map((step) => cellAt(step, step));
/** Gosper's gun, placed so that the lesson's grid lies over its left half. */
const GUN = fromRle(`#CXRLE Pos=-10,-2
24bo$22bobo$12b2o6b2o12b2o$11bo3bo4b2o12b2o$2o8bo5bo3b2o$2o8bo3bob2o4bobo$10bo5bo7bo$11bo3bo$12b2o!`);
const UNDER_GRID = fromPicture(blank(8), ".");
const withGun = (/** @type {Cells} */ cells) => new Set([...cells, ...[...GUN].filter((cell) => !UNDER_GRID.has(cell))]);

/** @type {Record<string, Lesson>} */
export const LESSONS = {
  neighbours: {
    picture: "...../...../..-../...../.....",
    notes: new Map([[STAR, { sign: "★", meaning: "the star" }]]),
    speed: 1,
    async check(cells) {
      const next = await nextGeneration(cells);
      const text = `The star ${futureOf(STAR, cells, next)}.`;
      if (next.has(STAR)) return { isRight: true, text: `${text} Any three of its eight neighbours will do.` };
      const touching = [...cells].filter((cell) => neighbourCount(new Set([STAR]), cell) > 0);
      const marks = marksOf(cells, new Set(touching), () => "does not touch the star, so it does not count");
      return { isRight: false, text, marks: new Map([...marks, ...numbered(touching, "live neighbour")]) };
    },
  },

  "dying-out": prediction("...../.O.../..O../...O./O....", "Only the middle cell has two neighbours. Then it is alone, so it dies too."),

  "still-lifes": {
    picture: blank(6),
    speed: 1,
    async check(cells) {
      if (cells.size === 0) return { isRight: false, text: "A still life needs some live cells." };
      const next = await nextGeneration(cells);
      const marks = marksOf(cells, next, (cell) => futureOf(cell, cells, next));
      if (marks.size > 0) return { isRight: false, text: "It changes. A + marks a birth, and a × marks a death.", marks };
      const { name } = await fateOf(cells);
      return { isRight: true, text: `It never changes. ${name ? `This one has a name: ${name}. ` : ""}Can you find another?` };
    },
  },

  blinker: prediction("...../...../.OOO./...../.....", "The line stands up. Next it lies down again, and so on for ever."),

  glider: {
    picture: "...../..X../...X./..XX./.....",
    speed: 4,
    async check(cells) {
      const fate = await fateOf(cells);
      if (fate.fate === "spaceship") return { isRight: true, text: outcomeOf(fate) };
      return { isRight: false, text: outcomeOf(fate), marks: marksOf(cells, GLIDER, (cell) => `is ${GLIDER.has(cell) ? "alive" : "dead"} in a glider`) };
    },
  },

  "stop-a-glider": {
    picture: "-X--..../--X-..../XXX-..../----..../......../......../......../........",
    speed: 6,
    async check(cells) {
      const fate = await fateOf(cells);
      if (fate.escaping === 0) return { isRight: true, text: `Nothing gets away. ${outcomeOf(fate)}` };
      const next = await nextGeneration(cells);
      const lost = [...cells].filter((cell) => !fromPicture(this.picture, "X").has(cell) && !next.has(cell));
      const marks = new Map(lost.map((cell) => [cell, { sign: "×", meaning: futureOf(cell, cells, next) }]));
      for (const cell of PATH) if (!cells.has(cell)) marks.set(cell, { sign: "↘\ufe0e", meaning: "is open, and in the glider's path" });
      const text = fate.escaping ? `${fate.escaping === 1 ? "A glider gets" : `${fate.escaping} spaceships get`} away.` : outcomeOf(fate);
      return { isRight: false, text, marks };
    },
  },

  "five-cells": {
    picture: blank(5),
    speed: 60,
    async check(cells) {
      if (cells.size !== 5) return { isRight: false, text: `You have ${counted(cells.size, "live cell")}. Use exactly five.`, marks: new Map(numbered([...cells], "live cell")) };
      const fate = await fateOf(cells);
      if (fate.lifespan >= 1000) return { isRight: true, text: `${outcomeOf(fate)} All that from five cells!` };
      const wanted = nearestPentomino(cells);
      // One move at a time leaves the reader something to find.
      const move = [false, true].flatMap((isWanted) => differences(cells, wanted).filter((cell) => wanted.has(cell) === isWanted).slice(0, 1));
      const marks = [...marksOf(cells, wanted, (cell) => `is ${wanted.has(cell) ? "alive" : "dead"} in the nearest R-pentomino`)].filter(([cell]) => move.includes(cell));
      return { isRight: false, text: `${outcomeOf(fate)} Can you make it last longer? Try moving the × to the +.`, marks: new Map(marks) };
    },
  },

  gun: {
    picture: "..OO..../.O...O../......O./O...O.OO/O.....O./.O....../..O.....",
    pattern: withGun,
    speed: 15,
    async check(cells) {
      const whole = withGun(cells);
      const fate = await fateOf(whole);
      if (fate.fate === "gun") return { isRight: true, text: `It fires every ${fate.period} generations, for ever.` };
      const marks = marksOf(whole, GUN, (cell) => `is ${GUN.has(cell) ? "alive" : "dead"} in Gosper's gun`);
      return { isRight: false, text: `It is still broken. ${outcomeOf(fate)}`, marks };
    },
  },

  "other-rules": { ...prediction("...../...../.OO../...../.....", "Both cells die, and four are born. In Life, these two would simply vanish.", "B2/S"), speed: 2 },

  "life-in-life": {
    picture: blank(6),
    file: inMetapixels,
    speed: 15,
    async check(cells) {
      const fate = await fateOf(cells);
      if (fate.fate === "oscillator" || fate.fate === "spaceship") return { isRight: true, text: `${outcomeOf(fate)} Now zoom out, slowly, and find it.` };
      const next = await nextGeneration(cells);
      const changes = marksOf(cells, next, (cell) => futureOf(cell, cells, next));
      const marks = changes.size > 0 ? changes : new Map([...cells].map((cell) => [cell, { sign: "=", meaning: futureOf(cell, cells, next) }]));
      return { isRight: false, text: `${outcomeOf(fate)} Try one that blinks or travels from the start.`, marks };
    },
  },
};
