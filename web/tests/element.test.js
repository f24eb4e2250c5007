import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { click, download, newPage, shows, testsOver, until } from "./harness.js";
import { CORS, serve, siteFiles } from "./host.js";
import { partName } from "./site.js";

const test = testsOver("site");

const SCRIPT = '<script type="module" src="herschel.js"></script>';
const GLIDER = "x = 3, y = 3, rule = B3/S23\nbo$2bo$3o!";
const TOUCH = { chromium: "Firefox's driver cannot swipe" };

/** Keeps every Worker in `workers`, with the hosts that are open in it and the packets that it has sent. */
function watchWorkers() {
  const workers = (window.workers = []);
  window.Worker = class extends Worker {
    hosts = new Set();
    packets = 0;
    constructor(...args) {
      super(...args);
      workers.push(this);
      this.addEventListener("message", () => this.packets++);
    }
    postMessage(message) {
      if (message.kind === "open") this.hosts.add(message.host);
      if (message.kind === "close") this.hosts.delete(message.host);
      super.postMessage(message);
    }
    terminate() {
      this.hosts.clear();
      super.terminate();
    }
  };
}

/** Someone's page with this body, under the strict policy unless there are other `headers`. Its element with the id `life` is `window.life`. */
async function embed(t, body, { files, headers, head = SCRIPT, others = [], ...options } = {}) {
  const html = `<!doctype html><meta name="viewport" content="width=device-width"><title>A blog</title><link rel="stylesheet" href="blog.css">${head}${body}`;
  const host = await serve(t, { ...siteFiles(), "blog.html": html, "blog.css": ".gap { height: 3000px; }", ...files }, headers);
  const page = await newPage(t, [host.address, ...others], options);
  await page.addInitScript(watchWorkers);
  await page.goto(`${host.address}blog.html`);
  await page.evaluate(() => customElements.whenDefined("herschel-life").then(() => {}));
  return Object.assign(page, { host });
}

/* global life, workers */

