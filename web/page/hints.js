// A line on the board that says what to do next, and a ring around the button that does it.

/** @import { Root } from "./dom.js" */
/** @import { Connection, Frame } from "./protocol.js" */
import { fill, isEmbedded, listen, make, within } from "./dom.js";
import { icon } from "./icons.js";

/** Words, a button that stands among them as its icon, and more words. @typedef {[string, typeof RUN, string]} Hint */

const RUN = { id: "run", glyph: "play", label: "Run" };
const CALM = { id: "calm", glyph: "calm", label: "Reduce flicker" };
const isTouch = matchMedia("(pointer: coarse)").matches;

/** @satisfies {Record<string, Hint>} */
const HINTS = {
  draw: [`${isTouch ? "Tap" : "Click"} to draw cells, then press`, RUN, isTouch ? "to run them. Two fingers zoom and pan." : "or Enter to run them."],
  run: ["It is paused. Press", RUN, isTouch ? "to run it." : "or Enter to run it."],
  calm: ["Motion is reduced, so blinkers look still. Press", CALM, "to see every generation."],
};

/**
 * A hint lasts while it is true, until the next key or press.
 * @type {(root: Root, connection: Connection) => void}
 */
export function startHints(root, connection) {
  const [{ get }, { signal }] = [within(root), connection];
  /** The last pattern that was run or touched, and whether the present run was. */
  let [triedOpening, isRunTouched] = [NaN, false];
  /** @type {Frame | undefined} */
  let frame;

  /** @param {Frame} frame */
  function hintFor({ status, opening }) {
    if (status.isRunning) return status.isCalm && !isRunTouched ? HINTS.calm : undefined;
    // A page around the viewer has its own words for the reader.
    if (opening === triedOpening || status.destination || status.why || isEmbedded(root)) return;
    return status.population === "0" ? HINTS.draw : HINTS.run;
  }

  /** @param {Hint} [hint] */
  function show(hint) {
    fill(get("hint"), hint ?? null, () => {
      root.querySelector(".hinted")?.classList.remove("hinted");
      if (!hint) return [];
      const [before, { id, glyph, label }, after] = hint;
      get(id).classList.add("hinted");
      const picture = Object.assign(make("span", icon(glyph)), { role: "img", ariaLabel: label });
      return [`${before} `, picture, ` ${after}`];
    });
  }

  function dismiss() {
    if (frame) [triedOpening, isRunTouched] = [frame.opening, frame.status.isRunning];
    show();
  }

  connection.on("frame", (newest) => {
    frame = newest;
    if (frame.status.isRunning) triedOpening = frame.opening;
    else isRunTouched = false;
    show(hintFor(frame));
  });
  for (const kind of /** @type {const} */ (["pointerdown", "keydown"])) listen(root, kind, dismiss, { signal });
}
