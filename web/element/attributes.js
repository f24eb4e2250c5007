// What an element's attributes and content ask of its host.

/** @typedef {[what: object, bytes?: ArrayBuffer | Uint8Array]} Call */

/** The attributes that give a pattern, and those that say how to read it. */
export const SOURCES = ["link", "src", "pattern"];
export const OPTIONS = ["rule", "board", "wrap", "at", "size", "invert"];

const USUAL_RATE = 15;

/**
 * Templates write `false` for a switch that is off. Undefined if the attribute is absent.
 * @type {(element: Element, name: string) => boolean | undefined}
 */
export const switchOf = (element, name) => (element.hasAttribute(name) ? element.getAttribute(name) !== "false" : undefined);

/** @param {Element} element */
export function controlsOf(element) {
  const controls = element.getAttribute("controls") || "play";
  if (controls === "none" || controls === "play" || controls === "full") return controls;
  throw new Error(`controls is none, play or full, not "${controls}"`);
}

/** @param {Element} element */
export function rateOf(element) {
  const speed = element.getAttribute("speed") ?? USUAL_RATE;
  if (Number(speed) > 0 && Number(speed) < Infinity) return Number(speed);
  throw new Error(`speed is a number of generations a second, not "${speed}"`);
}

/** @param {Element} element */
export const themeOf = (element) => element.getAttribute("theme") ?? (matchMedia("(prefers-color-scheme: dark)").matches ? "dark" : "light");

/**
 * The call that opens this text, or else the element's own pattern.
 * @type {(element: Element, text: string | undefined, signal: AbortSignal) => Promise<Call>}
 */
export async function openingOf(element, text, signal) {
  const [link, src, pattern, rule, board, at, size, theme] = [...SOURCES, "rule", "board", "at", "size", "theme"].map((name) => element.getAttribute(name) ?? undefined);
  const [wrap, invert] = ["wrap", "invert"].map((name) => switchOf(element, name));
  const options = { rule, board, wrap, at, size, invert, theme, follows: controlsOf(element) !== "full", followsScript: true, force: true };
  if (text === undefined && link !== undefined) return [{ openLink: link.slice(link.indexOf("#") + 1) }];
  if (text === undefined && src !== undefined) {
    const url = new URL(src, element.baseURI);
    return [{ open: { ...options, name: url.pathname.split("/").pop() } }, await fetchFile(url, signal)];
  }
  const typed = dedent(text ?? pattern ?? contentOf(element));
  // One line may be a name or a recipe. More are a file, unless they are lettering.
  if (typed.includes("\n") && !/^text:/i.test(typed)) return [{ open: options }, new TextEncoder().encode(typed)];
  return [{ open: { ...options, pattern: typed || undefined } }];
}

/** @type {(url: URL, signal: AbortSignal) => Promise<ArrayBuffer>} */
async function fetchFile(url, signal) {
  const response = await fetch(url, { signal }).catch(() => {
    throw new Error(`cannot fetch ${url}; a file on another host needs CORS`);
  });
  if (!response.ok) throw new Error(`cannot fetch ${url}: status ${response.status}`);
  const content = await response.arrayBuffer();
  if (content.byteLength === 0) throw new Error(`the file ${url} is empty`);
  return content;
}

/** @param {Node | null} node */
const isBlock = (node) => node instanceof Element && node.matches("p, div");

/**
 * Forums and blogs end a line with `<br>`, often with a newline after it, or put each line in a block.
 * @type {(node: Node) => string}
 */
function contentOf(node) {
  if (node instanceof HTMLBRElement) return node.nextSibling?.nodeValue?.startsWith("\n") ? "" : "\n";
  if (node instanceof Text) {
    const text = node.data.replaceAll("\u00a0", " ");
    return isBlock(node.previousSibling) || isBlock(node.nextSibling) ? text.trim() : text;
  }
  let text = "";
  for (const child of node.childNodes) {
    if (isBlock(child) && /[^\n]$/.test(text)) text += "\n";
    text += isBlock(child) ? `${contentOf(child).trimEnd()}\n` : contentOf(child);
  }
  return text;
}

/**
 * Removes the indentation that all lines share. The first may follow the tag, so it does not count.
 * @param {string} text
 */
function dedent(text) {
  const [first, ...rest] = text.trimEnd().split("\n");
  const indents = rest.map((line) => line.search(/\S/)).filter((indent) => indent >= 0);
  const shared = indents.reduce((least, indent) => Math.min(least, indent), Infinity);
  return [first.trimStart(), ...rest.map((line) => line.slice(shared))].join("\n").replace(/^\s*\n/, "");
}
