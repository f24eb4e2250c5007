// Starting from something of the user's own: words, or a picture. The host turns either into cells.

/** @import { Root } from "./dom.js" */
/** @import { Connection } from "./protocol.js" */
import { listen, within } from "./dom.js";
import { capitalised } from "./notices.js";

/** At the usual speed, letters are gone before they can be watched. */
const WORDS_RATE = 4;

/**
 * Any button with `data-words` asks for words, and any with `data-picture` for a picture.
 * @type {(root: Root, connection: Connection) => void}
 */
export function startOwn(root, connection) {
  const { find, get, write } = within(root);
  const [dialog, field, chooser] = [find("words", HTMLDialogElement), find("lettering", HTMLTextAreaElement), find("picture", HTMLInputElement)];
  let isStamp = false;

  /** @param {MouseEvent} event */
  function ask({ target }) {
    const button = target instanceof Element && target.closest("[data-words], [data-picture]");
    if (!button) return;
    isStamp = find("open", HTMLDialogElement).open && find("stamp", HTMLInputElement).checked;
    button.closest("dialog")?.close();
    if (button.hasAttribute("data-picture")) return chooser.click();
    write("words-error", "");
    dialog.showModal();
    field.select();
  }

  async function showWords() {
    const pattern = `text:${field.value}`;
    await connection.call(isStamp ? { do: { stamp: pattern } } : { open: { pattern } });
    if (!isStamp) connection.command({ rate: WORDS_RATE });
    dialog.close();
    get("board").focus({ preventScroll: true });
  }

  listen(root, "click", ask, { signal: connection.signal });
  get("words-form").onsubmit = (event) => {
    event.preventDefault();
    showWords().catch((error) => write("words-error", `${capitalised(error.message)}.`));
  };
  field.onkeydown = (event) => {
    if (event.key !== "Enter" || event.shiftKey || event.isComposing) return;
    event.preventDefault();
    find("words-form", HTMLFormElement).requestSubmit();
  };
  chooser.onchange = () => {
    for (const file of chooser.files ?? []) connection.sendFile(file, isStamp);
    chooser.value = "";
  };
}
