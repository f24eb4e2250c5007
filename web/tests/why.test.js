// "Why?", the marks of births and deaths, and the editing that a newcomer expects.

import assert from "node:assert/strict";
import { click, extent, open, poll, shows, testsOver } from "./harness.js";

const test = testsOver("socket", "site");

const [ALIVE, BORN] = [0x9be3ff, 0xffd24a];
const TOUCH = { chromium: "Firefox's driver has no fingers" };
const PHONE = { viewport: { width: 375, height: 667 }, hasTouch: true, isMobile: true };

/** The place that is so many cells of 20 px from the middle of the board, where a fitted pattern's middle is. */
async function place(page, across, down) {
  const { x, y, width, height } = await page.locator("#board").boundingBox();
  return { x: x + width / 2 + 20 * across, y: y + height / 2 + 20 * down };
}

async function swipe(page, from, to) {
  const session = await page.context().newCDPSession(page);
  for (const [type, ...touchPoints] of [["touchStart", await place(page, ...from)], ["touchMove", await place(page, ...to)], ["touchEnd"]]) {
    await session.send("Input.dispatchTouchEvent", { type, touchPoints });
  }
}

test("pointing at a cell tells why it will live or die, and a switch marks them all", async (t) => {
  const page = await open(t, ["blinker", "--rule", "B36/S23"]);
  await shows(page, "rule-name", "HighLife");
  await click(page, "Why?");
  await shows(page, "sentences", /^Point at any cell/);
  const { x, y } = await place(page, 0, -1);
  await page.mouse.click(x, y);
  await shows(page, "verdict", "It will be born");
  await shows(page, "sentences", /has 3 live neighbours\.A dead cell with 3 or 6 live neighbours is born\./);
  await shows(page, "diagram", "123→");
  await click(page, "Next generation");
  await shows(page, "verdict", "It will die");
  await click(page, "Mark all");
  await page.getByText("will be born", { exact: true }).waitFor();
  assert.ok((await extent(page, BORN))[0] > 40);
  await click(page, "Close Why?");
  await page.locator("#reason").waitFor({ state: "hidden" });
  assert.equal(await page.textContent("#name"), "blinker");
});

test("a finger asks why, carries a paste, and drags what it placed", TOUCH, async (t) => {
  const page = await open(t, ["blinker"], PHONE);
  await click(page, "Why?");
  await shows(page, "verdict", "Why\\?");
  await swipe(page, [3, 3], [0, 0]);
  await shows(page, "verdict", "It will survive");
  await click(page, "Why?");
  await page.evaluate(() => navigator.clipboard.writeText("x = 1, y = 1\no!"));
  await click(page, "Paste");
  await page.getByRole("button", { name: "Open it" }).waitFor();
  await swipe(page, [-3, 3], [4, 0]);
  await shows(page, "size", "1×1");
  await swipe(page, [4, 0], [0, 5]);
  await poll(async () => `${await extent(page, ALIVE)}`.startsWith("59,"), "the cell's move");
  await shows(page, "population", "4");
});

test("a glider that leaves the view is followed, and a button finds one that was left behind", async (t) => {
  const page = await open(t, ["glider"]);
  await page.keyboard.type("g400\n");
  await page.locator("#follow[aria-pressed=true]").waitFor();
  assert.deepEqual(await extent(page, ALIVE), [59, 59]);
  for (let times = 0; times < 12; times++) await page.keyboard.press("ArrowLeft");
  await click(page, "Find the pattern");
  await page.locator("#lost").waitFor({ state: "hidden" });
  assert.deepEqual(await extent(page, ALIVE), [59, 59]);
});
