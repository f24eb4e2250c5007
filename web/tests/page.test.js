import assert from "node:assert/strict";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { basename, join } from "node:path";
import { click, download, downloadOf, drop, extent, open, shows, testsOver, until } from "./harness.js";

const test = testsOver("socket", "site");

const ALIVE = 0x9be3ff;
const MARK = 0xe8703a;
const TOUCH = { chromium: "Firefox's driver has no fingers" };
const QUITS = { socket: "only a server can be stopped" };
const PHONE = { viewport: { width: 360, height: 700 }, deviceScaleFactor: 3, hasTouch: true, isMobile: true };

async function drawBlinker(page) {
  await page.mouse.move(500, 300);
  await page.mouse.down();
  await page.mouse.move(540, 300);
  await page.mouse.up();
  await shows(page, "population", "3");
}

test("a blinker is drawn and stepped, and survives a reload", async (t) => {
  const page = await open(t, ["empty"]);
  await drawBlinker(page);
  assert.deepEqual(await extent(page, ALIVE), [59, 19]);
  await click(page, "Next generation");
  await shows(page, "generation", "1");
  assert.deepEqual(await extent(page, ALIVE), [19, 59]);
  await page.reload();
  await shows(page, "generation", "1");
  assert.deepEqual(await extent(page, ALIVE), [19, 59]);
});

test("undo reaches back over a reload", { socket: "the site stores drawings, and not their history" }, async (t) => {
  const page = await open(t, ["empty"]);
  await drawBlinker(page);
  await page.reload();
  await click(page, "Undo");
  await shows(page, "population", "0");
});

/** A card among the results of a search, which replace the shelves. */
const found = (page, name) => page.locator("#gallery section:only-child").getByRole("button", { name });

test("the gun opens from the gallery, and goes to generation 10^9 and back", async (t) => {
  const page = await open(t, ["empty"]);
  await click(page, "Open");
  await page.getByRole("searchbox").fill("gosper");
  await found(page, /^Gosper glider gun/).click();
  await shows(page, "population", "36");
  await page.keyboard.type("g1e9x\n");
  await shows(page, "prompt", /Expected a whole number/);
  for (const key of ["End", "Backspace", "Enter"]) await page.keyboard.press(key);
  await shows(page, "generation", "1,000,000,000");
  await shows(page, "population", "166,666,713");
  await page.keyboard.press("b");
  await shows(page, "generation", "999,999,999");
  await page.getByRole("slider").fill("0.5");
  await shows(page, "generation", "1,000");
  await click(page, "Reset");
  await shows(page, "population", "36");
});

test("a fate is read, and a row of its census highlights those objects", async (t) => {
  const page = await open(t, ["r-pentomino"]);
  await click(page, "What is this?");
  await shows(page, "fate", /settles at generation 1103/);
  assert.deepEqual(await extent(page, MARK), [0, 0]);
  await click(page, "8 block");
  await shows(page, "generation", "1,103");
  assert.ok((await extent(page, MARK))[0] > 0);
});

test("a dropped file opens with its text as text, and a faulty one changes nothing", async (t) => {
  const page = await open(t, ["block"]);
  await drop(page, "bad.rle", "x = 3, y = 1\n3o$0o!");
  await shows(page, "notice", /^bad.rle:2:4/);
  await shows(page, "population", "4");
  await drop(page, "notes.rle", "#N Notes\n#C Nothing but comments\n");
  await shows(page, "notice", /no live cells|notes.rle/i);
  await shows(page, "population", "4");
  await drop(page, "ship.rle", "#N <img src=x>\n#C <script>alert(1)</script>\nbo$2bo$3o!");
  await shows(page, "name", "<img src=x>");
  await click(page, "Notes");
  await shows(page, "written", /<script>alert/);
});

test("a file of several patterns offers a choice", async (t) => {
  const page = await open(t, ["block"]);
  await drop(page, "two.rle", "#N blinker\n3o!\n#N <b>ship\nbo$2bo$3o!");
  await shows(page, "choice", "1 of 2");
  await page.click("#choice");
  await click(page, "2 <b>ship");
  await shows(page, "population", "5");
  await shows(page, "choice", "2 of 2");
});

