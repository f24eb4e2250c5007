// What the static site keeps: through reloads, in several tabs, and when the storage or the Worker fails.

import assert from "node:assert/strict";
import { click, download, newContext, newPage, shows, testsOver, until } from "./harness.js";
import { serve } from "./host.js";
import { addCell, asksToStay, close, draw, forbidStorage, inDatabase, makeMortal, newTab, openFromGallery, partName, stored, visit } from "./site.js";

const test = testsOver("site");
const entries = (page) => inDatabase(page, (entries) => entries.getAll());

/** Puts a drawing in the database, from a page of the site's folder that is not the viewer. */
async function plant(page, host, scene) {
  host.files["other.html"] = "<!doctype html><title>Other</title>";
  await page.goto(`${host.address}other.html`);
  const put = (entries, scenes, bytes) => {
    scenes.put(new Uint8Array(bytes), "herschel 1-2");
    return entries.put({ id: "herschel 1-2", name: "Planted", time: 1, isDrawing: true }, "herschel 1-2");
  };
  await inDatabase(page, put, [...scene]);
}

test("a drawing survives a reload at its generation, a download and a closed tab", async (t) => {
  const { address } = await serve(t);
  const page = await draw(await newPage(t, [address]), address, 2);
  await click(page, "Next generation");
  await shows(page, "population", "0");
  await addCell(page, 1);
  await stored(page);
  await page.reload();
  await shows(page, "generation", "1");
  await shows(page, "name", /•$/);
  await click(page, "Reset");
  await shows(page, "population", "2");
  await download(page, "RLE");
  await shows(page, "notice", /Download started/);
  await stored(page);

  const other = await visit(await newTab(page), address, /^Gosper/);
  await close(page, other);
  await other.reload();
  await shows(other, "population", "2");
  assert.equal((await entries(other)).length, 1);
});

test("a duplicated tab has its own drawing, and Open lists and deletes those of closed tabs", async (t) => {
  const { address } = await serve(t);
  const page = await draw(await newPage(t, [address]), address, 1);
  // A tab that a page opens starts with a copy of its session, as a duplicate does.
  const [twin] = await Promise.all([page.context().waitForEvent("page"), page.evaluate(() => void open(location.href))]);
  await shows(twin, "population", "1");
  for (const population of [2, 3]) await addCell(twin, population);
  await stored(twin);
  await addCell(page, 2);
  await stored(page);
  for (const [tab, population] of [[twin, "3"], [page, "2"]]) {
    await tab.bringToFront();
    await tab.reload();
    await shows(tab, "population", population);
  }

  await close(twin, page);
  for (const population of ["3", "2"]) {
    await click(page, "Open");
    await page.locator("#drawings li > button").first().click();
    await shows(page, "population", population);
  }
  await click(page, "Open");
  await page.getByRole("button", { name: /^Delete ./ }).press("Enter");
  await page.keyboard.press("Enter");
  assert.equal((await entries(page)).length, 2);
  await click(page, /^Delete ./);
  await click(page, "Delete");
  await page.locator("#drawings li").waitFor({ state: "detached" });
  assert.equal((await entries(page)).length, 1);
  await page.reload();
  await shows(page, "population", "2");
});

test("with no locks, as over plain HTTP, tabs still keep apart and reloads add nothing", async (t) => {
  const { address } = await serve(t);
  const context = await newContext(t);
  await context.addInitScript(() => delete Navigator.prototype.locks);
  const page = await draw(await context.newPage(), address, 1);
  const other = await visit(await context.newPage(), address, /•/);
  await addCell(other, 2);
  await stored(other);
  for (const [tab, population] of [[other, "2"], [page, "1"]]) {
    await tab.bringToFront();
    await tab.reload();
    await shows(tab, "population", population);
  }
  assert.equal((await entries(page)).length, 2);
});

test("a pattern that was only looked at survives a reload, but such patterns do not pile up", async (t) => {
  const { address } = await serve(t);
  const page = await visit(await newPage(t, [address]), `${address}#pattern=block`, /block/i);
  assert.deepEqual(await entries(page), []);
  await openFromGallery(page, "acorn");
  await until(page, () => !location.hash);
  await inDatabase(page, (entries) => [1, 2, 3, 4, 5, 6].map((time) => entries.put({ id: `${time}`, name: "", time, isDrawing: time === 1 }, `${time}`))[0]);
  await page.reload();
  await shows(page, "population", "7");
  const times = (await entries(page)).map(({ time }) => time);
  assert.deepEqual([1, 2, 3].filter((time) => times.includes(time)), [1]);
  assert.ok(times.length <= 5);
});

