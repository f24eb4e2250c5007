// Draws frames on the canvas, one dot to a pixel of the screen.

/** @import { Bytes, Connection, Frame, Label, Outline } from "./protocol.js" */
import { cellsByByte, gridPattern, middleOf, pathOf, pointOf } from "./lattice.js";
import { startSurface } from "./surface.js";

export const PALETTE_BYTES = 3 * 256;
/** The CSS pixels that a cell needs before it has grid lines, is a stone, or has corners of its own. */
const SMALLEST_DETAIL = 6;
const SELECTION = "#2f9fff";

/**
 * @param {HTMLCanvasElement} canvas
 * @param {Connection} connection
 * @param {(frame: Frame) => void} onDrawn
 */
export function startBoard(canvas, connection, onDrawn) {
  const surface = startSurface(canvas, connection);
  const context = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
  const bitmap = new OffscreenCanvas(1, 1);
  const bitmapContext = /** @type {OffscreenCanvasRenderingContext2D} */ (bitmap.getContext("2d"));

  /** @type {Frame} */
  let frame;
  let [palette, squares] = [new Uint8Array(), new Uint8Array()];
  let image = new ImageData(1, 1);
  let isBitmapStale = true;
  let unseen = 0;

  connection.on("frame", (newest, bytes) => {
    storeFrame(newest, bytes);
    // The host waits for these acknowledgements, so a slow or hidden page never builds up a queue of frames.
    if (unseen++ > 0) return;
    requestAnimationFrame(() => {
      if (connection.signal.aborted) return;
      for (; unseen > 0; unseen--) connection.send("seen");
      draw(frame);
      onDrawn(frame);
    });
  });
  return surface;

  /** @type {(newest: Frame, bytes: Bytes) => void} */
  function storeFrame(newest, bytes) {
    const hasSquares = bytes.length > PALETTE_BYTES;
    isBitmapStale ||= hasSquares || palette.some((channel, at) => channel !== bytes[at]);
    [frame, palette] = [newest, bytes.subarray(0, PALETTE_BYTES)];
    if (hasSquares) squares = bytes.subarray(PALETTE_BYTES);
  }

  /** @param {Frame} frame */
  function draw(frame) {
    if (canvas.width !== surface.width || canvas.height !== surface.height) {
      [canvas.width, canvas.height] = [surface.width, surface.height];
    }
    const { inks, size, transform } = frame;
    const isDetailed = size * transform[3] >= SMALLEST_DETAIL * surface.density;
    context.fillStyle = frame.status.states[0].colour;
    context.fillRect(0, 0, canvas.width, canvas.height);
    if (frame.hasStones && isDetailed) {
      if (frame.hasGrid) drawGrid(frame, 0.5);
      drawStones(frame);
    } else {
      if (frame.shapes && isDetailed) drawShapes(frame, frame.shapes);
      else drawBitmap(frame);
      if (frame.hasGrid && isDetailed) drawGrid(frame, 0);
    }
    drawOutside(frame);
    drawEdges(frame);
    for (const neighbour of frame.why?.neighbours ?? []) drawOutline(neighbour, SELECTION, 0.5);
    drawChanges(frame);
    for (const label of frame.labels) drawLabel(label, inks.text);
    for (const mark of frame.marks) drawOutline(mark, inks.mark);
    drawOutline(frame.selection, SELECTION);
    drawOutline(frame.floating, inks.floating);
    drawOutline(frame.cursor, inks.mark);
    drawOutline(frame.why?.cell ?? null, inks.mark, 1.5);
  }

  /** @type {(frame: Frame, shapes: number[][][]) => void} */
  function drawShapes(frame, shapes) {
    cellsByByte(frame, shapes, squares).forEach((cells, byte) => {
      context.fillStyle = `rgb(${palette.subarray(3 * byte, 3 * byte + 3)})`;
      context.fill(cells);
    });
  }

  /** @param {Frame} frame */
  function drawBitmap(frame) {
    const { size, start, counts, transform } = frame;
    if (isBitmapStale) paintBitmap(frame);
    context.imageSmoothingEnabled = false;
    context.setTransform(new DOMMatrix(transform));
    context.drawImage(bitmap, start[0], start[1], counts[0] * size, counts[1] * size);
    context.resetTransform();
  }

  /**
   * Gives each square one pixel of the bitmap.
   * @param {Frame} frame
   */
  function paintBitmap({ counts: [width, height] }) {
    if (image.width !== width || image.height !== height) {
      [bitmap.width, bitmap.height, image] = [width, height, new ImageData(width, height)];
    }
    colourIn(image, palette, squares);
    bitmapContext.putImageData(image, 0, 0);
    isBitmapStale = false;
  }

  /**
   * Grid lines, offset by a share of a square cell: 0 for its edges, 0.5 for its centre.
   * @type {(frame: Frame, share: number) => void}
   */
  function drawGrid(frame, share) {
    const [{ inks, size, start, counts, shapes }, thickness] = [frame, Math.max(1, Math.floor(surface.density))];
    if (shapes) {
      context.imageSmoothingEnabled = true;
      context.fillStyle = gridPattern(context, frame, shapes, thickness);
      return context.fillRect(0, 0, canvas.width, canvas.height);
    }
    const place = (/** @type {number} */ axis, /** @type {number} */ line) => Math.round(start[axis] + (line + share) * size);
    context.fillStyle = inks.grid;
    for (let column = 0; column <= counts[0]; column++) context.fillRect(place(0, column), 0, thickness, canvas.height);
    for (let row = 0; row <= counts[1]; row++) context.fillRect(0, place(1, row), canvas.width, thickness);
  }

  /** @param {Frame} frame */
  function drawStones(frame) {
    const { status, size } = frame;
    /** @type {OffscreenCanvas[]} */
    const stones = [];
    squares.forEach((state, at) => {
      if (state === 0) return;
      const [x, y] = middleOf(frame, at).map((middle) => Math.round(middle - size / 2));
      context.drawImage((stones[state] ??= stone(status.states[state].colour, size)), x, y);
    });
  }

  /** @param {Frame} frame */
  function drawOutside(frame) {
    const outside = pathOf(frame, frame.board);
    outside.rect(0, 0, canvas.width, canvas.height);
    context.fillStyle = frame.inks.outside;
    context.fill(outside, "evenodd");
  }

  /**
   * Each kind of mark has a shape of its own. An edge in the colour of dead cells sets it off from live ones.
   * @param {Frame} frame
   */
  function drawChanges(frame) {
    const { changes, status, inks, size } = frame;
    if (changes === null) return;
    const [arm, slant] = [0.28 * size, 0.22 * size];
    const shapes = [
      ["+", inks.floating, `m${-arm} 0h${2 * arm}m${-arm} ${-arm}v${2 * arm}`],
      ["x", inks.mark, `m${-slant} ${-slant}l${2 * slant} ${2 * slant}m0 ${-2 * slant}l${-2 * slant} ${2 * slant}`],
      ["o", inks.floating, `m${-slant} 0a${slant} ${slant} 0 0 0 ${2 * slant} 0a${slant} ${slant} 0 0 0 ${-2 * slant} 0`],
    ];
    context.save();
    context.lineCap = "round";
    for (const [kind, colour, shape] of shapes) {
      let lines = "";
      for (let at = changes.indexOf(kind); at >= 0; at = changes.indexOf(kind, at + 1)) {
        lines += `M${middleOf(frame, at)}${shape}`;
      }
      const path = new Path2D(lines);
      for ([context.strokeStyle, context.lineWidth] of /** @type {[string, number][]} */ ([[status.states[0].colour, 0.26 * size], [colour, 0.14 * size]])) context.stroke(path);
    }
    context.restore();
  }

  /**
   * Dead edges are a wall. Joined ones are a dashed line, with arrows that lead out of the board.
   * @param {Frame} frame
   */
  function drawEdges(frame) {
    const { inks, board, isJoined, hasStones } = frame;
    const [[left, top, right, bottom], unit] = [board.map(Math.round), Math.ceil(surface.density)];
    if (right === left && bottom === top) return;
    const half = (isJoined ? 1 : 2) * unit;
    context.save();
    // The outside of a Go board is dark, like its text.
    [context.strokeStyle, context.lineWidth] = [hasStones ? inks.floating : inks.text, 2 * half];
    context.setLineDash(isJoined ? [6 * unit, 6 * unit] : []);
    context.stroke(pathOf(frame, board, half));
    context.setLineDash([]);
    const [middle, centre] = [(top + bottom) / 2, (left + right) / 2];
    for (const [x, y, dx, dy] of isJoined ? [[left, middle, -1, 0], [right, middle, 1, 0], [centre, top, 0, -1], [centre, bottom, 0, 1]] : []) {
      context.setTransform(dx * unit, dy * unit, -dy * unit, dx * unit, ...pointOf(frame, x, y));
      context.lineWidth = 2;
      context.stroke(new Path2D("M6-7l6 7-6 7"));
    }
    context.restore();
  }

  /** @type {(outline: Outline | null, colour: string, weight?: number) => void} */
  function drawOutline(outline, colour, weight = 1) {
    if (!outline) return;
    const path = pathOf(frame, outline);
    context.fillStyle = `${colour}30`;
    context.fill(path);
    [context.strokeStyle, context.lineWidth] = [colour, weight * 2 * Math.ceil(surface.density / 2)];
    context.stroke(path);
  }

  /**
   * An edge that contrasts with the text keeps it legible on any theme and over cells.
   * @type {(label: Label, ink: string) => void}
   */
  function drawLabel({ text, x, y, size, colour }, ink) {
    Object.assign(context, { font: `${size}px system-ui, sans-serif`, textAlign: "center", textBaseline: "middle", lineJoin: "round" });
    // The canvas ignores a colour that it does not know, and gives back those it knows as #rrggbb.
    context.fillStyle = ink;
    context.fillStyle = colour;
    const [red, green, blue] = [1, 3, 5].map((at) => parseInt(`${context.fillStyle}`.slice(at, at + 2), 16));
    [context.strokeStyle, context.lineWidth] = [3 * red + 6 * green + blue < 700 ? "#fff" : "#000", size / 6];
    text.split("\n").forEach((line, row, lines) => {
      const middle = y + 1.2 * size * (row - (lines.length - 1) / 2);
      context.strokeText(line, x, middle);
      context.fillText(line, x, middle);
    });
  }
}