test("what is downloaded opens again", async (t) => {
  const page = await open(t, ["acorn", "--from", "100"]);
  await shows(page, "generation", "100");
  const population = await page.textContent("#population");
  for (const [format, name] of [["RLE", "acorn.rle"], ["macrocell", "acorn.mc"]]) {
    const file = await download(page, format);
    assert.equal(basename(file), name);
    await click(page, "New");
    await click(page, "Create");
    await shows(page, "population", "0");
    await page.setInputFiles("#file", file);
    await shows(page, "population", population);
    await shows(page, "generation", "100");
  }
  await page.keyboard.type("oglider\n");
  await shows(page, "population", "5");
  for (const format of ["PNG", "GIF"]) {
    assert.ok(readFileSync(await download(page, format)).subarray(0, 4).includes(format));
  }
});

test("the clipboard works both ways, and unsaved edits are asked about", async (t) => {
  const page = await open(t, ["empty"]);
  await drawBlinker(page);
  await page.keyboard.press("Control+c");
  await shows(page, "notice", /Copied/);
  assert.match(await page.evaluate(() => navigator.clipboard.readText()), /^3o!$/m);
  await page.mouse.move(700, 400);
  await page.keyboard.press("Control+v");
  await click(page, "Place it");
  await shows(page, "population", "6");
  await page.evaluate(() => navigator.clipboard.writeText("bo$2bo$3o!"));
  await page.keyboard.press("Control+v");
  await click(page, "Open it");
  await click(page, "Keep editing");
  await page.getByRole("alertdialog").waitFor({ state: "hidden" });
  await click(page, "Paste");
  await click(page, "Open it");
  await click(page, "Discard them");
  await shows(page, "population", "5");
});

test("typed patterns are stamped or opened, as the box says", async (t) => {
  const page = await open(t, ["block"]);
  const enter = async (text, isStamp) => {
    await click(page, "Open");
    await page.getByRole("checkbox").setChecked(isStamp);
    await page.getByRole("searchbox").fill(text);
    await page.keyboard.press("Enter");
  };
  await enter("random:50x50:100%", false);
  await shows(page, "population", "2,500");
  await enter("bo$2bo$3o!", true);
  await page.getByRole("button", { name: "Place it" }).waitFor();
  await shows(page, "population", "2,500");
});

test("going back from the first generation offers a parent, which can be undone", async (t) => {
  const page = await open(t, ["pulsar"]);
  await shows(page, "population", "48");
  await click(page, "Back one generation");
  await click(page, "Find a parent");
  await shows(page, "notice", /This parent becomes the pattern/);
  await click(page, "Next generation");
  await shows(page, "generation", "1");
  await shows(page, "population", "48");
  await page.keyboard.press("z");
  await shows(page, "generation", "0");
  await shows(page, "population", "48");
});

test("the search for a parent can be given up", async (t) => {
  const page = await open(t, ["random:200x200:0.5:1"]);
  await shows(page, "generation", "0");
  await page.keyboard.press("B");
  await shows(page, "notice", /Looking for a parent/);
  await click(page, "Stop searching");
  await page.locator("#stop-search").waitFor({ state: "hidden" });
  await shows(page, "notice", "");
});

test("the question takes its keys, and saving goes on to what was asked", async (t) => {
  const page = await open(t, ["empty"]);
  const answer = async (reply) => {
    await page.keyboard.press("n");
    await click(page, "Create");
    await page.locator("#question").waitFor();
    await page.keyboard.press(reply);
    await page.locator("#question").waitFor({ state: "hidden" });
  };
  await drawBlinker(page);
  await answer("n");
  await shows(page, "population", "3");
  await answer("y");
  await shows(page, "population", "0");
  await drawBlinker(page);
  await click(page, "Next generation");
  await shows(page, "generation", "1");
  await download(page, "RLE");
  await shows(page, "notice", /generation 1 .* not your drawing at generation 0/);
  await answer("s");
  await shows(page, "save-title", "Save generation 0");
  const file = await downloadOf(page, () => page.keyboard.press("Enter"));
  assert.match(readFileSync(file, "utf8"), /^3o!$/m);
  await shows(page, "population", "0");
});

