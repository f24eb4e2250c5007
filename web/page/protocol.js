// The protocol, over any transport.

/** @typedef {string | Record<string, unknown>} Command */
/** @typedef {{do: Command} | {show: string}} Action */
/** @typedef {[title: string, lines: [keys: string, meaning: string, bindings: [string, Action][]][]]} Section */
/** @typedef {[left: number, top: number, right: number, bottom: number]} Outline */
/** @typedef {{text: string, x: number, y: number, size: number, colour: string}} Label */
/** @typedef {{name: string, description: string, facts: string}} GalleryEntry */
/** @typedef {{title: string, caption: string, entries: GalleryEntry[]}} GalleryShelf */
/** @typedef {{rules: [name: string, line: string][], rule: string, name: string | null, grid: string, sides: (number | null)[], isJoined: boolean}} Choices */
/** @typedef {{label: string, colour: string}} Swatch */
/** @typedef {{title: string, summary: string[], census: [string, string][], highlighted: number | null}} Answer */
/** @typedef {{state: number, number: number | null, isOffBoard: boolean}} Tile */
/** @typedef {{title: string, lines: string[], diagram: (Tile | null)[][], next: number | null}} Why */

/** @typedef {{generation: string, population: string}} Counts */

/**
 * @typedef {object} Status
 * @property {string} name
 * @property {boolean} isUnsaved
 * @property {string} generation
 * @property {string} population
 * @property {string} rule
 * @property {string | null} ruleName
 * @property {string} speed
 * @property {string} zoom
 * @property {boolean} isRunning
 * @property {boolean} isFollowing
 * @property {boolean} isLost
 * @property {[birth: string, death: string, other: string] | null} legend
 * @property {boolean} isCalm
 * @property {string | null} destination
 * @property {[first: string, furthest: string, share: number]} timeline
 * @property {number[]} graph
 * @property {string} tool
 * @property {number} state
 * @property {Swatch[]} states
 * @property {string | null} place
 * @property {string | null} selection
 * @property {boolean} isFloating
 * @property {boolean} canOpenPaste
 * @property {[number, number] | null} choice
 * @property {boolean} canUndo
 * @property {boolean} canRedo
 * @property {{text: string, isTrouble: boolean} | null} notice
 * @property {string | null} question
 * @property {"offered" | "searching" | null} parent
 * @property {Answer | null} answer
 * @property {Why | null} why
 */

/**
 * @typedef {object} Frame
 * @property {Status} status
 * @property {[number, number]} counts
 * @property {number} size
 * @property {[number, number]} start
 * @property {number[]} transform From `start`, `size` and outlines to the canvas, as a DOMMatrix takes it.
 * @property {number[][][] | null} shapes Unless they are squares, the corners of the first cell and of those beside it.
 * @property {boolean} hasGrid
 * @property {boolean} hasStones
 * @property {boolean} isJoined
 * @property {{grid: string, outside: string, text: string, floating: string, mark: string}} inks
 * @property {Outline} board
 * @property {Outline | null} selection
 * @property {boolean} canMove
 * @property {Outline | null} floating
 * @property {Outline | null} cursor
 * @property {Outline[]} marks
 * @property {Label[]} labels
 * @property {{cell: Outline | null, neighbours: Outline[]} | null} why
 * @property {string | null} changes For each square, `+`, `x`, `o` or a blank.
 * @property {Counts} exact
 * @property {number} revision Changes with the drawings, a floating paste or their saved marks.
 * @property {number} opening Changes when another pattern is opened.
 */

/**
 * What each kind of reply holds. `lost` comes from this file, with the reason why the connection dropped.
 * @typedef {object} Replies
 * @property {{keys: Section[], mostBytes: number, isServer: boolean}} hello
 * @property {Frame} frame
 * @property {{id: number, error: string | null, value: any} & Counts} return
 * @property {{words: string, shelves: GalleryShelf[]}} gallery
 * @property {string[]} notes
 * @property {string[]} patterns
 * @property {string} clipboard
 * @property {string} download
 * @property {string} error
 * @property {undefined} replaced
 * @property {undefined} quit
 * @property {string} lost
 */

/** @typedef {Uint8Array<ArrayBuffer>} Bytes */

/**
 * Opens a way to a host, which carries whole packets in order.
 * @typedef {(events: {packet: (packet: Uint8Array) => void, lost: (why: string) => void}) => {send: (packet: Uint8Array) => void, close: () => void}} Transport
 */

/** The wait before a transport is opened again, in milliseconds. It doubles while no host answers. */
const RETRY = { least: 350, most: 5000 };
export const NEWLINE = 10;

/** Talks to a host, and opens the transport again whenever it is lost. Each opening begins with `hello`. */
export class Connection {
  #transport;
  /** @type {ReturnType<Transport> | undefined} */
  #channel;
  /** @type {Replies["hello"] | undefined} */
  #hello;
  #replies = new EventTarget();
  #closing = new AbortController();
  #wait = RETRY.least;
  #lastId = 0;
  /** @type {Map<number, {resolve: (result: {value: any, bytes: Bytes}) => void, reject: (error: Error) => void}>} */
  #calls = new Map();
  /** @type {(() => void)[]} */
  #afterHello = [];

