// What the dialogs that take text have in common: an error stays in them, beside what was typed.

/** @import { Notify } from "./notices.js" */
/** @import { Command, Connection } from "./protocol.js" */
import { capitalised } from "./notices.js";

/** @type {(dialog: HTMLDialogElement, why: string) => void} */
export function showError(dialog, why) {
  for (const line of dialog.querySelectorAll("[role=alert]")) line.textContent = capitalised(why);
}

/**
 * Opens a dialog with no error in it. A field that had the focus would cover a phone's screen with its keyboard.
 * @type {(dialog: HTMLDialogElement, field?: HTMLInputElement) => void}
 */
export function showForm(dialog, field) {
  showError(dialog, "");
  dialog.oninput = () => showError(dialog, "");
  dialog.showModal();
  if (!matchMedia("(pointer: coarse)").matches) field?.focus();
}

/** @typedef {(dialog: HTMLDialogElement, command: Command) => Promise<void>} Submit */

/**
 * Gives the function that closes a dialog once the host has taken its command.
 * @type {(connection: Connection, notify: Notify) => Submit}
 */
export const submitter = (connection, notify) => (dialog, command) =>
  connection.call({ do: command }).then(
    () => dialog.close(),
    ({ message }) => (dialog.open ? showError(dialog, message) : notify(message, true)),
  );
