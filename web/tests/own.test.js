// Starting from words or a picture, and recording a clip.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { click, download, downloadOf, open, shows, testsOver, until } from "./harness.js";

const test = testsOver("socket", "site");

/** Hands the page a picture that the browser has encoded: a ramp from black at the top to white, cut to `length` bytes. */
function give(page, event, name, [width, height], length) {
  const hand = async (board, [event, name, width, height, length]) => {
    const canvas = new OffscreenCanvas(width, height);
    const context = canvas.getContext("2d");
    for (let y = 0; y < height; y++) {
      context.fillStyle = `hsl(0 0% ${(100 * (y + 0.5)) / height}%)`;
      context.fillRect(0, y, width, 1);
    }
    const data = new DataTransfer();
    data.items.add(new File([(await canvas.convertToBlob({ type: `image/${name.split(".")[1]}` })).slice(0, length)], name));
    // Firefox empties the data that a script gives to the constructor of a paste.
    board.dispatchEvent(Object.assign(new Event(event, { bubbles: true }), { dataTransfer: data, clipboardData: data }));
  };
  return page.locator("#board").evaluate(hand, [event, name, width, height, length]);
}

test("words become cells, and a letter that the font lacks is told in the dialog", async (t) => {
  const page = await open(t, ["text:Hi"]);
  await shows(page, "population", "26");
  await click(page, "Open");
  await page.locator("#open [data-words]").click();
  await page.locator("#lettering").fill("L李");
  await page.keyboard.press("Enter");
  await shows(page, "words-error", /^The font has no "李"/);
  await page.locator("#lettering").fill("L\nL");
  await click(page, "Draw it");
  await shows(page, "name", "L L");
  await shows(page, "population", "22");
  assert.ok(await page.locator("#words").isHidden());
});

test("a picture is dropped or pasted, a photograph is shrunk, and one that is cut short is refused", async (t) => {
  const page = await open(t, ["glider"], { colorScheme: "light" });
  await give(page, "paste", "small.png", [5, 4]);
  await shows(page, "name", "small");
  await shows(page, "population", "10");
  await give(page, "drop", "cut.jpeg", [450, 600], 2000);
  await shows(page, "notice", /cannot be decoded/);
  await give(page, "drop", "me.jpeg", [450, 600]);
  await shows(page, "name", "me");
  const rle = readFileSync(await download(page, "RLE"), "utf8");
  assert.match(rle, /dark parts of a picture of 450×600 pixels, in 225×300 cells[^]*x = 225, .*\n\d+o/);
});

test("a clip is recorded until it is stopped", async (t) => {
  const page = await open(t, ["acorn"]);
  await click(page, "Save");
  await click(page, /Record a clip/);
  await until(page, () => parseInt(document.getElementById("generation").textContent) > 10);
  const path = await downloadOf(page, () => click(page, "Stop recording"));
  assert.match(path, /acorn\.webm$/);
  const clip = readFileSync(path);
  assert.ok(clip.readUInt32BE(0) === 0x1a45dfa3 && clip.length > 2000, `${clip.length} bytes`);
  await page.locator("#recording").waitFor({ state: "hidden" });
});