  /** Aborts when the connection is closed, so that listeners can end with it. */
  signal = this.#closing.signal;

  /** @param {Transport} transport */
  constructor(transport) {
    this.#transport = transport;
    this.#open();
  }

  /**
   * @template {keyof Replies} Kind
   * @param {Kind} kind
   * @param {(reply: Replies[Kind], bytes: Bytes) => void} listener
   */
  on(kind, listener) {
    this.#replies.addEventListener(kind, (event) => {
      const { reply, bytes } = /** @type {CustomEvent} */ (event).detail;
      listener(reply, bytes);
    });
  }

  /**
   * A request is dropped if no host is there.
   * @param {unknown} request
   * @param {ArrayBuffer | Uint8Array} [bytes]
   */
  send(request, bytes) {
    const packet = packetOf(request, bytes);
    const refusal = this.#refusalOf(packet.length);
    if (refusal) this.#emit("error", refusal);
    else if (this.#hello) this.#channel?.send(packet);
  }

  /** @param {Command} command */
  command(command) {
    this.send({ do: command });
  }

  /** @type {(file: File, isStamp: boolean) => Promise<void>} */
  async sendFile(file, isStamp) {
    const refusal = this.#refusalOf(file.size);
    if (refusal) return this.#emit("error", refusal);
    await file.arrayBuffer().then(
      (bytes) => this.send({ file: { name: file.name, isStamp } }, bytes),
      () => this.#emit("error", `${file.name} cannot be read`),
    );
  }

  /**
   * A call waits for a host to be there. It fails if that refuses it or is lost.
   * @param {unknown} what
   * @param {ArrayBuffer | Uint8Array} [bytes]
   * @returns {Promise<{value: any, bytes: Bytes}>}
   */
  call(what, bytes) {
    return new Promise((resolve, reject) => {
      this.signal.throwIfAborted();
      const id = ++this.#lastId;
      const packet = packetOf({ call: { id, what } }, bytes);
      const send = () => {
        const refusal = this.#refusalOf(packet.length);
        if (refusal) this.#settle(id, refusal);
        else this.#channel?.send(packet);
      };
      this.#calls.set(id, { resolve, reject });
      if (this.#hello) send();
      else this.#afterHello.push(send);
    });
  }

  close(why = "the connection was closed") {
    this.#closing.abort(new Error(why));
    this.#drop(why);
  }

  #open() {
    if (this.signal.aborted) return;
    const channel = this.#transport({
      packet: (packet) => channel === this.#channel && this.#receive(/** @type {Bytes} */ (packet)),
      lost: (why) => channel === this.#channel && this.#lose(why),
    });
    this.#channel = channel;
  }

  /** @param {Bytes} packet */
  #receive(packet) {
    const end = packet.indexOf(NEWLINE);
    const message = JSON.parse(new TextDecoder().decode(packet.subarray(0, end)));
    const [kind, reply] = typeof message === "string" ? [message] : Object.entries(message)[0];
    const bytes = packet.subarray(end + 1);
    if (kind === "hello") [this.#hello, this.#wait] = [reply, RETRY.least];
    this.#emit(kind, reply, bytes);
    if (kind === "hello") this.#afterHello.splice(0).forEach((send) => send());
    if (kind === "return") this.#settle(reply.id, reply.error, reply.value, bytes);
    if (kind === "quit" || kind === "replaced") this.close();
  }

  /** @param {string} why */
  #lose(why) {
    this.#drop(why);
    this.#wait = Math.min(2 * this.#wait, RETRY.most);
    setTimeout(() => this.#open(), this.#wait);
    this.#emit("lost", why);
  }

  /** @param {string} why */
  #drop(why) {
    const channel = this.#channel;
    [this.#channel, this.#hello, this.#afterHello] = [undefined, undefined, []];
    channel?.close();
    for (const id of this.#calls.keys()) this.#settle(id, why);
  }

  /** @type {(id: number, error: string | null, value?: unknown, bytes?: Bytes) => void} */
  #settle(id, error, value, bytes = new Uint8Array()) {
    if (error === null) this.#calls.get(id)?.resolve({ value, bytes });
    else this.#calls.get(id)?.reject(new Error(error));
    this.#calls.delete(id);
  }

  /** @param {number} size */
  #refusalOf(size) {
    if (!this.#hello || size <= this.#hello.mostBytes) return;
    const advice = this.#hello.isServer ? "; name a larger file on the command line" : "";
    return `the page opens up to ${this.#hello.mostBytes >> 20} MiB${advice}`;
  }

  /** @type {(kind: string, reply?: unknown, bytes?: Bytes) => void} */
  #emit(kind, reply, bytes) {
    this.#replies.dispatchEvent(new CustomEvent(kind, { detail: { reply, bytes } }));
  }
}

/**
 * @param {unknown} request
 * @param {ArrayBuffer | Uint8Array} [bytes]
 */
function packetOf(request, bytes = new Uint8Array()) {
  const line = new TextEncoder().encode(`${JSON.stringify(request)}\n`);
  const packet = new Uint8Array(line.length + bytes.byteLength);
  packet.set(line);
  packet.set(ArrayBuffer.isView(bytes) ? bytes : new Uint8Array(bytes), line.length);
  return packet;
}
