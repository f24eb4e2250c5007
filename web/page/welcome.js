// The card that meets someone who came with no pattern, and the links to the lessons.

/** @import { Root } from "./dom.js" */
/** @import { Connection, Status } from "./protocol.js" */
import { listen, within } from "./dom.js";

/** What the viewer shows when it is given nothing. */
export const FIRST_PATTERN = "Gosper glider gun";

/** @param {Status} status */
export const isFirstScreen = ({ name, canUndo, selection, isFloating, answer, why }) => name === FIRST_PATTERN && !(canUndo || selection || isFloating || answer || why);

/** The page of the lessons, which only a built site has. */
export const LESSONS = "learn.html";

/** @param {Root} root */
export function offerLessons(root) {
  for (const link of root.querySelectorAll("a")) {
    if (link.classList.contains("lessons")) [link.href, link.hidden] = [LESSONS, false];
  }
}

/**
 * Returns the function that shows the card. It goes once the visitor uses the board, or has another pattern.
 * @type {(root: Root, connection: Connection) => () => void}
 */
export function startWelcome(root, connection) {
  const [{ get }, { signal }] = [within(root), connection];
  const card = get("welcome");

  function hide() {
    if (card.contains(root.activeElement)) get("board").focus();
    card.hidden = true;
  }

  connection.on("frame", ({ status }) => card.hidden || isFirstScreen(status) || hide());
  get("dismiss-welcome").onclick = hide;
  get("board").addEventListener("pointerdown", hide);
  listen(root, "keydown", ({ key }) => key === "Escape" && !root.querySelector("dialog[open]") && hide(), { signal });
  return () => void (card.hidden = false);
}
