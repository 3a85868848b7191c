// What the page says of the scenarios in `cases`. The first line of each has what it should.
import assert from "node:assert/strict";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { deflateRawSync, gzipSync, inflateRawSync } from "node:zlib";
import { boxes, count, folder, open, paste, scenario, settled, texts, tracerline } from "./browser.js";

async function openCase(context, name) {
  const page = await open(context, scenario(name), "#0");
  await settled(page);
  return page;
}

// The totals by player, as an object of columns for each row.
async function totals(page) {
  await page.click("[data-tab=shooter]");
  const titles = await texts(page, "th");
  const rows = await page.$$eval("tbody tr, tfoot tr", (all) =>
    all.map((row) => [...row.cells].map((cell) => cell.textContent)),
  );
  return Object.fromEntries(
    rows.map((cells) => [cells[0], Object.fromEntries(cells.map((cell, place) => [titles[place], cell]))]),
  );
}

// The names that each view writes when it is drawn again.
const labels = (page) =>
  page.evaluate(() => {
    const written = {};
    CanvasRenderingContext2D.prototype.fillText = function (text, x, y) {
      const { id, clientWidth, clientHeight } = this.canvas;
      if (x > 0 && x < clientWidth && y > 0 && y < clientHeight) (written[id] ??= []).push(text);
    };
    document.getElementById("key-moment").click();
    return written;
  });

// A recording with just its clients' entries, as docs/hit-report.md lays them out.
function screensOf(recording) {
  const [file, kept] = [readFileSync(join(folder, recording)), []];
  for (let start = 16; start < file.length; start += 8 + file.readUInt32LE(start)) {
    const chunk = inflateRawSync(file.subarray(start + 8, start + 8 + file.readUInt32LE(start)));
    for (let first = 0, next = 1; first < chunk.length; first = next++) {
      let length = 0;
      for (let shift = 0; shift === 0 || chunk[next - 1] > 127; shift += 7) length |= (chunk[next++] & 127) << shift;
      next += length;
      if (chunk[first] >= 40 || chunk[first] === 0) kept.push(chunk.subarray(first, next));
    }
  }
  const stored = deflateRawSync(Buffer.concat(kept), { level: 0 });
  // A gzip file ends with the CRC-32 and the length of what it holds.
  const trailer = gzipSync(stored).subarray(-8);
  const frame = Buffer.concat([trailer.subarray(4), trailer.subarray(0, 4)]);
  writeFileSync(join(folder, "screens.tlr"), Buffer.concat([file.subarray(0, 16), frame, stored]));
  return "screens.tlr";
}

test("a grenade is about its blast", async (context) => {
  const page = await openCase(context, "grenades");
  const splash = "its splash hit Bob for 84 damage; cover shielded Cy from its splash.";
  assert.match(
    await page.textContent("#verdict"),
    new RegExp(`^burst on the ground 1.8 m from Bob's body.*; ${splash}$`),
  );
  assert.equal(await page.textContent("#age"), "3000.0 ms");
  const { above, side, sights, whole } = await labels(page);
  for (const names of [above, side, sights, whole]) assert.ok(names.includes("Bob") && names.includes("Cy"), names);
  assert.ok((await boxes(page, "#above")).hurt);
});

test("a door on the screen alone, and another zone, are disagreements", async (context) => {
  const shown = {
    "door-on-screen-only": "it stopped by moving steel, drawn 1 m",
    "other-zone": "a hit on B's head, drawn 30 cm",
  };
  for (const [name, words] of Object.entries(shown)) {
    const page = await openCase(context, name);
    assert.match(await page.textContent("#verdict"), new RegExp(`^hit B's body.*the shooter's screen showed ${words}`));
    assert.match(await page.textContent("#figures"), /Agreement0.00 %Disagree1$/);
    assert.deepEqual(await texts(page, ".tag.disagrees"), ["disagrees"]);
    assert.ok((await boxes(page, "#above")).drawn);
  }
});

test("a shot that is still flying is unresolved", async (context) => {
  const page = await openCase(context, "still-flying");
  assert.deepEqual(await texts(page, ".tag"), Array(30).fill("unresolved"));
  assert.deepEqual(await texts(page, "#list p + p"), Array(30).fill("was still in flight when the recording ended"));
});

test("a bystander is not the one who was missed", async (context) => {
  const page = await openCase(context, "bystander");
  assert.equal(await page.textContent("#verdict"), "missed Bob's body by 90 cm.");
  assert.deepEqual(await texts(page, "#target option"), ["Any target", "Bob"]);
});

