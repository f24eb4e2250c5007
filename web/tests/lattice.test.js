// Hexagons and triangles on the page.

import { extent, open, poll, shows, testsOver } from "./harness.js";

const test = testsOver("socket", "site");

const ALIVE = 0x9be3ff;

// A fitted square would be 20 px a side. Each place is in the one cell near a corner, and then just beyond its edge.
for (const [shape, rule, size, inside, outside] of [
  ["hexagon", "B2/S34H", [23, 27], [0, 11], [10, 10]],
  ["triangle", "B4/S3L", [40, 35], [15, -15], [8, 12]],
]) {
  test(`a cell is drawn as a ${shape}, and a click lands on what is under it`, async (t) => {
    const page = await open(t, ["#N cell\no!", "--rule", rule]);
    // Grid lines and smoothing take the outermost pixels, and most of a sharp corner.
    const isDrawn = async () => (await extent(page, ALIVE)).every((side, axis) => side <= size[axis] && side > 0.75 * size[axis]);
    await poll(isDrawn, `a ${shape}`);
    const { x, y, width, height } = await page.locator("#board").boundingBox();
    const clickAt = ([across, down]) => page.mouse.click(x + width / 2 + across, y + height / 2 + down);
    await clickAt(outside);
    await shows(page, "population", "2");
    await clickAt(outside);
    await shows(page, "population", "1");
    await clickAt(inside);
    await shows(page, "population", "0");
    await poll(async () => (await extent(page, ALIVE))[0] === 0, "an empty board");
  });
}