test("a large dense screen has every pixel", async (t) => {
  const page = await open(t, ["glider"], { viewport: { width: 1728, height: 990 }, deviceScaleFactor: 2 });
  assert.equal(await page.evaluate(() => document.querySelector("canvas").width), 3456);
});

test("a phone shows the census without scrolling, and the selection's buttons in one row", async (t) => {
  const page = await open(t, ["r-pentomino", "--from", "1000"], PHONE);
  await shows(page, "generation", "1,000");
  await click(page, "What is this?");
  const [row, panel] = [await page.getByRole("button", { name: "6 glider" }).boundingBox(), await page.locator("#answer").boundingBox()];
  assert.ok(row.y + row.height <= panel.y + panel.height);
  await click(page, "Select all");
  await shows(page, "size", /×/);
  const [first, last] = await Promise.all(["Cut", "Cancel"].map((name) => page.getByRole("button", { name }).boundingBox()));
  assert.ok(first.y === last.y && last.x + last.width <= 360);
});

test("the keyboard alone draws, and can leave the canvas for labelled controls", async (t) => {
  const page = await open(t, ["empty", "--rule", "B2/S/C3"]);
  for (const key of ["k", " ", "ArrowRight", ".", " ", "Tab"]) await page.keyboard.press(key);
  await shows(page, "generation", "1");
  assert.equal(await page.getByRole("button", { name: "Draw state 2 dying" }).getAttribute("aria-pressed"), "true");
  for (const key of ["Escape", "Tab"]) await page.keyboard.press(key);
  assert.equal(await page.evaluate(() => document.activeElement.ariaLabel), "Draw and erase");
  const unnamed = (buttons) => buttons.filter((button) => !button.textContent.trim() && !(button.ariaLabel && button.title)).length;
  assert.equal(await page.locator("button").evaluateAll(unnamed), 0);
});

test("any of 256 states is chosen from the palette and drawn", async (t) => {
  const page = await open(t, ["empty", "--rule", "B2/S/C256"]);
  await click(page, "1 alive");
  await click(page, "Draw state 255 dying");
  await drawBlinker(page);
  await shows(page, "place", /: 255 dying$/);
  assert.match(readFileSync(await download(page, "RLE"), "utf8"), /^3yO!$/m);
});

test("a dropped connection comes back", { socket: "it is the socket that drops" }, async (t) => {
  const servers = [];
  // Chromium logs an error if the relay passes a late message to a socket that is closing.
  const relay = (socket) => {
    const server = socket.connectToServer();
    servers.push(server);
    socket.onMessage((message) => servers.includes(server) && server.send(message));
  };
  const page = await open(t, ["empty"], {}, (page) => page.routeWebSocket(/socket/, relay));
  await drawBlinker(page);
  await servers.pop().close();
  await shows(page, "notice", /connection is lost/);
  await shows(page, "notice", "");
  await click(page, "Undo");
  await shows(page, "population", "0");
});

test("a phone has every pixel, taps draw and a pinch zooms", TOUCH, async (t) => {
  const page = await open(t, ["empty"], PHONE);
  assert.deepEqual(await page.evaluate(() => [document.documentElement.scrollWidth, document.querySelector("canvas").width]), [360, 1080]);
  await page.touchscreen.tap(180, 280);
  await shows(page, "population", "1");
  const session = await page.context().newCDPSession(page);
  const touch = (type, ...columns) => session.send("Input.dispatchTouchEvent", { type, touchPoints: columns.map((x, id) => ({ x, y: 280, id })) });
  await touch("touchStart", 130);
  await touch("touchStart", 130, 230);
  await touch("touchMove", 80, 280);
  await touch("touchEnd");
  await until(page, () => document.querySelector("#place").textContent.startsWith("120:1"));
  await shows(page, "population", "1");
  await click(page, "Help");
  await page.getByRole("listitem").filter({ hasText: "Keep fitted" }).waitFor();
});

test("the system's light mode and reduced motion are honoured", async (t) => {
  const page = await open(t, [], { colorScheme: "light", reducedMotion: "reduce" });
  assert.deepEqual(await extent(page, ALIVE), [0, 0]);
  assert.ok((await extent(page, 0xffffff))[0] > 1000);
  assert.equal(await page.getAttribute("#run", "aria-label"), "Run");
  assert.equal(await page.getAttribute("#calm", "aria-pressed"), "true");
});

