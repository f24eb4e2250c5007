// Runs a test in each browser, over the socket of `life view --web` and on the static site in web/dist.
// $LIFE, $CHROMIUM and $FIREFOX say where those are, if not as usual. A test's name ends with its browser and transport.

import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, mkdtempSync, readdirSync, renameSync, rmSync, statSync } from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, join, resolve } from "node:path";
import { createInterface } from "node:readline";
import { after, test } from "node:test";
import { fileURLToPath } from "node:url";
import { parseArgs } from "node:util";
import { chromium, firefox } from "playwright-core";
import { serve } from "./host.js";

const life = process.env.LIFE ?? fileURLToPath(new URL("../../target/debug/life", import.meta.url));
const onPath = (name) => process.env.PATH.split(delimiter).map((folder) => join(folder, name)).find(existsSync);

const BROWSERS = ["chromium", "firefox"];
const scratch = mkdtempSync(join(tmpdir(), "herschel-"));
const downloadsPath = mkdtempSync(join(scratch, "downloads-"));

/** An ordinary Firefox, through WebDriver BiDi. That cannot change the system's preferences, so it is launched with them. */
function launchFirefox(colorScheme, reducedMotion) {
  const firefoxUserPrefs = {
    "dom.events.testing.asyncClipboard": true,
    // The panel of downloads would take the focus.
    "browser.download.alwaysOpenPanel": false,
    "browser.download.panel.shown": true,
    "ui.systemUsesDarkTheme": Number(colorScheme === "dark"),
    "layout.css.prefers-color-scheme.content-override": Number(colorScheme !== "dark"),
    "ui.prefersReducedMotion": Number(reducedMotion === "reduce"),
  };
  return firefox.launch({ channel: "moz-firefox", executablePath: process.env.FIREFOX ?? onPath("firefox-esr") ?? onPath("firefox"), firefoxUserPrefs, downloadsPath });
}

const launched = {};
after(async () => {
  await Promise.all(Object.values(launched).map(async (browser) => (await browser).close()));
  rmSync(scratch, { recursive: true });
});

/**
 * Gives a `test` that runs in each browser over each of these transports, and whose context has `browser` and `transport`.
 * One that cannot run everywhere takes limits, each with its reason: `{chromium: "why only there"}`.
 */
export function testsOver(...transports) {
  return (name, ...rest) => {
    const [body, limits = {}] = rest.reverse();
    for (const browser of BROWSERS) {
      for (const transport of transports) {
        if (!Object.keys(limits).every((only) => only === browser || only === transport)) continue;
        test(`${name} [${browser}, ${transport}]`, (context) => body(Object.assign(context, { browser, transport })));
      }
    }
  };
}

/** A context of the test's browser, which is closed after the test. */
export async function newContext(test, { colorScheme = "dark", reducedMotion, ...options } = {}) {
  const isFirefox = test.browser === "firefox";
  const browser = await (isFirefox
    ? (launched[[colorScheme, reducedMotion]] ??= launchFirefox(colorScheme, reducedMotion))
    : (launched.chromium ??= chromium.launch({ executablePath: process.env.CHROMIUM ?? onPath("chromium-headless-shell") ?? onPath("chromium") })));
  const emulated = isFirefox ? {} : { colorScheme, reducedMotion, permissions: ["clipboard-read", "clipboard-write"] };
  const context = await browser.newContext({ viewport: { width: 1100, height: 640 }, ...emulated, ...options });
  test.after(() => context.close());
  return context;
}

/** A page that fails the test if it logs an error, or asks for anything that is not under these addresses. Its `faults` lists those. */
export async function newPage(test, addresses, options) {
  const [page, faults] = [await (await newContext(test, options)).newPage(), []];
  page.on("pageerror", (error) => faults.push(error.message));
  page.on("console", (message) => message.type() === "error" && faults.push(message.text()));
  page.on("request", (request) => ["blob:", ...addresses].some((address) => request.url().startsWith(address)) || request.url().endsWith("/favicon.ico") || faults.push(request.url()));
  test.after(() => assert.deepEqual([...new Set(faults)], []));
  return Object.assign(page, { faults });
}

