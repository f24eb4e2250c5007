// The icons. They are drawn in place, since a page on disk or on another host cannot refer to a file of them.

import { drawing } from "./dom.js";

/**
 * The lines of each, and any part that is filled.
 * @type {Record<string, string[]>}
 */
const ICONS = {
  play: ["", "M8 5l11 7-11 7z"],
  pause: ["", "M7 5h3v14H7zM14 5h3v14h-3z"],
  reset: ["M5 5v14M19 6l-9 6 9 6z"],
  back: ["M15 6l-6 6 6 6"],
  next: ["M9 6l6 6-6 6"],
  step: ["M6 6l6 6-6 6M13 6l6 6-6 6"],
  minus: ["M6 12h12"],
  plus: ["M6 12h12M12 6v12"],
  closer: ["M4 11a7 7 0 0 0 14 0 7 7 0 0 0-14 0M16 16l5 5M8 11h6M11 8v6"],
  further: ["M4 11a7 7 0 0 0 14 0 7 7 0 0 0-14 0M16 16l5 5M8 11h6"],
  fit: ["M4 9V4h5M15 4h5v5M20 15v5h-5M9 20H4v-5"],
  follow: ["M6 12a6 6 0 0 0 12 0 6 6 0 0 0-12 0M12 2v6M12 16v6M2 12h6M16 12h6"],
  grid: ["M9 4v16M15 4v16M4 9h16M4 15h16"],
  theme: ["M4 12a8 8 0 0 0 16 0 8 8 0 0 0-16 0", "M12 4a8 8 0 0 1 0 16z"],
  changes: ["M7 3v8M3 7h8M14 14l6 6M20 14l-6 6"],
  calm: ["M3 9q2.25-3 4.5 0t4.5 0 4.5 0 4.5 0M3 15q2.25-3 4.5 0t4.5 0 4.5 0 4.5 0"],
  draw: ["M4 20l1-5L16 4l4 4L9 19zM13 7l4 4"],
  pick: ["M4 20l1-4 9-9 3 3-9 9zM12 5l7 7M15 8l4-4 1 1-4 4"],
  select: ["M4 6V4h2M10 4h4M18 4h2v2M20 10v4M20 18v2h-2M14 20h-4M6 20H4v-2M4 14v-4"],
  pan: ["M12 3v18M3 12h18M9 6l3-3 3 3M9 18l3 3 3-3M6 9l-3 3 3 3M18 9l3 3-3 3"],
  cursor: ["M5 6h14q2 0 2 2v8q0 2-2 2h-14q-2 0-2-2v-8q0-2 2-2M7 10h.1M12 10h.1M17 10h.1M8 14h8"],
  undo: ["M8 5L4 9l4 4M4 9h11a5 5 0 0 1 0 10h-5"],
  redo: ["M16 5l4 4-4 4M20 9H9a5 5 0 0 0 0 10h5"],
  all: ["M4 6V4h2M10 4h4M18 4h2v2M20 10v4M20 18v2h-2M14 20h-4M6 20H4v-2M4 14v-4", "M9 9h6v6H9z"],
  cut: ["M4 17a3 3 0 0 0 6 0 3 3 0 0 0-6 0M14 17a3 3 0 0 0 6 0 3 3 0 0 0-6 0M9 14l8-10M15 14L7 4"],
  copy: ["M11 9h7q2 0 2 2v7q0 2-2 2h-7q-2 0-2-2v-7q0-2 2-2M5 15H4V4h11v1"],
  paste: ["M9 5H5v16h14V5h-4M9 3h6v4H9z"],
  clear: ["M4 7h16M9 7V4h6v3M6 7l1 13h10l1-13"],
  clockwise: ["M19 15a8 8 0 1 1 0-7M20 3v6h-6"],
  anticlockwise: ["M5 15a8 8 0 1 0 0-7M4 3v6h6"],
  flipx: ["M12 3v18M8 7l-5 10h5zM16 7l5 10h-5z"],
  flipy: ["M3 12h18M7 8l10-5v5zM7 16l10 5v-5z"],
  fill: ["M7 4h10q3 0 3 3v10q0 3-3 3h-10q-3 0-3-3v-10q0-3 3-3M8.2 8.2h.6v.6h-.6zM11.7 11.7h.6v.6h-.6zM15.2 15.2h.6v.6h-.6z"],
  new: ["M6 3h8l5 5v13H6zM9.5 14h6M12.5 11v6"],
  open: ["M3 5h6l2 3h10v11H3z"],
  save: ["M12 4v11M7 10l5 5 5-5M5 20h14"],
  ask: ["M11 4l2 6 6 2-6 2-2 6-2-6-6-2 6-2zM19 3v4M17 5h4"],
  notes: ["M3 12a9 9 0 0 0 18 0 9 9 0 0 0-18 0M12 11v6M12 7.5v.1"],
  help: ["M3 12a9 9 0 0 0 18 0 9 9 0 0 0-18 0M9.5 9.5a2.5 2.5 0 1 1 3.5 2.3q-1 .5-1 1.7M12 17v.1"],
  close: ["M6 6l12 12M18 6L6 18"],
  done: ["M5 13l4 4L19 7"],
  share: ["M12 15V3M8 7l4-4 4 4M8 11H5v10h14V11h-3"],
  away: ["M14 4h6v6M20 4l-9 9M10 6H4v14h14v-6"],
};

/** @param {string} name */
export function icon(name) {
  const svg = drawing("0 0 24 24", ...ICONS[name]);
  svg.children[1]?.setAttribute("fill", "currentColor");
  return svg;
}
