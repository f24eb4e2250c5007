// Opening patterns: from the gallery, or from a file that is chosen, dropped or pasted.

/** @import { Root } from "./dom.js" */
/** @import { Submit } from "./forms.js" */
/** @import { Connection } from "./protocol.js" */
import { listen, within } from "./dom.js";
import { startShelves } from "./shelves.js";

/**
 * Rule files go first, since the pattern may need them. Only one pattern can be open, so the first is taken.
 * @type {(connection: Connection, files: File[], isStamp: boolean) => Promise<void>}
 */
async function sendFiles(connection, files, isStamp) {
  const rules = files.filter(({ name }) => /\.rule$/i.test(name));
  const patterns = files.filter((file) => !rules.includes(file));
  for (const file of [...rules, ...patterns.slice(0, 1)]) await connection.sendFile(file, isStamp);
}

/** @type {(connection: Connection, data: DataTransfer | null, isStamp: boolean) => void} */
function receive(connection, data, isStamp) {
  if (data?.files.length) sendFiles(connection, [...data.files], isStamp);
  else connection.command({ [isStamp ? "stamp" : "pasteText"]: data?.getData("text/plain") ?? "" });
}

/**
 * If the browser denies access to its clipboard, a copy made here can still be pasted here.
 * @type {(root: Root, connection: Connection) => void}
 */
function startClipboard(root, connection) {
  const [{ get }, { signal }] = [within(root), connection];
  /** The last copy did not reach the system's clipboard. Cleared when the page loses focus, since the user may copy elsewhere. */
  let isClipboardStale = false;

  connection.on("clipboard", async (text) => {
    try {
      await navigator.clipboard.writeText(text);
      isClipboardStale = false;
    } catch {
      isClipboardStale = true;
      connection.send("clipboardRefused");
    }
  });
  addEventListener("blur", () => (isClipboardStale = false), { signal });
  get("paste").onclick = async () => connection.command({ pasteText: isClipboardStale ? "" : await navigator.clipboard.readText().catch(() => "") });
  /** @param {ClipboardEvent} event */
  const paste = (event) => {
    if (!root.activeElement || root.querySelector("dialog[open]")) return;
    event.preventDefault();
    event.stopPropagation();
    receive(connection, isClipboardStale ? null : event.clipboardData, false);
  };
  // Browsers aim a paste at the document's selection, wherever the focus is.
  listen(document, "paste", paste, { capture: true, signal });
}

/** @type {(root: Root, connection: Connection, submit: Submit) => void} */
export function startGallery(root, connection, submit) {
  const { find, get } = within(root);
  const [search, stamp, chooser] = ["search", "stamp", "file"].map((id) => find(id, HTMLInputElement));
  const dialog = find("open", HTMLDialogElement);
  /** Enter opens the first that matches, so it may have to wait for the answer to the last search. */
  let [searched, isEntered] = [/** @type {string | null} */ (null), false];

  /** @param {string} text */
  const openOrStamp = (text) => ({ [stamp.checked ? "stamp" : "open"]: text });
  const showShelves = startShelves(get("gallery"), connection, (name) => connection.command(openOrStamp(name)));

  function openFirst() {
    if (!isEntered || searched !== search.value) return;
    isEntered = false;
    const first = get("gallery").querySelector("button");
    if (first) first.click();
    else submit(dialog, openOrStamp(search.value));
  }

  search.oninput = () => connection.send({ search: search.value });
  connection.on("gallery", ({ words, shelves }) => {
    showShelves(shelves);
    get("unmatched").hidden = shelves[0].entries.length > 0;
    searched = words;
    openFirst();
  });
  get("find").onsubmit = (event) => {
    event.preventDefault();
    isEntered = true;
    openFirst();
  };
  get("browse").onclick = () => chooser.click();
  chooser.onchange = () => {
    sendFiles(connection, [...(chooser.files ?? [])], stamp.checked);
    chooser.value = "";
    dialog.close();
  };

  /** @param {DragEvent} event */
  function drag(event) {
    event.preventDefault();
    event.stopPropagation();
    get("viewer").classList.toggle("dropping", event.type === "dragover");
    if (event.type !== "drop") return;
    receive(connection, event.dataTransfer, dialog.open && stamp.checked);
    dialog.close();
  }
  for (const kind of /** @type {const} */ (["dragover", "dragleave", "drop"])) get("viewer").addEventListener(kind, drag);
  startClipboard(root, connection);
}
