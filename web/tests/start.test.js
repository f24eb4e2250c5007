// Starting a pattern: New, the gallery, and errors that stay in their dialogs.

import assert from "node:assert/strict";
import { click, open, poll, shows, testsOver } from "./harness.js";

const test = testsOver("socket", "site");

const PHONE = { viewport: { width: 320, height: 568 }, hasTouch: true, isMobile: true };
const EDGE = 0xc5cedd;

const choose = (page, name) => page.getByRole("radio", { name }).check();
const complains = (page, words) => page.getByRole("dialog").getByRole("alert").filter({ hasText: words }).waitFor();
const card = (page, name) => page.getByRole("button", { name: new RegExp(`^${name} `) }).first();
const pictureOf = (card) => card.locator("canvas").evaluate((canvas) => canvas.width > 1 && canvas.toDataURL());

/** The share of the board's top edge that is drawn. */
function edgeShare(page) {
  return page.locator("#board").evaluate((canvas, colour) => {
    const { data, width, height } = canvas.getContext("2d").getImageData(0, 0, canvas.width, canvas.height);
    const drawnIn = (y) => [...Array(width).keys()].filter((x) => (data[4 * (y * width + x)] << 16) + (data[4 * (y * width + x) + 1] << 8) + data[4 * (y * width + x) + 2] === colour);
    const row = [...Array(height).keys()].map(drawnIn).find((drawn) => drawn.length > 40) ?? [];
    return row.length / (row.at(-1) - row[0] + 1);
  }, EDGE);
}

test("a finger alone sends a glider across a 10×10 board, whose edges show what they are", { chromium: "only there is a finger emulated" }, async (t) => {
  const page = await open(t, ["acorn"], PHONE);
  const tap = (role, name) => page.getByRole(role, { name }).tap();
  for (const [edges, rule, population, isDrawn] of [["dead", "P", "4", (share) => share === 1], ["joined", "T", "5", (share) => share < 0.7]]) {
    await tap("button", /^New/);
    await tap("radio", `Board with ${edges} edges`);
    await tap("radio", "Glider");
    await tap("button", "Create");
    await shows(page, "rule", `B3/S23:${rule}10,10`);
    await poll(async () => isDrawn(await edgeShare(page)), `${edges} edges`);
    await tap("button", /^Run/);
    await shows(page, "generation", /^([4-9]\d|\d{3})$/);
    await shows(page, "population", population);
  }
});

test("New offers rules by name and a random start, and Rule changes them in the same way", async (t) => {
  const page = await open(t, ["acorn"]);
  await click(page, "New");
  await page.getByRole("radio", { name: /^Endless plane/, checked: true }).waitFor();
  await choose(page, /^HighLife .*copies itself/);
  await choose(page, /joined edges/);
  await choose(page, "Random");
  await page.getByLabel("Width").fill("0");
  await click(page, "Create");
  await complains(page, /whole numbers/);
  await page.getByLabel("Width").fill("90");
  await click(page, "Create");
  await shows(page, "rule", "B36/S23:T90,10");
  await shows(page, "population", /^[345]\d\d$/);
  const population = await page.textContent("#population");
  await page.keyboard.press("u");
  await choose(page, /^Seeds/);
  await choose(page, /^Endless plane/);
  await click(page, "OK");
  await shows(page, "rule", "B2/S");
  await shows(page, "population", population);
});

test("New shows on a phone which rule it will keep", { chromium: "only there is a finger emulated" }, async (t) => {
  const page = await open(t, ["WireWorld clock"], PHONE);
  await click(page, "New");
  const rule = await page.getByRole("radio", { name: /^WireWorld/, checked: true }).boundingBox();
  const create = await page.getByRole("button", { name: "Create" }).boundingBox();
  assert.ok(rule.y > 0 && rule.y + rule.height < create.y);
});

test("a typing error stays in its dialog, with what was typed", async (t) => {
  const page = await open(t, ["acorn"]);
  for (const [key, text, words] of [["g", "soon", /whole number/], ["%", "200", /percentage/], ["u", "Lfie", /Unknown rule/], ["o", "acron", /did you mean "acorn"/]]) {
    await page.keyboard.type(`${key}${text}\n`);
    await complains(page, words);
    assert.deepEqual([await page.locator("input:focus").inputValue(), await page.textContent("#notice")], [text, ""]);
    await page.keyboard.press("Backspace");
    assert.equal(await page.locator("dialog[open] [role=alert]").textContent(), "");
    await click(page, key === "o" ? "Close" : "Cancel");
  }
});

test("the gallery has shelves, and the pictures in view move", async (t) => {
  const page = await open(t, ["acorn"]);
  await click(page, "Open");
  const shelf = (name) => page.locator("#gallery section", { has: page.getByRole("heading", { name }) });
  const first = await poll(() => pictureOf(card(page, "glider")), "a picture");
  await poll(async () => (await pictureOf(card(page, "glider"))) !== first, "another picture");
  assert.equal(await shelf("Start here").getByRole("button").count(), 12);
  assert.equal(await pictureOf(card(page, "block")), false);
  await shelf("Still lifes").getByRole("button", { name: /^Show all/ }).click();
  assert.ok((await shelf("Still lifes").getByRole("button").count()) > 100);
  await page.getByRole("searchbox").fill("wireworld clock");
  await page.getByRole("heading", { name: "Start here" }).waitFor({ state: "detached" });
  await card(page, "WireWorld clock").click();
  await shows(page, "rule", "WireWorld");
});

test("under reduced motion the gallery's pictures stand still", async (t) => {
  const page = await open(t, ["acorn"], { reducedMotion: "reduce" });
  await page.keyboard.press("o");
  await poll(() => pictureOf(card(page, "glider")), "a picture");
  // A moving one has room for its journey.
  assert.deepEqual(await card(page, "glider").locator("canvas").evaluate(({ width, height }) => [width, height]), [7, 7]);
});
