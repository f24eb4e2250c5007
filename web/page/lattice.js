// Where a frame's cells are on the canvas, and what shape they have.
//
// A frame's squares and outlines are upright. Its `transform` slants or stretches them onto the canvas, and for
// hexagons and triangles its `shapes` give the corners.

/** @import { Frame, Outline } from "./protocol.js" */

/** @type {(frame: Frame, upright: Path2D) => Path2D} */
function onCanvas({ transform }, upright) {
  const path = new Path2D();
  path.addPath(upright, new DOMMatrix(transform));
  return path;
}

/**
 * Where an upright point is on the canvas.
 * @type {(frame: Frame, x: number, y: number) => [number, number]}
 */
export const pointOf = ({ transform: [a, , c, d, e, f] }, x, y) => [a * x + c * y + e, d * y + f];

/**
 * Adds a cell's corners to a path, in a grid that starts at (`left`, `top`) and has these distances.
 * @type {(path: CanvasPath, shapes: number[][][], cell: number[], grid: number[]) => void}
 */
function trace(path, shapes, [column, row], [left, top, across, down]) {
  const corners = shapes[(column + row) & 1];
  // Returning to the first corner is much faster than `closePath` in a long path.
  for (let at = 0; at <= corners.length; at++) {
    const [x, y] = corners[at % corners.length];
    path[at === 0 ? "moveTo" : "lineTo"](left + (column + x) * across, top + (row + y) * down);
  }
}

/**
 * The middle of the square with this index, on the canvas.
 * @type {(frame: Frame, at: number) => [number, number]}
 */
export function middleOf(frame, at) {
  const { shapes, size, start, counts: [width] } = frame;
  const cell = [at % width, Math.floor(at / width)];
  const corners = shapes?.[(cell[0] + cell[1]) & 1] ?? [[0.5, 0.5]];
  const [x, y] = cell.map((own, axis) => start[axis] + size * corners.reduce((sum, corner) => sum + corner[axis] / corners.length, own));
  return pointOf(frame, x, y);
}

/**
 * An outline on the canvas, with a margin: the shape of its one cell, or else a box that holds all their corners.
 * @type {(frame: Frame, outline: Outline, margin?: number) => Path2D}
 */
export function pathOf(frame, outline, margin = 0) {
  const [{ shapes, size, start }, path] = [frame, new Path2D()];
  if (shapes && [0, 1].every((axis) => outline[axis + 2] - outline[axis] < 1.5 * size)) {
    trace(path, shapes, start.map((first, axis) => Math.round((outline[axis] - first) / size)), [...start, size, size]);
  } else {
    const [left, top, right, bottom] = outline.map(Math.round);
    const [x, y] = [0, 1].map((axis) => margin - size * Math.min(0, ...(shapes?.[0] ?? []).map((corner) => corner[axis])));
    path.rect(left - x, top - y, right - left + 2 * x, bottom - top + 2 * y);
  }
  return onCanvas(frame, path);
}

/**
 * The cells of each byte but 0, on the canvas.
 * @type {(frame: Frame, shapes: number[][][], squares: Uint8Array) => Path2D[]}
 */
export function cellsByByte(frame, shapes, squares) {
  const [grid, width] = [[...frame.start, frame.size, frame.size], frame.counts[0]];
  /** @type {Path2D[]} */
  const paths = [];
  squares.forEach((byte, at) => byte && trace((paths[byte] ??= new Path2D()), shapes, [at % width, Math.floor(at / width)], grid));
  return paths.map((path) => onCanvas(frame, path));
}

/**
 * The lines between all cells. They repeat every two rows and columns, so the cost does not follow the cells.
 * @type {(context: CanvasRenderingContext2D, frame: Frame, shapes: number[][][], thickness: number) => CanvasPattern}
 */
export function gridPattern(context, { transform, inks, size, start }, shapes, thickness) {
  const [across, , slant, down] = transform;
  const tile = new OffscreenCanvas(Math.round(2 * size * across), Math.round(2 * size * down));
  const pen = /** @type {OffscreenCanvasRenderingContext2D} */ (tile.getContext("2d"));
  for (let at = 0; at < 16; at++) trace(pen, shapes, [(at % 4) - 1, (at >> 2) - 1], [0, 0, tile.width / 2, tile.height / 2]);
  // The pen is slanted back, so that the lines come out equally thick.
  pen.setTransform(1, 0, -slant / down, 1, 0, 0);
  [pen.strokeStyle, pen.lineWidth] = [inks.grid, thickness];
  pen.stroke();
  const pattern = /** @type {CanvasPattern} */ (context.createPattern(tile, "repeat"));
  pattern.setTransform(new DOMMatrix(transform).translate(...start).scale((2 * size) / tile.width, (2 * size) / tile.height));
  return pattern;
}
