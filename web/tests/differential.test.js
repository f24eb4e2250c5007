// WebAssembly, where `usize` has 32 bits, gives the same cells as the native command. $LIFE says where that is, if not
// as usual, and $SEED and $ROUNDS ask for other cases and for more.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { test } from "node:test";
import { fileURLToPath } from "node:url";
import { hosts, next } from "./threads.js";

const life = process.env.LIFE ?? fileURLToPath(new URL("../../target/debug/life", import.meta.url));
const ENGINES = ["auto", "tiles", "hashlife"];
const ROUNDS = Number(process.env.ROUNDS ?? 4);

let state = BigInt(process.env.SEED ?? 1);
function below(limit) {
  state = BigInt.asUintN(64, state * 6364136223846793005n + 1442695040888963407n);
  return Number(state >> 33n) % limit;
}
const between = (least, most) => least + below(most - least + 1);
const pick = (items) => items[below(items.length)];
const times = (count, make) => Array.from({ length: count }, (_, index) => make(index));
const some = (items) => [...items].filter(() => below(2)).join("");
/** A number near the end of some machine integer, or far beyond them all. */
const huge = () => (1n << pick([31n, 32n, 33n, 59n, 63n, 64n, 200n, 3990n])) + BigInt(between(-40, 40));
const far = () => pick([0n, huge(), -huge()]);

const letters = () => `2${some("cekain")}a3${some("cekainyqjr")}i4${some("cekainyqjrtwz")}t`.replace(/([a-z])([a-z]*)\1/g, "$1$2");
const counts = () => `B${some("12")}3${some("45678")}/S${some("012345678")}`;
const neighbourhoods = () => Buffer.from(times(64, (index) => (index === 0 ? 127 : 255) & below(256))).toString("base64");

function table(states) {
  const transition = () => [between(1, states - 1), ...times(4, () => below(states)), below(states)].join(",");
  const birth = () => [0, between(1, states - 1), ...times(3, () => below(states)), below(states)].join(",");
  const lines = [...times(states ** 3, transition), ...times(states ** 2, birth)].join("\n");
  return `@RULE Random\n@TABLE\nn_states:${states}\nneighborhood:vonNeumann\nsymmetries:rotate4\n${lines}\n`;
}

function longRange(range, shape, states = 2) {
  const cells = shape === "+" ? range : Math.ceil(range * range * 0.6);
  const rule = `R${range},C${states},S${cells}-${2 * cells + 1},B${cells + 1}-${cells + between(1, cells)},N${shape}`;
  return { rule, states, range };
}

const FAMILIES = {
  "Conway's rule": () => ({ rule: "B3/S23" }),
  "other counts": () => ({ rule: counts() }),
  "B0": () => ({ rule: `B0${some("1234567")}/S${some("01234567")}` }),
  "isotropic rules": () => ({ rule: `B${letters()}/S${letters()}` }),
  "hexagonal and von Neumann rules": () => ({ rule: `B2${some("34")}/S${some("01234")}${pick("HV")}` }),
  "isotropic hexagonal rules": () => ({ rule: `B2${pick("omp")}3${pick("omp")}/S2${pick("omp")}34H` }),
  "alternating rules": () => ({ rule: `${counts()}|${counts()}` }),
  "MAP rules": () => ({ rule: `MAP${neighbourhoods().replaceAll("=", "")}` }),
  "Generations": (states = pick([3, 4, 7, 24])) => ({ rule: `${counts()}/C${states}`, states }),
  "isotropic Generations": (states = between(3, 9)) => ({ rule: `B${letters()}/S${letters()}/C${states}`, states }),
  "WireWorld": () => ({ rule: "WireWorld", states: 4 }),
  "History and Super": () => ({ rule: pick(["LifeHistory", "LifeSuper", "B36/S23History"]), states: 6 }),
  "rule files": (states = between(2, 5)) => ({ rule: "Random", states, file: table(states) }),
  "long ranges": () => longRange(between(2, 7), pick("MNC+"), between(2, 4)),
};

