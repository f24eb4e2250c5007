// The viewer's layout on screens of every size, in the page and in the element.

import assert from "node:assert/strict";
import { click, newPage, open, shows, testsOver } from "./harness.js";
import { serve, siteFiles } from "./host.js";

const test = testsOver("site");

const SCREENS = [[320, 568], [360, 700], [390, 844], [768, 1024]].flatMap(([short, long]) => [[short, long], [long, short]]).concat([[667, 375], [1440, 800]]);

const VIEWER = '(document.querySelector("herschel-life")?.shadowRoot ?? document).getElementById("viewer")';
const WINDOW = { viewport: { width: 1460, height: 1040 } };

/** Runs in the page. Gives the viewer a size, and finds the share of it in which the board can be seen, and all that is wrong with the controls. */
function measure(viewer, [width, height]) {
  const [root, faults] = [viewer.getRootNode(), []];
  Object.assign((root.host ?? document.body).style, { width: `${width}px`, height: `${height}px` });
  const shown = (selector) => [...viewer.querySelectorAll(selector)].filter((element) => element.checkVisibility({ opacityProperty: true }));
  const nameOf = (element) => element.id || element.ariaLabel || element.textContent;
  const shared = (one, other) => {
    const [a, b] = [one, other].map((element) => element.getBoundingClientRect());
    return Math.max(0, Math.min(a.right, b.right) - Math.max(a.left, b.left)) * Math.max(0, Math.min(a.bottom, b.bottom) - Math.max(a.top, b.top));
  };
  // The census scrolls, so its panel stands for it.
  const controls = shown("button:not(#census *), input, a");
  const parts = [...controls, ...shown(".tray, #welcome, #answer, #reason, #notice, #hint, #place, .figure, .figure b")];
  for (const [at, part] of parts.entries()) {
    if (shared(part, viewer) < shared(part, part) - 1) faults.push(`${nameOf(part)} is cut off`);
    const others = parts.slice(at + 1).filter((other) => !part.contains(other) && !other.contains(part));
    faults.push(...others.filter((other) => shared(part, other) > 1).map((other) => `${nameOf(part)} overlaps ${nameOf(other)}`));
  }
  for (const control of controls) {
    const { x, y, width, height } = control.getBoundingClientRect();
    if (Math.min(width, height) < 24) faults.push(`${nameOf(control)} is too small`);
    if (!control.contains(root.elementFromPoint(x + width / 2, y + height / 2))) faults.push(`${nameOf(control)} cannot be pressed`);
  }
  const board = root.getElementById("board");
  const covered = shown(".tray, #welcome").reduce((sum, tray) => sum + shared(tray, board), 0);
  const timeline = root.getElementById("timeline").getBoundingClientRect().toJSON();
  return { screen: `${width}×${height}`, share: (shared(board, board) - covered) / shared(viewer, viewer), faults, timeline };
}

/** The layout follows the viewer's box and not the window, so all sizes are measured at once, with no frame between them. */
const onEachScreen = (page) => page.evaluate(`${JSON.stringify(SCREENS)}.map((size) => (${measure})(${VIEWER}, size))`);

async function check(page, leastShare) {
  const found = await onEachScreen(page);
  assert.deepEqual(found.filter(({ share, faults }) => share <= leastShare || faults.length > 0), []);
}

/** Starts from a pattern in LifeHistory, which has a tray of seven states. */
async function checkEachState(page) {
  await check(page, 0.55);
  await click(page, "Select all");
  await shows(page, "size", /×/);
  await check(page, 0.5);
  await click(page, "What is this?");
  await page.locator("#census button").first().waitFor();
  await page.keyboard.press("Control+c");
  await shows(page, "notice", /Copied|clipboard/);
  await check(page, 0.33);
}

test("the board gets most of any screen, and nothing covers a control", async (t) => {
  const page = await open(t, ["r-pentomino"], WINDOW);
  await check(page, 0.65);
  await click(page, "What is this?");
  await shows(page, "census", /glider/);
  await check(page, 0.5);
  await checkEachState(await open(t, ["r-pentomino", "--rule", "LifeHistory"], WINDOW));
});

test("the answer to Why? and its marks leave room for the board and the controls", async (t) => {
  const page = await open(t, ["r-pentomino"], WINDOW);
  await page.keyboard.type("eEk");
  await shows(page, "verdict", /^It /);
  await check(page, 0.4);
});

test("the first screen leaves room for the board and the controls", async (t) => {
  const page = await open(t, [], { ...WINDOW, reducedMotion: "reduce" });
  await page.locator("#welcome").waitFor();
  await check(page, 0.45);
});

test("the same holds in an element with all the controls", async (t) => {
  const html = `<!doctype html><script type="module" src="herschel.js"></script>
    <herschel-life controls="full" pattern="r-pentomino" rule="LifeHistory"></herschel-life>`;
  const { address } = await serve(t, { ...siteFiles(), "blog.html": html });
  const page = await newPage(t, [address], WINDOW);
  await page.goto(`${address}blog.html`);
  await shows(page, "population", "5");
  await checkEachState(page);
});

test("the timeline holds still while the figures grow, and they stay whole", async (t) => {
  const page = await open(t, ["Gosper glider gun"], WINDOW);
  const timelines = async () => (await onEachScreen(page)).map(({ timeline }) => timeline);
  const before = await timelines();
  await page.keyboard.type(`${"+".repeat(20)}g999999999999999\n`);
  await shows(page, "generation", "999,999,999,999,999");
  await shows(page, "speed", /^step 2\^/);
  assert.deepEqual(await timelines(), before);
  await check(page, 0.65);
});