async function startServer(test, words) {
  const folder = mkdtempSync(join(scratch, "server-"));
  const server = spawn(resolve(life), ["view", "--web", "--no-open", ...words], { cwd: folder, stdio: ["ignore", "pipe", "ignore"] });
  const [address] = await once(createInterface(server.stdout), "line");
  return { address, fragment: "", server, folder, stop: () => server.kill("SIGKILL") };
}

async function startSite(test, words) {
  const { values, positionals } = parseArgs({ args: words, options: { rule: { type: "string" }, from: { type: "string" } }, allowPositionals: true });
  const fields = Object.entries({ pattern: positionals[0], rule: values.rule, generation: values.from }).filter(([, value]) => value);
  return { ...(await serve(test)), fragment: fields.length ? `#${new URLSearchParams(fields)}` : "" };
}

/** The viewer, once it has drawn what `life view WORDS` shows. Over the socket the page has its `server` and that one's working `folder`. */
export async function open(test, words, options = {}, prepare = async () => {}) {
  const { address, fragment, server, folder, stop } = await (test.transport === "socket" ? startServer : startSite)(test, words);
  const page = await newPage(test, [address], options).finally(() => test.after(stop));
  await prepare(page);
  await page.goto(address + fragment);
  // The site's host first shows an untitled grid.
  await shows(page, "name", server ? /^(?!Herschel$)./ : /^(?!Herschel$|untitled$)./);
  return Object.assign(page, { server, folder });
}

/** Waits until an element has exactly this text, or matches. */
export const shows = (page, id, text) => page.locator(`#${id}`, { hasText: text instanceof RegExp ? text : new RegExp(`^${text}$`) }).waitFor();

/** Waits until a function of the page gives something true. Playwright's own way needs `eval`, which the site's policy forbids. */
export const until = (page, condition, argument) => poll(() => page.evaluate(condition, argument), condition);

export async function poll(look, what) {
  for (let tries = 0; tries < 600; tries++) {
    const found = await look();
    if (found) return found;
    await new Promise((resolve) => setTimeout(resolve, 50));
  }
  assert.fail(`it never came: ${what}`);
}

export const click = (page, name) => page.getByRole("button", { name, exact: typeof name === "string" }).click();

/** The width and height, in pixels of the canvas, of the box around all that has a colour. */
export function extent(page, colour) {
  return page.evaluate((colour) => {
    const canvas = document.querySelector("canvas");
    const { data, width, height } = canvas.getContext("2d").getImageData(0, 0, canvas.width, canvas.height);
    let [left, top, right, bottom] = [width, height, -1, -1];
    for (let at = 0; at < width * height; at++) {
      if (((data[4 * at] << 16) | (data[4 * at + 1] << 8) | data[4 * at + 2]) !== colour) continue;
      const [x, y] = [at % width, Math.floor(at / width)];
      [left, top, right, bottom] = [Math.min(left, x), Math.min(top, y), Math.max(right, x), Math.max(bottom, y)];
    }
    return right < 0 ? [0, 0] : [right - left + 1, bottom - top + 1];
  }, colour);
}

/** Drops files on the board, given as a name and a content in turn. */
export function drop(page, ...files) {
  return page.locator("#board").evaluate((canvas, files) => {
    const dataTransfer = new DataTransfer();
    for (let at = 0; at < files.length; at += 2) dataTransfer.items.add(new File([files[at + 1]], files[at]));
    canvas.dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true }));
  }, files);
}

/** The path of the file that an action downloads, under the name that the page gave it. */
export async function downloadOf(page, act) {
  const folder = mkdtempSync(join(scratch, "download-"));
  if (page.context().browser().browserType() === chromium) {
    const [file] = await Promise.all([page.waitForEvent("download"), act()]);
    await file.saveAs(join(folder, file.suggestedFilename()));
    return join(folder, file.suggestedFilename());
  }
  // Playwright misses Firefox's downloads of blobs. An empty file holds the name until the download is whole.
  for (const name of readdirSync(downloadsPath)) rmSync(join(downloadsPath, name));
  await act();
  const isWhole = (name) => !name.endsWith(".part") && statSync(join(downloadsPath, name), { throwIfNoEntry: false })?.size > 0;
  const name = await poll(() => readdirSync(downloadsPath).find(isWhole), "a download");
  renameSync(join(downloadsPath, name), join(folder, name));
  return join(folder, name);
}

export async function download(page, format) {
  await click(page, "Save");
  return downloadOf(page, () => click(page, new RegExp(`Download ${format}`)));
}