function soup(width, height, states) {
  const cell = () => (below(2) ? "." : String.fromCharCode(64 + between(1, states - 1)));
  const rows = times(height, () => times(width, cell).join("")).join("$\n");
  return states === 2 ? rows.replaceAll(".", "b").replaceAll("A", "o") : rows;
}

/** A file with the generation that it is at, and how far to run it. */
function example({ rule, states = 2, range = 1, file = "" }, round) {
  const [width, height] = times(2, () => 2 * range + between(4, 70));
  const first = pick([0n, huge()]);
  const text = (grid, place, size) =>
    `#CXRLE Pos=${place} Gen=${first}\nx = ${size[0]}, y = ${size[1]}, rule = ${rule}${grid}\n${soup(...size, states)}!\n${file}`;
  const onBoard = (grid, size) => text(grid, size.map((side) => -(side >> 1)), size);
  const twisted = [`K${width}*,${height}`, `C${width},${height}`, `T${width}+3,${height}`, `S${width}`];
  const inside = Math.min(width, height);
  const cases = [
    () => [text("", [far(), far()], [width, height]), between(1, 90)],
    () => [onBoard(`:${pick("TP")}${width},${height}`, [width, height]), between(1, 300)],
    // Only a cycle can be followed this far, and a board this small soon has one.
    () => (range > 1 ? cases[0]() : [onBoard(":T3,3", [3, 3]), huge()]),
    () => (range > 1 ? cases[1]() : [onBoard(`:${pick([...twisted, `T0,${height}`, "T2000000000,2000000000"])}`, [inside, inside]), between(1, 90)]),
  ];
  const [source, generations] = cases[round % cases.length]();
  return { source, first, generations: BigInt(generations) };
}

/** The cells come back as a download, so they also pass through the second module. */
async function compare(connection, { source, first = 0n, generations }) {
  await connection.call({ open: { force: true } }, Buffer.from(source));
  await connection.call({ goTo: String(first + generations) });
  connection.send({ export: "mc" });
  const download = next(connection, "download");
  const native = execFileSync(life, ["run", "-", "-g", String(generations), "--to", "mc"], { input: source, stdio: "pipe", maxBuffer: 1 << 28 });
  const [ours, theirs] = [(await download).bytes, native].map((bytes) => String(Buffer.from(bytes)).replace(/^#N.*\n/m, ""));
  assert.ok(ours === theirs, `the cells differ after ${generations} generations of\n${source}`);
}

for (const engine of ENGINES) {
  test(`with the engine ${engine}`, { timeout: 30_000 * ROUNDS }, async (t) => {
    const connection = hosts(t, engine)();
    for (const [name, family] of Object.entries(FAMILIES)) {
      const examples = times(ROUNDS, (round) => example(family(), round));
      await t.test(name, async () => {
        for (const example of examples) await compare(connection, example);
      });
    }

    await t.test("the acorn settles at generation 5206", async () => {
      // This board is wide enough that no glider hits anything, and small enough to start on the dense engine.
      for (const rule of ["B3/S23", "B3/S23:T1377,256", "R1,C2,S2-3,B3"]) {
        await connection.call({ open: { pattern: "acorn", rule, force: true } });
        const arrival = next(connection, "return");
        await connection.call({ goTo: "5206" });
        assert.equal((await arrival).reply.population, "633");
      }
    });
  });
}

test("vast patterns, and a neighbourhood that takes a Fourier transform", { timeout: 120_000 }, async (t) => {
  const connection = hosts(t)();
  for (const generations of [huge(), 10n ** 30n, 1n << 3990n]) {
    await compare(connection, { source: `#CXRLE Pos=${far()},${far()}\nx = 3, y = 3\nb2o$2o$bo!`, generations });
  }
  const weights = times(61 * 61, () => below(8)).join("");
  await compare(connection, { source: `x = 90, y = 90, rule = R30,C2,S2500-5000,B2800-5200,NW${weights}\n${soup(90, 90, 2)}!`, generations: 3n });
});