test("a database of version 1 opens", async (t) => {
  const host = await serve(t);
  const page = await newPage(t, [host.address]);
  const drawings = [{ rule: 0, grid: "", generation: "0", drawn: true, saved: false, bytes: 20 }];
  const head = { version: 1, rules: [{ name: "B3/S23" }], drawings, generation: "0" };
  await plant(page, host, Buffer.from(`${JSON.stringify(head)}\n#CXRLE Pos=1,1\n3o!\n\n`));
  await visit(page, host.address, /•/);
  await shows(page, "population", "3");
});

test("a drawing that cannot be restored is kept", async (t) => {
  const host = await serve(t);
  const [page, scene] = [await newPage(t, [host.address]), Buffer.from('{"version":999}\nfrom a later time')];
  await plant(page, host, scene);
  await visit(page, host.address, /^Gosper/);
  await shows(page, "alerts", /left as it is.*later version/);
  await click(page, "New");
  await click(page, "Create");
  await shows(page, "population", "0");
  await addCell(page, 1);
  await stored(page);
  await click(page, "Open");
  await click(page, /^Planted/);
  await addCell(page, 2);
  await stored(page);
  const kept = await inDatabase(page, (_, scenes) => {
    const request = scenes.get("herschel 1-2");
    return { get result() { return [...request.result]; } };
  });
  assert.deepEqual(kept, [...scene]);
  await page.reload();
  await shows(page, "population", "2");
});

test("full storage is reported until there is room, and meanwhile the tab asks before it closes", async (t) => {
  const { address } = await serve(t);
  const page = await draw(await newPage(t, [address]), address, 1);
  await page.evaluate(() => {
    window.put = IDBObjectStore.prototype.put;
    IDBObjectStore.prototype.put = () => {
      throw new DOMException("", "QuotaExceededError");
    };
  });
  await addCell(page, 2);
  await shows(page, "alerts", /storage is full/);
  await addCell(page, 3);
  await shows(page, "alerts", /storage is full/);
  assert.ok(await asksToStay(page));
  await page.evaluate(() => void (IDBObjectStore.prototype.put = window.put));
  await addCell(page, 4);
  await page.locator("#alerts p").waitFor({ state: "detached" });
  await stored(page);
});

test("with storage forbidden the page says so, and still has the drawing when the Worker dies", async (t) => {
  const host = await serve(t);
  const kill = makeMortal(host);
  const page = await (await newContext(t)).newPage();
  await page.addInitScript(forbidStorage);
  await visit(page, `${host.address}#pattern=block`, /block/i);
  await shows(page, "alerts", /storage cannot be used/);
  assert.ok(!(await asksToStay(page)));
  await addCell(page, 5);
  for (const population of [6, 7]) {
    // Its answer comes after the one that brings the scene.
    await click(page, "Notes");
    await click(page, "Close");
    await kill(page);
    await shows(page, "alerts", /starting again/);
    await shows(page, "alerts", /killed.*pattern is back/);
    await addCell(page, population);
  }
  assert.ok(await asksToStay(page));
});

test("when memory runs out the page says so, and still has the drawing", async (t) => {
  const host = await serve(t);
  // The module gets 64 MiB, as the rest of its 4 GiB is taken at the start.
  const name = partName(host.files, "worker.js");
  host.files[name] = `WebAssembly.Instance = class extends WebAssembly.Instance {
    constructor(...parts) {
      super(...parts);
      this.exports.memory.grow(65536 - 1024 - this.exports.memory.buffer.byteLength / 65536);
    }
  };${host.files[name]}`;
  const page = await draw(await (await newContext(t)).newPage(), host.address, 2);
  await page.evaluate(() => (location.hash = "pattern=random:28000x28000"));
  await shows(page, "alerts", /memory.*pattern is back/);
  await addCell(page, 3);
});

test("a drawing that kills every Worker is put aside and kept", async (t) => {
  const host = await serve(t);
  const kill = makeMortal(host, '"restore"');
  const page = await draw(await (await newContext(t)).newPage(), host.address, 2);
  await kill(page);
  await shows(page, "alerts", /put it aside/);
  await shows(page, "population", "0");
  await addCell(page, 1);
  await click(page, "Open");
  await page.locator("#drawings li").waitFor();
});

test("a Worker that always dies is not started for ever", async (t) => {
  const host = await serve(t);
  makeMortal(host, '"call"');
  const page = await (await newContext(t)).newPage();
  await page.goto(host.address);
  await shows(page, "alerts", /keeps stopping/);
});
