// The gallery's cards. One gets its picture when it comes into view, and gives it up when it leaves.

/** @import { Bytes, Connection, GalleryEntry, GalleryShelf } from "./protocol.js" */
import { PALETTE_BYTES, colourIn } from "./board.js";
import { make } from "./dom.js";

/** The cards that a shelf shows until more are asked for. One that has only a few more shows them all. */
const FIRST_CARDS = 8;
const FRAME_MILLISECONDS = 110;

/** @typedef {{image: ImageData, bytes: Bytes, count: number, frame: number}} Film */

/**
 * Returns the function that fills the container.
 * @type {(container: HTMLElement, connection: Connection, choose: (name: string) => void) => (shelves: GalleryShelf[]) => void}
 */
export function startShelves(container, connection, choose) {
  /** The canvases in view, each with its film once that has come. @type {Map<HTMLCanvasElement, Film | null>} */
  const inView = new Map();
  let [isFetching, timer] = [false, 0];

  const observer = new IntersectionObserver((changes) => {
    for (const { target, isIntersecting } of changes) {
      const canvas = /** @type {HTMLCanvasElement} */ (target);
      if (isIntersecting) inView.set(canvas, null);
      else inView.delete(canvas);
    }
    if (!isFetching) fetchFilms();
    if (!timer) play();
  });

  /** One at a time, so that a click never waits behind many. */
  async function fetchFilms() {
    isFetching = true;
    for (const [canvas, film] of inView) {
      if (film) continue;
      const moves = !matchMedia("(prefers-reduced-motion: reduce)").matches;
      const reply = await connection.call({ thumbnail: { name: canvas.dataset.name, moves } }).catch(() => null);
      if (!reply || !inView.has(canvas)) continue;
      [canvas.width, canvas.height] = reply.value;
      canvas.style.background = `rgb(${reply.bytes.subarray(0, 3)})`;
      const count = (reply.bytes.length - PALETTE_BYTES) / (canvas.width * canvas.height);
      // Half way through, what starts as a speck has something to show.
      const arrived = { image: new ImageData(canvas.width, canvas.height), bytes: reply.bytes, count, frame: count >> 1 };
      inView.set(canvas, arrived);
      advance(canvas, arrived);
    }
    isFetching = false;
  }

  /** @type {(canvas: HTMLCanvasElement, film: Film) => void} */
  function advance(canvas, film) {
    film.frame = (film.frame + 1) % film.count;
    colourIn(film.image, film.bytes, film.bytes.subarray(PALETTE_BYTES + film.frame * canvas.width * canvas.height));
    canvas.getContext("2d")?.putImageData(film.image, 0, 0);
  }

  function play() {
    for (const [canvas, film] of inView) if (film && film.count > 1 && !document.hidden) advance(canvas, film);
    timer = inView.size && setTimeout(play, FRAME_MILLISECONDS);
  }

  /** @param {GalleryEntry} entry */
  function card({ name, description, facts }) {
    const canvas = Object.assign(make("canvas"), { width: 1, height: 1 });
    const button = make("button", canvas, make("b", name), " ", make("span", description), " ", make("small", facts));
    [canvas.dataset.name, button.dataset.close, button.className] = [name, "", "card"];
    button.onclick = () => choose(name);
    observer.observe(canvas);
    return button;
  }

  /** @param {GalleryShelf} shelf */
  function section({ title, caption, entries }) {
    const heading = title ? [make("h3", title), make("p", caption)] : [];
    if (!title || entries.length <= 1.5 * FIRST_CARDS) return make("section", ...heading, ...entries.map(card));
    const more = Object.assign(make("button", `Show all ${entries.length}`), { className: "outlined" });
    more.onclick = () => {
      const rest = entries.slice(FIRST_CARDS).map(card);
      more.replaceWith(...rest);
      rest[0].focus({ preventScroll: true });
    };
    return make("section", ...heading, ...entries.slice(0, FIRST_CARDS).map(card), more);
  }

  return (shelves) => {
    observer.disconnect();
    inView.clear();
    container.replaceChildren(...shelves.map(section));
    container.scrollTop = 0;
  };
}
