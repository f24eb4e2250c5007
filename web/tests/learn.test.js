// The lessons of learn.html.

import assert from "node:assert/strict";
import { click, newContext, newPage, open, poll, shows, testsOver, until } from "./harness.js";
import { serve, siteFiles, STRICT } from "./host.js";

const test = testsOver("site");
const KEY = "herschel lessons /some/folder/";
const PHONE = { viewport: { width: 320, height: 568 } };

/** For each lesson, answers in turn: the cells to switch after Start again, as row and column, and the verdict. */
const ANSWERS = {
  neighbours: [
    ["22 23 55", /^Not yet.*2 live neighbours, so it stays dead.*× Row 5, column 5 does not touch.*2 Row 2, column 3 is live neighbour number 2/],
    ["22 34 43", /Right.*3 live neighbours, so it is born/],
  ],
  "dying-out": [
    ["22", /^Not yet.*× Row 2, column 2 has 1 live neighbour, so it dies.*\+ Row 3, column 3 has 2 live neighbours, so it survives/],
    ["33", /Right/],
  ],
  "still-lifes": [
    ["", /^Not yet.*needs some live cells/],
    ["12 13 14", /^Not yet.*\+ A cell just off the grid has 3 live neighbours, so it is born/],
    ["12 21 23 32", /Right.*tub/],
  ],
  blinker: [
    ["23 33", /^Not yet.*\+ Row 4, column 3 has 3 live neighbours, so it is born\.$/],
    ["23 33 43", /Right/],
  ],
  glider: [
    ["33", /^Not yet.*× Row 3, column 3 is dead in a glider.*\+ Row 4, column 2 is alive in a glider/],
    ["42", /Right.*travels.*every 4 generations/],
  ],
  "stop-a-glider": [
    ["11 88", /^Not yet. A glider gets away\.× Row 8, column 8 has 0 live neighbours, so it dies\.↘.? Row 5, column 5 is open, and in the glider's path/],
    ["66 67 76 77", /Right.*Nothing gets away/],
  ],
  "five-cells": [
    ["11", /^Not yet.*exactly five\.1 Row 1, column 1 is live cell number 1/],
    ["31 32 33 34 35", /^Not yet.*after 6 generations, with 12 cells/],
    ["23 24 33 43 55", /^Not yet.*× Row 5, column 5 is dead in the nearest.*\+ Row 3, column 2 is alive in the nearest/],
    ["23 24 32 33 43", /Right.*1,103 generations, with 116 cells/],
  ],
  gun: [
    ["31 66", /^Not yet.*broken.*\+ Row 7, column 4 is alive in Gosper's gun\.$/],
    ["31 66 74", /Right.*every 30 generations/],
  ],
  "other-rules": [
    ["22 23 42 43 32", /^Not yet.*× Row 3, column 2 has 1 live neighbour, so it dies\.$/],
    ["22 23 42 43", /Right/],
  ],
  "life-in-life": [
    ["11", /^Not yet.*dies out after 1 generation\..*× Row 1, column 1 has 0 live neighbours/],
    ["11 12 21 22", /^Not yet.*never changes.*= Row 1, column 1 has 3 live neighbours, so it survives/],
    ["32 33 34", /Right.*every 2 generations/],
  ],
};

const cellOf = (page, [row, column]) => page.getByRole("grid").last().getByRole("button", { name: `Row ${row}, column ${column}` });
const verdictOf = (page) => page.locator("section:visible .verdict:is([data-kind=right], [data-kind=wrong])").textContent();
const watched = (page) => page.locator("section:visible .watch herschel-life");

async function answer(page, cells) {
  await click(page, "Start again");
  for (const cell of cells.match(/\d\d/g) ?? []) await cellOf(page, cell).dispatchEvent("click");
  await click(page, "Check");
  return verdictOf(page);
}

async function openLesson(t, id, options) {
  const host = await serve(t);
  const page = await newPage(t, [host.address], options);
  await page.goto(`${host.address}learn.html#${id}`);
  return page;
}

async function followToViewer(page) {
  await page.goto(await page.getByRole("link", { name: "Open in the full viewer" }).evaluate(({ href }) => href));
}

test("each lesson refuses a wrong answer and takes a right one, on a small phone", async (t) => {
  const page = await openLesson(t, "", { ...PHONE, reducedMotion: "reduce" });
  await page.getByRole("link", { name: "A cell and its neighbours" }).click();
  for (const [done, [id, answers]] of Object.entries(ANSWERS).entries()) {
    await page.locator(`#${id}`).waitFor();
    for (const [cells, verdict] of answers) {
      await shows(page, "progress", `${done} of 10 done`);
      assert.match(await answer(page, cells), verdict);
    }
    assert.ok(await page.evaluate(() => document.documentElement.scrollWidth <= innerWidth), `${id} is too wide`);
    await page.getByRole("link", { name: /^Next:|^Finish/ }).click();
  }
  await page.reload();
  await shows(page, "finished", /done them all/);
  await click(page, "Forget my progress");
  await shows(page, "progress", "0 of 10 done");
});

test("a link to a lesson shows the top of the page", async (t) => {
  const page = await openLesson(t, "blinker", PHONE);
  await watched(page).evaluate((life) => life.ready);
  assert.equal(await page.evaluate(() => scrollY), 0);
});

test("a lesson can be done by keys, marks have words, and the pattern runs", { chromium: "one browser is enough" }, async (t) => {
  const page = await openLesson(t, "blinker");
  const press = async (keys) => {
    for (const key of keys.split(" ")) await page.keyboard.press(key);
  };
  await press("Tab Tab ArrowUp ArrowRight ArrowRight ArrowDown Space ArrowDown Space Tab Enter");
  assert.match(await verdictOf(page), /^Not yet/);
  assert.equal(await cellOf(page, "43").textContent(), "+");
  assert.equal(await cellOf(page, "43").getAttribute("aria-label"), "Row 4, column 3, has 3 live neighbours, so it is born");
  await press("Shift+Tab ArrowDown Space Tab Enter");
  assert.match(await verdictOf(page), /Right/);
  await watched(page).scrollIntoViewIfNeeded();
  await poll(() => watched(page).evaluate((life) => life.generation > 0n), "a generation");
});

test("the metapixels load only in their lesson, run the reader's pattern, zoom out and open in the viewer", { chromium: "one browser is enough" }, async (t) => {
  const page = await openLesson(t, "gun", { serviceWorkers: "block", reducedMotion: "reduce" });
  await watched(page).evaluate((life) => life.ready);
  assert.ok(await page.evaluate(() => performance.getEntriesByType("resource").every(({ name }) => !name.includes("metapixels"))));
  await page.evaluate(() => (location.hash = "life-in-life"));
  await page.locator("#life-in-life").waitFor();
  await answer(page, "32 33 34");
  await page.getByRole("slider").fill("50");
  const litTiles = () => watched(page).locator("canvas").evaluate((canvas) => {
    const { width, height } = canvas;
    const { data } = canvas.getContext("2d").getImageData(0, 0, width, height);
    const side = (0.8 * Math.min(width, canvas.getRootNode().host.clientHeight)) / 8;
    const isLit = (column, row) => data[4 * (Math.round(height / 2 + (row - 3.5) * side) * width + Math.round(width / 2 + (column - 3.5) * side))] !== data[0];
    return [1, 2, 3, 4, 5, 6].flatMap((row, _, all) => all.filter((column) => isLit(column, row)).map((column) => `${row}${column}`)).join(" ");
  });
  await watched(page).scrollIntoViewIfNeeded();
  await poll(async () => (await litTiles()) === "32 33 34", "a row of metapixels");
  await watched(page).evaluate((life) => life.goTo(2 * 35328));
  await poll(async () => (await litTiles()) === "23 33 43", "a column of metapixels");
  await followToViewer(page);
  await shows(page, "name", "Life in Life");
});

test("progress of version 1 is read, and a later version's is left alone", { chromium: "one browser is enough" }, async (t) => {
  const page = await openLesson(t, "dying-out");
  const reloadWith = (record) => page.evaluate(([key, record]) => localStorage.setItem(key, record), [KEY, record]).then(() => page.reload());
  await reloadWith('{"version":1,"done":["glider","gun"]}');
  await shows(page, "progress", "2 of 10 done");
  await reloadWith('{"version":2}');
  await answer(page, "33");
  await shows(page, "progress", "1 of 10 done");
  await shows(page, "unstored", /cannot save/);
  assert.equal(await page.evaluate((key) => localStorage.getItem(key), KEY), '{"version":2}');
});

test("after one visit the lessons work offline", { chromium: "one browser is enough" }, async (t) => {
  const host = await serve(t, siteFiles(), { ...STRICT, "cache-control": "no-store" });
  const page = await (await newContext(t)).newPage();
  await page.goto(`${host.address}learn.html`);
  await until(page, () => navigator.serviceWorker.controller?.state === "activated");
  host.stop();
  await page.goto(`${host.address}learn.html?again#life-in-life`);
  assert.match(await answer(page, "32 33 34"), /Right/);
});

testsOver("site", "socket")("a lesson opens its pattern and rule in the full viewer", { chromium: "one browser is enough" }, async (t) => {
  const page = await open(t, ["glider"]);
  await page.goto(new URL("learn.html#other-rules", page.url()).href);
  assert.match(await answer(page, "22 23 42 43"), /Right/);
  await page.getByRole("radio", { name: /^Maze/ }).check();
  assert.match(await page.locator("#soup").evaluate((life) => life.text()), /B3\/S12345:T72,48/);
  await followToViewer(page);
  await shows(page, "population", "2");
  await shows(page, "rule", /B2\/S|Seeds/);
});