/**
 * Gives each pixel the colour of its byte.
 * @type {(image: ImageData, palette: Uint8Array, bytes: Uint8Array) => void}
 */
export function colourIn(image, palette, bytes) {
  const channels = Uint8Array.from({ length: 4 * 256 }, (_, at) => (at % 4 === 3 ? 255 : palette[at - (at >> 2)]));
  const [colours, pixels] = [new Uint32Array(channels.buffer), new Uint32Array(image.data.buffer)];
  for (let at = 0; at < pixels.length; at++) pixels[at] = colours[bytes[at]];
}

/**
 * A picture of a stone, lit from the top left.
 * @type {(colour: string, size: number) => OffscreenCanvas}
 */
function stone(colour, size) {
  const [picture, middle] = [new OffscreenCanvas(Math.ceil(size), Math.ceil(size)), size / 2];
  const stoneContext = /** @type {OffscreenCanvasRenderingContext2D} */ (picture.getContext("2d"));
  const shine = stoneContext.createRadialGradient(0.35 * size, 0.32 * size, 0, 0.35 * size, 0.32 * size, middle);
  shine.addColorStop(0, "#ffffff60");
  shine.addColorStop(1, "#ffffff00");
  stoneContext.arc(middle, middle, 0.47 * size, 0, 2 * Math.PI);
  for (stoneContext.fillStyle of [colour, shine]) stoneContext.fill();
  return picture;
}
