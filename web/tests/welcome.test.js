// What a newcomer is told: the first screen, the rules and the hints.

import assert from "node:assert/strict";
import { click, newPage, open, shows, testsOver } from "./harness.js";
import { serve } from "./host.js";
import { openFromGallery, visit } from "./site.js";

const [test, siteTest] = [testsOver("socket", "site"), testsOver("site")];

const welcome = (page) => page.getByRole("region", { name: "Conway's Game of Life" });
const hinted = (page) => page.locator(".hinted").evaluateAll((buttons) => buttons.map(({ id }) => id));

test("the first screen leads to the lessons, the gallery and drawing, and does not come back over a drawing", async (t) => {
  const page = await open(t, []);
  const lessons = await welcome(page).getByRole("link", { name: "Learn" }).evaluate(async ({ href }) => (await fetch(href)).status);
  assert.equal(lessons, 200);
  await click(page, "Gallery");
  await page.getByRole("button", { name: /^Gosper glider gun/ }).first().waitFor();
  await page.keyboard.press("Escape");
  await click(page, "Draw");
  await shows(page, "hint", /^Click to draw/);
  assert.ok(await welcome(page).isHidden());
  await page.mouse.click(800, 400);
  await shows(page, "population", "1");
  await shows(page, "hint", "");
  await page.reload();
  await shows(page, "population", "1");
  assert.ok(await welcome(page).isHidden());
});

test("the first screen draws a name", async (t) => {
  const page = await open(t, []);
  await welcome(page).getByRole("button", { name: "Your name" }).click();
  await page.getByRole("textbox", { name: "Your name" }).fill("Ada");
  await click(page, "Draw it");
  await shows(page, "name", "Ada");
  assert.ok(await welcome(page).isHidden());
});

test("a pattern that was asked for gets no welcome, and each invites Run until it has run", async (t) => {
  const page = await open(t, ["Gosper glider gun"]);
  await shows(page, "hint", /^It is paused/);
  assert.deepEqual([await welcome(page).isHidden(), await hinted(page)], [true, ["run"]]);
  await click(page, "Run");
  await click(page, "Pause");
  await page.getByRole("button", { name: "Run", exact: true }).waitFor();
  assert.deepEqual([await page.textContent("#hint"), await hinted(page)], ["", []]);
  await openFromGallery(page, "glider");
  await shows(page, "hint", /^It is paused/);

  await click(page, "Open");
  await page.getByRole("checkbox").check();
  await page.keyboard.press("Escape");
  await openFromGallery(page, "acorn");
  await shows(page, "population", "7");
});

siteTest("the page says why reduced motion holds a blinker still, and Help gives the rules", async (t) => {
  const page = await open(t, ["blinker"], { reducedMotion: "reduce" });
  await click(page, "Run");
  await shows(page, "hint", /blinkers look still/);
  assert.deepEqual(await hinted(page), ["calm"]);
  await click(page, "Reduce flicker");
  await page.locator("#calm[aria-pressed=false]").waitFor();
  assert.equal(await page.textContent("#hint"), "");
  await click(page, "Help");
  await page.getByRole("link", { name: "Take the lessons" }).waitFor();
  assert.deepEqual(await page.locator("#rules li").allInnerTexts(), [
    "A live cell with two or three live neighbours survives.",
    "Any other live cell dies.",
    "A dead cell with exactly three live neighbours is born.",
  ]);
});

siteTest("a page in one file offers no lessons", async (t) => {
  const { address } = await serve(t, undefined, {});
  const page = await visit(await newPage(t, [address]), `${address}herschel.html`);
  await welcome(page).waitFor();
  assert.equal(await page.locator("a[href]").count(), 0);
  await click(page, "Close the welcome");
  assert.ok(await welcome(page).isHidden());
});
