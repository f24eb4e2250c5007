// The whole viewer. It knows nothing of Life: it sends what the user does, and draws what comes back.

/** @import { Root } from "./dom.js" */
/** @import { Connection } from "./protocol.js" */
import { startBoard } from "./board.js";
import { startDialogs } from "./dialogs.js";
import { download, isEmbedded, within } from "./dom.js";
import { submitter } from "./forms.js";
import { startGallery } from "./gallery.js";
import { startHelp } from "./help.js";
import { startHints } from "./hints.js";
import { startKeys } from "./keys.js";
import { startNotices } from "./notices.js";
import { startOwn } from "./own.js";
import { startPointer } from "./pointer.js";
import { startRecording } from "./recording.js";
import { startShare } from "./share.js";
import { startStatus } from "./status.js";
import { startWelcome } from "./welcome.js";
import { startWhy } from "./why.js";

/**
 * It lasts until the connection is closed.
 * @param {Root} root Holds the body of index.html.
 * @param {Connection} connection
 * @param {{share?: Parameters<typeof startShare>[3]}} [options]
 */
export function startViewer(root, connection, options = {}) {
  const canvas = within(root).find("board", HTMLCanvasElement);
  const notify = startNotices(root, connection);
  const submit = submitter(connection, notify);
  const { showDialog, ask } = startDialogs(root, connection, submit);
  const showStatus = startStatus(root, connection);
  const showWhy = startWhy(root);
  const surface = startBoard(canvas, connection, (frame) => {
    showStatus(frame);
    showWhy(frame);
    ask(frame.status.question, frame.status.isUnsaved);
  });
  startPointer(root, connection, surface);
  startKeys(root, connection, showDialog);
  startHelp(root, connection);
  startHints(root, connection);
  startGallery(root, connection, submit);
  startOwn(root, connection);
  startRecording(root, connection, notify);
  startShare(root, connection, { notify }, options.share);
  connection.on("download", download);

  if (!isEmbedded(root)) canvas.focus();
  return { notify, showDialog, welcome: startWelcome(root, connection) };
}