test("a change in the system's preferences is followed", { chromium: "Firefox's driver cannot change them" }, async (t) => {
  const page = await open(t, [], { colorScheme: "light", reducedMotion: "reduce" });
  await page.locator("#calm[aria-pressed=true]").waitFor();
  await page.emulateMedia({ colorScheme: "dark", reducedMotion: "no-preference" });
  await page.locator("#calm[aria-pressed=false]").waitFor();
  await click(page, "Reset");
  await click(page, "Next generation");
  await shows(page, "generation", "1");
  assert.ok((await extent(page, ALIVE))[0] > 0);
});

test("a pinch leaves redo, the timeline, the selection and a paste as they were", TOUCH, async (t) => {
  const page = await open(t, ["glider"], PHONE);
  const session = await page.context().newCDPSession(page);
  const touch = (type, ...columns) => session.send("Input.dispatchTouchEvent", { type, touchPoints: columns.map((x, id) => ({ x, y: 400, id })) });
  const pinch = async (zoom) => {
    await touch("touchStart", 110);
    await touch("touchMove", 130);
    await touch("touchStart", 130, 230);
    await touch("touchMove", 80, 280);
    await touch("touchEnd");
    await until(page, (zoom) => document.querySelector("#place").textContent.startsWith(`${zoom}:1`), zoom);
  };
  await page.touchscreen.tap(60, 200);
  await shows(page, "population", "6");
  await page.keyboard.type("zg40\n");
  await shows(page, "generation", "40");
  for (const key of ["r", "Control+a"]) await page.keyboard.press(key);
  await pinch(120);
  assert.deepEqual([await page.textContent("#furthest"), await page.textContent("#size")], ["40", "3×3"]);
  await page.keyboard.press("Control+c");
  await shows(page, "notice", /Copied/);
  await click(page, "Paste");
  await page.getByRole("button", { name: "Place it" }).waitFor();
  await pinch(240);
  assert.ok(await page.getByRole("button", { name: "Place it" }).isVisible());
  await page.keyboard.press("Escape");
  await page.keyboard.press("Z");
  await shows(page, "population", "6");
});

test("the second half of a double click draws nothing and presses nothing", async (t) => {
  const page = await open(t, ["empty"]);
  const isUntouched = async (population) => {
    await page.keyboard.press("Space");
    await shows(page, "generation", "1");
    await page.keyboard.press("r");
    await shows(page, "generation", "0");
    assert.equal(await page.textContent("#population"), population);
  };
  await click(page, "Open");
  await page.getByRole("searchbox").fill("gosper");
  await found(page, /^Gosper glider gun/).dblclick();
  await shows(page, "name", /^Gosper/);
  await isUntouched("36");
  await page.keyboard.press("g");
  await page.getByRole("button", { name: "Cancel" }).dblclick();
  await isUntouched("36");
  assert.equal(await page.textContent("#name"), "Gosper glider gun");
});

test("stray pasted text replaces nothing unasked", async (t) => {
  const page = await open(t, ["glider"]);
  const paste = async (text) => {
    await page.evaluate((text) => navigator.clipboard.writeText(text), text);
    await page.keyboard.press("Control+v");
  };
  await paste("...");
  await shows(page, "notice", /no live cells/);
  await paste("boo!");
  await page.getByRole("button", { name: "Place it" }).waitFor();
  await shows(page, "population", "5");
  await click(page, "Open it");
  await shows(page, "population", "2");
});

test("a blocked download is not called saved, and the server keeps a copy", QUITS, async (t) => {
  const page = await open(t, ["empty"], { acceptDownloads: false });
  const exit = once(page.server, "exit");
  await drawBlinker(page);
  await page.keyboard.press("q");
  await click(page, "Save…");
  await click(page, /Download RLE/);
  await shows(page, "ending", /Download started.*has stopped/);
  await exit;
  assert.match(readFileSync(join(page.folder, "unsaved-1-pattern.rle"), "utf8"), /^3o!$/m);
});