test("a refused shot has no flight", async (context) => {
  const page = await openCase(context, "refused-at-a-wall");
  await paste(page, "#1");
  await settled(page);
  assert.equal(await page.textContent("#verdict"), "was refused: the game's rules said no.");
  assert.match(await page.textContent("#facts"), /Key momentafter 0.0 ms, 0.0 m away/);
  assert.equal(await page.getAttribute("#time", "max"), "0.1");
});

test("every verdict names the cover that the bullet went through", async (context) => {
  const page = await openCase(context, "wood-and-glass");
  const verdicts = await texts(page, "#list p + p");
  assert.deepEqual(
    verdicts.map((verdict) => verdict.endsWith("through wood and glass")),
    [true, true, true],
  );
  assert.deepEqual((await labels(page)).whole.filter((label) => label.length === 1).sort(), ["A", "B", "C"]);
});

test("the Target filter keeps splash victims and second victims", async (context) => {
  for (const [name, target] of [
    ["grenades", "Bob"],
    ["grenades", "Cy"],
    ["wood-and-glass", "C"],
  ]) {
    const page = await openCase(context, name);
    await page.selectOption("#target", target);
    assert.deepEqual([await count(page), await page.getAttribute("#list > div", "id")], [1, "row-0"]);
  }
});

test("the totals have true medians, and only the damage to others", async (context) => {
  const page = await openCase(context, "totals");
  await page.selectOption("#shooter", "Two");
  const rewinds = [];
  for (const key of ["Home", "End"]) {
    await page.press("#list", key);
    await settled(page);
    rewinds.push(Number.parseInt(await page.textContent("#facts dd")));
  }
  await page.click("#clear");
  const { Two, Dry, Jumper, Total } = await totals(page);
  assert.ok(rewinds[1] > rewinds[0] + 100);
  assert.equal(Number(Two["rewind ms"]), Math.round((rewinds[0] + rewinds[1]) / 2));
  assert.deepEqual([Dry["rewind ms"], Jumper.damage, Jumper["hit %"]], ["–", "0", "0"]);
  assert.deepEqual([Total.shots, Total.damage, Total.refused], ["4", "50", "1"]);
});

test("files of two matches get a warning", async (context) => {
  const page = await open(context, [scenario("bystander"), screensOf(scenario("wood-and-glass"))]);
  assert.match(
    await page.textContent("#warnings"),
    /^screens.tlr: the server's file lacks .* are the files of one match\?$/,
  );
});

test("claims are explained, with each player's lag and suspicion", async (context) => {
  const page = await openCase(context, "claims");
  assert.match(
    await page.textContent("#events"),
    /the claim of Runner's body was granted: it met the hitbox of 60 ms earlier/,
  );
  assert.match(await page.textContent("#verdict"), /as claimed, on the server's hitbox of 60 ms earlier/);
  await paste(page, "#1");
  await settled(page);
  assert.match(
    await page.textContent("#verdict"),
    /was refused: it lay 50 cm from the hitbox, beyond the slack of 15 cm/,
  );
  const { Late, Liar } = await totals(page);
  assert.deepEqual([Late.claims, Late.denied, Late["lag ms"], Late.suspicion], ["1", "0", "60", "0.00"]);
  assert.deepEqual([Liar.claims, Liar.denied], ["1", "1"]);
});

test("the players that the server suspects are flagged", async (context) => {
  const words = "match --players 6 --cheats 3 --claims --seconds 15 --record cheats.tlr --json";
  const { cheats, claims } = JSON.parse(tracerline(...words.split(" ")));
  const rows = Object.values(await totals(await open(context, "cheats.tlr")));
  assert.ok(cheats.suspected > 0);
  assert.equal(rows.filter((row) => row.suspicion.startsWith("⚑")).length, cheats.suspected + claims.suspected);
});

test("a changed flight is told, and its damage is its new owner's", async (context) => {
  const page = await openCase(context, "deflected");
  assert.equal(
    await page.textContent("#verdict"),
    "hit A's body for 30 damage; the game relaunched it for B after 500 ms.",
  );
  assert.match(await page.textContent("#events"), /^500.0 msthe game relaunched it for B/);
  const { A, B } = await totals(page);
  assert.deepEqual([A.damage, B.damage], ["0", "30"]);
});
