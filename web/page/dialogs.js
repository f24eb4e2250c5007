// The dialogs. The gallery's content is in gallery.js.

/** @import { Root } from "./dom.js" */
/** @import { Submit } from "./forms.js" */
/** @import { Connection } from "./protocol.js" */
import { make, within } from "./dom.js";
import { showForm } from "./forms.js";
import { startSetup } from "./setup.js";

/**
 * For each command that takes text: its label, an example, and what to suggest.
 * @type {Record<string, [string, string, string]>}
 */
const PROMPTS = {
  goTo: ["Go to generation", "Forwards or back, such as 5206, 1e9 or 2^100.", ""],
  fill: ["Fill at random", "The percentage of live cells, for the selection, the board or the middle of the view.", "50"],
};

/**
 * @param {Root} root
 * @param {Connection} connection
 * @param {Submit} submit
 */
export function startDialogs(root, connection, submit) {
  const { find, get, write } = within(root);
  const showSetup = startSetup(root, connection, submit);

  /** @param {string} id */
  const dialog = (id) => find(id, HTMLDialogElement);

  /** @param {string} kind */
  function showDialog(kind) {
    if (kind === "notes" || kind === "patterns") return connection.send(kind);
    if (kind === "new" || kind === "rule") return showSetup(kind === "new");
    if (kind === "save") connection.command("save");
    if (kind === "open") {
      find("find", HTMLFormElement).reset();
      connection.send({ search: "" });
      return showForm(dialog(kind), find("search", HTMLInputElement));
    }
    if (!(kind in PROMPTS)) {
      dialog(kind).showModal();
      return /** @type {HTMLElement | null} */ (dialog(kind).querySelector("[aria-pressed=true]"))?.focus();
    }

    const [[label, example, suggestion], typed] = [PROMPTS[kind], find("typed", HTMLInputElement)];
    write("label", label);
    write("example", example);
    typed.value = suggestion;
    get("typing").onsubmit = (event) => {
      event.preventDefault();
      submit(dialog("prompt"), { [kind]: typed.value });
    };
    showForm(dialog("prompt"));
    typed.select();
  }

  /** @type {string | null} */
  let asked = null;

  /**
   * Shows the editor's question for as long as it has one.
   * @param {string | null} question
   * @param {boolean} isUnsaved
   */
  function ask(question, isUnsaved) {
    if (question === asked) return;
    write("yes", isUnsaved ? "Discard them" : "Yes");
    write("no", isUnsaved ? "Keep editing" : "No");
    get("rescue").hidden = !isUnsaved;
    write("asked", (asked = question) ?? "");
    if (question) dialog("question").showModal();
    else dialog("question").close();
  }

  /** @param {string} words */
  function end(words) {
    write("ending", words);
    dialog("ended").showModal();
  }

  for (const each of root.querySelectorAll("dialog:not([role])")) {
    each.setAttribute("closedby", "any");
  }
  for (const button of dialog("save").querySelectorAll("button")) {
    if (button.dataset.export) button.onclick = () => connection.send({ export: button.dataset.export });
  }
  // The close event is asynchronous, so another question may be open by then.
  dialog("question").onclose = () => asked && !dialog("question").open && connection.command("cancel");
  get("rescue").onclick = () => showDialog("save");
  dialog("question").onkeydown = (event) => {
    const buttons = [...dialog("question").querySelectorAll("button")];
    if (event.ctrlKey || event.metaKey || event.altKey) return;
    buttons.find((button) => button.getAttribute("aria-keyshortcuts") === event.key.toLowerCase() && !button.hidden)?.click();
  };
  dialog("ended").onclose = () => dialog("ended").showModal();
  connection.on("notes", (lines) => {
    write("written", lines.join("\n"));
    dialog("notes").showModal();
  });
  let chosen = 1;
  connection.on("frame", ({ status }) => (chosen = status.choice?.[0] ?? 1));
  connection.on("patterns", (titles) => {
    const buttons = titles.map((title, at) => {
      const button = make("button", make("b", `${at + 1}`), " ", title);
      [button.ariaPressed, button.dataset.close] = [`${at + 1 === chosen}`, ""];
      button.onclick = () => connection.command({ choose: at + 1 });
      return button;
    });
    get("titles").replaceChildren(...buttons);
    dialog("patterns").showModal();
    buttons[chosen - 1]?.focus();
  });
  connection.on("replaced", () => end("The viewer is now open in another tab. Reload to bring it back here."));
  let hasDownloaded = false;
  connection.on("download", () => (hasDownloaded = true));
  connection.on("quit", () => {
    const copies = "Download started. If it did not arrive, the viewer's terminal names a copy of any edits in it. ";
    end(`${hasDownloaded ? copies : ""}The viewer has stopped. You can close this tab.`);
  });
  return { showDialog, ask };
}