test("a copy that the clipboard refuses says so, and still pastes here", async (t) => {
  const refuse = () => (navigator.clipboard.writeText = () => Promise.reject(new Error("denied")));
  const page = await open(t, ["glider"]);
  await page.evaluate(() => navigator.clipboard.writeText("2o$2o!"));
  await page.evaluate(`void (${refuse})()`);
  await page.keyboard.press("Control+c");
  await shows(page, "notice", /refused the clipboard/);
  await page.mouse.move(800, 400);
  await page.keyboard.press("Control+v");
  await click(page, "Place it");
  await shows(page, "population", "10");
});

test("a download holds a paste that floats", async (t) => {
  const page = await open(t, ["glider"]);
  for (const key of ["Control+a", "Control+x"]) await page.keyboard.press(key);
  await shows(page, "population", "0");
  await click(page, "Paste");
  await page.getByRole("button", { name: "Place it" }).waitFor();
  assert.match(readFileSync(await download(page, "RLE"), "utf8"), /^bo\$2bo\$3o!$/m);
  await shows(page, "notice", /^Download started/);
});

test("an earlier drawing is asked about after the latest is downloaded", async (t) => {
  const page = await open(t, ["empty"]);
  await drawBlinker(page);
  await page.keyboard.type("g25\n");
  await shows(page, "generation", "25");
  await page.mouse.click(800, 400);
  await click(page, "New");
  await click(page, "Create");
  for (const generation of [25, 0]) {
    await click(page, "Save…");
    await shows(page, "save-title", `Save generation ${generation}`);
    await downloadOf(page, () => page.keyboard.press("Enter"));
  }
  await shows(page, "population", "0");
});

test("a picture shows the generation, unless its button names the selection", async (t) => {
  const page = await open(t, ["glider", "--from", "40"]);
  await shows(page, "generation", "40");
  const whole = readFileSync(await download(page, "PNG"));
  for (const key of ["r", "Control+a"]) await page.keyboard.press(key);
  await shows(page, "size", "3×3");
  await page.keyboard.type("g40\n");
  await shows(page, "generation", "40");
  assert.deepEqual(readFileSync(await download(page, "PNG")), whole);
  await click(page, "Save");
  const part = await downloadOf(page, () => click(page, /Selection as PNG/));
  assert.notDeepEqual(readFileSync(part), whole);
});

test("the page always asks before it stops the server", QUITS, async (t) => {
  const page = await open(t, ["glider"]);
  await page.keyboard.press("q");
  await click(page, "No");
  await page.locator("#question").waitFor({ state: "hidden" });
  await click(page, "Help");
  await click(page, "Quit");
  await click(page, "Yes");
  await shows(page, "ending", /has stopped/);
});

test("where there is no server, nothing offers to quit", { site: "the socket has a server" }, async (t) => {
  const page = await open(t, ["glider"]);
  await page.keyboard.type("qh");
  await page.getByRole("button", { name: "Done" }).waitFor();
  assert.equal(await page.getByText(/quit/i).filter({ visible: true }).count(), 0);
});

test("a pattern dropped with its rule file opens, whichever comes first", async (t) => {
  const page = await open(t, ["glider"]);
  const rule = "@RULE Ageing\n@TABLE\nn_states:3\nneighborhood:vonNeumann\nsymmetries:none\n1,0,0,0,0,2\n2,0,0,0,0,0\n";
  await drop(page, "old.rle", "x = 3, y = 1, rule = Ageing\nA.B!", "Ageing.rule", rule);
  await shows(page, "population", "2");
  await shows(page, "rule", "Ageing");
  await page.keyboard.press("Space");
  await shows(page, "population", "1");
});

test("a hidden page stands still, and runs on when it is shown", async (t) => {
  const page = await open(t, ["glider"]);
  const hide = (value) => page.evaluate((value) => Object.defineProperty(document, "hidden", { value, configurable: true }).dispatchEvent(new Event("visibilitychange")), value);
  await hide(true);
  // The notes are an answer that needs no frame, so by then the host has had the keys before them.
  for (const key of ["Enter", "i"]) await page.keyboard.press(key);
  await click(page, "Close");
  assert.deepEqual([await page.textContent("#generation"), await page.getAttribute("#run", "aria-label")], ["0", "Run"]);
  await hide(false);
  await shows(page, "generation", /^[1-9]/);
});