const cells = (page, id = "life") => page.evaluate(async (id) => (await window[id].text()).replace(/^#.*\n/gm, "").trim(), id);
const counts = (page) => page.evaluate(() => life.ready.then(() => `${life.generation} ${life.population}`));
const refusal = (page, work) => page.evaluate(`(${work})().then(() => "no error", (error) => error.message)`);
const set = (page, attributes) => page.evaluate((attributes) => Object.entries(attributes).forEach((pair) => life.setAttribute(...pair)), attributes);
const hostsAre = (page, count) => until(page, (count) => workers.reduce((sum, { hosts }) => sum + hosts.size, 0) === count, count);
const sizeOf = async (page, id) => page.locator(`#${id}`).evaluate((element) => [element.offsetWidth, element.offsetHeight]);

/** Waits until the canvas has some of this colour. */
function paints(page, colour) {
  const hasColour = (colour) => {
    const canvas = life.shadowRoot.querySelector("canvas");
    const { data } = canvas?.getContext("2d").getImageData(0, 0, canvas.width, canvas.height) ?? { data: [] };
    return data.some((red, at) => at % 4 === 0 && ((red << 16) | (data[at + 1] << 8) | data[at + 2]) === colour);
  };
  return until(page, hasColour, colour);
}

test("a script loads, jumps, asks and reads", async (t) => {
  const page = await embed(t, '<herschel-life id="life" pattern="r-pentomino"></herschel-life>');
  assert.equal(await counts(page), "0 5");
  assert.deepEqual(await page.evaluate(() => [typeof life.generation, typeof life.population]), ["bigint", "bigint"]);
  await page.evaluate(() => life.goTo(10n ** 30n));
  assert.equal(await counts(page), `${10n ** 30n} 116`);
  assert.match(await page.evaluate(async () => JSON.stringify(await life.fate())), /:1103\b/);
  const unawaited = (text) => Promise.all([life.load(text), life.goTo(1), life.text()]);
  assert.match((await page.evaluate(unawaited, GLIDER))[2], /^obo\$b2o\$bo!$/m);
  await page.evaluate(() => life.goTo(1e21));
  assert.equal(await counts(page), `${10n ** 21n} 5`);
  for (const [number, generation] of [[2 ** 60, 2n ** 60n], [2 ** 70, 2n ** 70n], [1e30, 10n ** 30n]]) {
    await page.evaluate((number) => life.goTo(number), number);
    assert.equal(await counts(page), `${generation} 5`);
  }
  await page.evaluate((row) => life.load(`${row}$${row}!`), `2o${10n ** 18n + 1n}b2o`);
  assert.equal(await page.evaluate(async () => `${(await life.fate()).width}`), `${10n ** 18n + 5n}`);
  for (const stop of ["life.pause()", "life.load('block')"]) {
    assert.match(await refusal(page, `() => life.load("random:900x900").then(() => Promise.all([life.goTo(1e30), ${stop}]))`), /stopped on the way/);
  }
  await page.evaluate(() => life.load("blinker").then(() => life.play()));
  await until(page, () => life.generation > 2n);
  await page.evaluate(() => life.pause());
  await page.getByRole("button", { name: "Run" }).waitFor();
  assert.equal(await page.title(), "A blog");
});

test("attributes are the command's options, and may change", async (t) => {
  const page = await embed(t, '<herschel-life id="life" pattern="glider" board="10x10" wrap at="2,3" rule="B36/S23"></herschel-life>', { files: { "row.rle": "x = 4, y = 1\n4o!" } });
  assert.match(await cells(page), /rule = B36\/S23:T10,10\n/);
  const first = await page.evaluate(() => life.text());
  await set(page, { at: "0,0" });
  assert.notEqual(await page.evaluate(() => life.text()), first);
  await set(page, { wrap: "false", rule: "Life", src: "row.rle" });
  assert.match(await cells(page), /rule = B3\/S23:P10,10\n4o!/);
  await page.evaluate(() => life.goTo(3));
  await set(page, { theme: "light", speed: "4", controls: "full" });
  await shows(page, "speed", "4/s");
  await paints(page, 0xffffff);
  assert.equal(await counts(page), "3 4");
  await set(page, { autoplay: "" });
  await until(page, () => life.generation > 3n);
  assert.equal(await page.title(), "A blog");
});

test("its text is the pattern, however it is laid out and whenever it is parsed", async (t) => {
  const body = `
    <herschel-life id="life">x = 3, y = 3, rule = B3/S23
      bo$2bo$3o!</herschel-life>
    <herschel-life id="indented">
        !Name: a glider
        .O
        ..O
        OOO
    </herschel-life>
    <herschel-life id="broken">.O<br>\n..O<br>OOO</herschel-life>
    <herschel-life id="paragraphs">
      <p>#N glider</p><p>x = 3, y = 3</p>
      <p>bo$2bo$3o!</p>
    </herschel-life>
    <herschel-life id="blocks">.O<div>..O<br></div>\n<div>OOO</div></herschel-life>
    <herschel-life id="early"><script src="ask.js"></script>${GLIDER}</herschel-life>`;
  const files = { "ask.js": "window.asked = early.text();" };
  const page = await embed(t, body, { head: '<script src="herschel-inline.js"></script>', headers: {}, files });
  for (const id of ["life", "indented", "broken", "paragraphs", "blocks"]) assert.equal(await cells(page, id), GLIDER);
  assert.match(await page.evaluate(() => window.asked), /bo\$2bo\$3o!/);
  assert.match(await page.evaluate(() => Object.assign(life, { textContent: "2o$2o!" }).text()), /^2o\$2o!$/m);
  assert.deepEqual(page.host.requests.sort(), ["ask.js", "blog.css", "blog.html", "herschel-inline.js"]);
});

test("attributes win over the pattern's script", async (t) => {
  const text = `#C [[ AUTOSTART GPS 2 THEME Mono ]]\n${GLIDER}`;
  const page = await embed(t, `<herschel-life id="life" controls="full">${text}</herschel-life>`);
  await shows(page, "speed", "2/s");
  await page.getByRole("button", { name: "Pause" }).waitFor();
  await set(page, { speed: "30", theme: "dark", autoplay: "false", rule: "B36/S23" });
  await shows(page, "rule", /B36/);
  await shows(page, "speed", "30/s");
  await page.getByRole("button", { name: "Run" }).waitFor();
  await paints(page, 0x9be3ff);
});

test("a script's label is drawn, also after the element has been away", async (t) => {
  const page = await embed(t, `<herschel-life id="life">#C [[ ZOOM 20 COLOR LABEL 0 255 0 LABELSIZE 40 LABEL 1 -3 20 "HELLO" ]]\n${GLIDER}</herschel-life>`);
  await paints(page, 0x00ff00);
  await page.evaluate(() => (window.life = life).remove());
  await hostsAre(page, 0);
  await page.evaluate(() => life.ready.then(() => document.body.append(life)));
  await paints(page, 0x00ff00);
});

test("the full viewer's dialogs work inside it", async (t) => {
  const page = await embed(t, '<herschel-life id="life" controls="full"></herschel-life>');
  await shows(page, "population", "0");
  await click(page, "Open");
  await page.keyboard.type("r-pentomino\n");
  await shows(page, "population", "5");
  await click(page, "What is this?");
  await shows(page, "fate", /1103/);
  assert.match(readFileSync(await download(page, "RLE"), "utf8"), /^b2o\$2o\$bo!$/m);
  await click(page, "Share");
  await shows(page, "shared", /copied/);
  assert.ok((await page.inputValue("#copied")).startsWith(`${page.host.address}index.html#`));
});

test("if the engine cannot be loaded it says so, and a click tries again", async (t) => {
  const page = await embed(t, '<herschel-life id="life" pattern="glider" hidden></herschel-life>');
  const name = partName(page.host.files, "herschel.wasm");
  const module = page.host.files[name];
  page.host.files[name] = "not a module";
  assert.match(await refusal(page, () => Object.assign(life, { hidden: false }).ready), /could not be loaded/);
  await shows(page, "fault", /could not be loaded/);
  page.host.files[name] = module;
  await page.click("#fault");
  await until(page, () => life.population === 5n);
});

test("a fault is shown and rejects, and can be mended", async (t) => {
  const page = await embed(t, '<herschel-life id="life" pattern="glidr"></herschel-life>', { files: { "bad.rle": "<b>x</b>" } });
  const isRefused = async (work, words) => {
    assert.match(await refusal(page, work), words);
    await shows(page, "fault", words);
  };
  await isRefused(() => life.ready, /glidr/i);
  await set(page, { pattern: "glider" });
  assert.equal(await counts(page), "0 5");
  assert.equal(await page.textContent("#fault"), "");
  await isRefused(() => life.load("x = 3, y = 1\n3o$0o!"), /line 2, column 4/i);
  assert.equal(await cells(page), GLIDER);
  assert.match(await refusal(page, () => life.goTo("soon")), /whole number/);
  for (const [name, bad, good] of [["speed", "fast", "5"], ["theme", "pink", "go"], ["controls", "some", "none"], ["board", "wide", "9x9"]]) {
    await set(page, { [name]: bad });
    await page.locator("#fault, #notice", { hasText: name }).first().waitFor();
    await set(page, { [name]: good });
    assert.equal(await counts(page), "0 5");
  }
  await set(page, { src: "missing.rle" });
  await isRefused(() => life.ready, /missing.rle: status 404/);
  // Chromium logs the failed request.
  page.faults.splice(0, page.faults.filter((fault) => fault.includes("404")).length);
});

test("the bar runs, steps and resets, and its link opens the same in the viewer", async (t) => {
  const page = await embed(t, '<herschel-life id="life" pattern="acorn"></herschel-life><herschel-life id="bare" pattern="block" controls="none"></herschel-life>');
  await shows(page, "generation", "0");
  await click(page, "Run");
  await until(page, () => life.generation > 1n);
  await click(page, "Pause");
  await click(page, "Reset");
  await shows(page, "generation", "0");
  await page.mouse.click(60, 60);
  for (const key of ["n", "Control+a", "Delete"]) await page.keyboard.press(key);
  await click(page, "Next generation");
  await shows(page, "generation", "1");
  assert.equal(await counts(page), "1 8");
  assert.equal(await page.locator("#bare button").count(), 0);
  const link = page.getByRole("link", { name: "Open in the full viewer" });
  await link.hover();
  await page.evaluate(() => life.text());
  const address = await link.getAttribute("href");
  await set(page, { link: address.split("#")[1], pattern: "block" });
  await until(page, () => life.ready.then(() => life.generation === 1n && life.population === 8n));
  await set(page, { link: address });
  assert.equal(await counts(page), "1 8");
  await page.goto(address);
  await shows(page, "population", "8");
  await shows(page, "generation", "1");
});

test("a move keeps its host, and removal frees it but keeps the drawing", async (t) => {
  const page = await embed(t, '<herschel-life id="life" pattern="block" controls="full"></herschel-life><div id="shelf"></div>');
  await shows(page, "population", "4");
  await page.mouse.click(900, 200);
  await shows(page, "population", "5");
  await page.evaluate(() => window.shelf.append(life));
  await click(page, "Undo");
  await shows(page, "population", "4");
  await click(page, "Redo");
  await shows(page, "population", "5");
  const drawn = await cells(page);
  await page.evaluate(() => (window.life = life).remove());
  await hostsAre(page, 0);
  assert.equal(await cells(page), drawn);
  await hostsAre(page, 0);
  await page.evaluate(() => life.goTo(7).then(() => document.body.append(life)));
  await shows(page, "generation", "7");
  await hostsAre(page, 1);
  const cutShort = () => life.load("random:900x900").then(() => Promise.all([life.goTo(1e30), life.remove()]));
  assert.match(await refusal(page, cutShort), /removed/);
  await hostsAre(page, 0);
});

test("fifty share a download and a few Workers, and those off screen cost nothing", async (t) => {
  const others = '<herschel-life pattern="pulsar" autoplay></herschel-life>'.repeat(48);
  const page = await embed(t, `<herschel-life id="life" pattern="glider" autoplay></herschel-life><div class="gap"></div>${others}<herschel-life id="last" pattern="blinker" autoplay></herschel-life>`);
  await until(page, () => life.generation > 3n);
  await hostsAre(page, 1);
  await page.evaluate(() => Promise.all([...document.querySelectorAll("herschel-life")].map((each) => each.ready)));
  await hostsAre(page, 50);
  assert.ok((await page.evaluate(() => workers.length)) <= 4);
  assert.equal(page.host.requests.filter((name) => name.endsWith(".wasm")).length, 1);

  // The one in view is the clock by which the others are seen to stand still.
  const standsStill = async (hidden, shown) => {
    const runOn = async () => until(page, ([id, from]) => window[id].generation > BigInt(from) + 5n, [shown, await page.evaluate((id) => `${window[id].generation}`, shown)]);
    await runOn();
    const before = await page.evaluate((id) => window[id].text(), hidden);
    await runOn();
    assert.equal(await page.evaluate((id) => window[id].text(), hidden), before);
  };
  await standsStill("last", "life");
  await page.locator("#last").scrollIntoViewIfNeeded();
  await standsStill("life", "last");
});

test("it has a size that styles override, and other styles stay on their side", async (t) => {
  const css = `body { margin: 0; font: italic 40px serif; letter-spacing: 9px; text-transform: uppercase; } button, canvas { display: none; }
    #own { width: 200px; height: 150px; } #narrow { width: 350px; }`;
  const body = `<herschel-life id="life" pattern="block"></herschel-life><herschel-life id="own"></herschel-life>
    <herschel-life id="narrow" controls="full"></herschel-life><footer id="outside">text</footer>`;
  const page = await embed(t, body, { files: { "blog.css": css } });
  await page.evaluate(() => Promise.all([life.ready, window.narrow.ready]));
  assert.deepEqual([await sizeOf(page, "life"), await sizeOf(page, "own"), await sizeOf(page, "narrow")], [[540, 360], [200, 150], [350, 580]]);
  const styleOf = (selector, ...names) => page.locator(selector).evaluate((element, names) => names.map((name) => getComputedStyle(element)[name]), names);
  assert.deepEqual(await styleOf("#life #generation", "fontSize", "fontStyle", "letterSpacing", "textTransform"), ["14px", "normal", "normal", "none"]);
  assert.ok(await page.locator("#life #run").isVisible());
  assert.deepEqual(await styleOf("#outside", "display", "boxSizing"), ["block", "content-box"]);
  // A narrow viewer has the phone's layout in a wide window.
  assert.deepEqual(await styleOf("#narrow #tools", "flexDirection"), ["row"]);
});

test("keys and pastes are taken only with the focus, and go no further", async (t) => {
  const page = await embed(t, '<input id="field"><herschel-life id="life" pattern="block" controls="full"></herschel-life>');
  await shows(page, "population", "4");
  await page.evaluate(() => {
    window.heard = "";
    document.addEventListener("keydown", ({ key }) => (window.heard += key.length === 1 ? key : ""));
    return navigator.clipboard.writeText("bo$2bo$3o!");
  });
  for (const key of [" ", "n", "Control+v"]) await page.keyboard.press(key);
  await page.focus("#field");
  for (const key of ["n", "Control+v"]) await page.keyboard.press(key);
  assert.equal(await page.inputValue("#field"), "nbo$2bo$3o!");
  assert.match(await cells(page), /2o\$2o!/);
  assert.equal(await counts(page), "0 4");
  await page.evaluate(() => (window.heard = ""));
  await page.focus("#board");
  await page.keyboard.press(" ");
  await shows(page, "generation", "1");
  assert.equal(await page.evaluate(() => window.heard), "");
  await page.keyboard.press("Control+v");
  await page.getByRole("button", { name: "Open it" }).click();
  await shows(page, "population", "5");
  await page.keyboard.press("Tab");
  assert.equal(await page.evaluate(() => life.shadowRoot.activeElement.id), "draw");
});

test("the wheel scrolls the page, and zooms with Ctrl", async (t) => {
  const page = await embed(t, '<herschel-life id="life" pattern="block" controls="full"></herschel-life><div class="gap"></div>');
  await shows(page, "population", "4");
  await page.focus("#board");
  await page.mouse.move(500, 250);
  const zoom = async () => (await page.textContent("#place")).split(" ")[0];
  const before = await zoom();
  await page.mouse.wheel(0, 40);
  await until(page, () => scrollY > 0);
  assert.equal(await zoom(), before);
  await page.dispatchEvent("#board", "wheel", { deltaY: 300, ctrlKey: true });
  await until(page, (before) => !life.shadowRoot.getElementById("place").textContent.startsWith(before), before);
});

test("a swipe scrolls the page and draws nothing, and a tap draws", TOUCH, async (t) => {
  const page = await embed(t, '<herschel-life id="life" pattern="block"></herschel-life><div class="gap"></div>', { viewport: { width: 360, height: 700 }, hasTouch: true, isMobile: true });
  const session = await page.context().newCDPSession(page);
  for (const controls of ["none", "play", "full"]) {
    await set(page, { controls });
    await page.evaluate(() => life.ready.then(() => scrollTo(0, 0)));
    for (const [type, y] of [["touchStart", 170], ["touchMove", 140], ["touchMove", 100], ["touchMove", 60]]) {
      await session.send("Input.dispatchTouchEvent", { type, touchPoints: [{ x: 100, y }] });
    }
    await until(page, () => scrollY > 50);
    // A finger that rests before it lifts starts no fling, which would scroll on under the next touch.
    await page.waitForTimeout(200);
    await session.send("Input.dispatchTouchEvent", { type: "touchEnd", touchPoints: [] });
    assert.match(await cells(page), /\n2o\$2o!/);
  }
  await page.locator("canvas").tap({ position: { x: 40, y: 60 } });
  await shows(page, "population", "5");
});

test("under reduced motion nothing starts by itself", async (t) => {
  const body = `<herschel-life id="life" pattern="glider" autoplay></herschel-life><herschel-life id="scripted">#C [[ AUTOSTART ]]\n${GLIDER}</herschel-life>
    <herschel-life id="played" pattern="glider"></herschel-life>`;
  const page = await embed(t, body, { reducedMotion: "reduce", viewport: { width: 600, height: 1200 } });
  await page.evaluate(() => window.played.play());
  await until(page, () => window.played.generation > 10n);
  assert.deepEqual(await page.evaluate(() => `${life.generation} ${window.scripted.generation} ${life.population}`), "0 0 5");
});

test("when its Worker dies it says so, and still has the drawing", async (t) => {
  const page = await embed(t, '<herschel-life id="life" pattern="block" controls="full"></herschel-life>');
  await shows(page, "population", "4");
  await page.mouse.click(900, 200);
  await shows(page, "population", "5");
  const drawn = await cells(page);
  await page.evaluate(() => workers[0].dispatchEvent(new ErrorEvent("error", { message: "a test" })));
  await shows(page, "fault", /a test.*started again/);
  assert.equal(await cells(page), drawn);
  await click(page, "Next generation");
  await shows(page, "population", "4");
});

test("the script may come from another origin, and more than once", async (t) => {
  const { address } = await serve(t, siteFiles(), CORS);
  const head = ["", "?again"].map((query) => `<script type="module" src="${address}herschel.js${query}"></script>`).join("");
  const headers = { "content-security-policy": `default-src 'self'; script-src ${address} 'wasm-unsafe-eval'; connect-src ${address}; worker-src blob:` };
  const page = await embed(t, '<herschel-life id="life" pattern="glider" theme="dark"></herschel-life>', { head, headers, others: [address] });
  await paints(page, 0x9be3ff);
  assert.equal(await page.evaluate(async () => (await life.fate()).period), 4);
  assert.ok((await page.getByRole("link").getAttribute("href")).startsWith(`${address}index.html#`));
  assert.ok((await page.locator("#run path").last().boundingBox()).width > 0);
  assert.deepEqual(page.host.requests.sort(), ["blog.css", "blog.html"]);
});
