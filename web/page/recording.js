// Records the board as it is seen, with the browser's own video encoder.

/** @import { Root } from "./dom.js" */
/** @import { Notify } from "./notices.js" */
/** @import { Connection } from "./protocol.js" */
import { download, within } from "./dom.js";

/** A clip is held in memory until it ends. */
const MOST_SECONDS = 120;
/** Cells are fine detail, which the usual rate blurs. */
const BITS_A_SECOND = 8e6;

/** @type {(root: Root, connection: Connection, notify: Notify) => void} */
export function startRecording(root, connection, notify) {
  const { find, get, write } = within(root);
  const canvas = find("board", HTMLCanvasElement);

  function record() {
    const stream = canvas.captureStream();
    const recorder = new MediaRecorder(stream, { videoBitsPerSecond: BITS_A_SECOND });
    const stem = get("name").textContent.replace(/\.\w+$/, "").toLowerCase().match(/[\p{L}\p{N}]+/gu)?.join("-").slice(0, 60) ?? "clip";
    recorder.start();

    let seconds = 0;
    function tick() {
      write("recorded", `${Math.floor(seconds / 60)}:${`${seconds % 60}`.padStart(2, "0")}`);
      // A board that stands still gives the recorder no frame, unless it is drawn on.
      canvas.getContext("2d")?.drawImage(canvas, 0, 0);
      // The clip rests on its start, which may be a name or a face.
      if (seconds === 1) connection.command("play");
      if (seconds++ === MOST_SECONDS) recorder.stop();
    }
    const clock = setInterval(tick, 1000);
    tick();
    [get("recording").hidden, get("record").hidden] = [false, true];
    get("stop-recording").onclick = () => recorder.stop();
    connection.signal.addEventListener("abort", () => recorder.stop());

    recorder.ondataavailable = ({ data }) => {
      if (data.size === 0) return notify("nothing was recorded", true);
      const name = `${stem}.${data.type.includes("mp4") ? "mp4" : "webm"}`;
      download(name, data);
      notify(`download started: ${name}`, false);
    };
    recorder.onstop = () => {
      clearInterval(clock);
      for (const track of stream.getTracks()) track.stop();
      [get("recording").hidden, get("record").hidden] = [true, false];
    };
  }

  get("record").onclick = () => {
    try {
      record();
    } catch {
      notify("this browser cannot record video; download a GIF instead", true);
    }
  };
}
