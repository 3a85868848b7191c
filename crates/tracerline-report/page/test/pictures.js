// What the page draws and says of simple shots, odd names and damaged files.
import assert from "node:assert/strict";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { fileURLToPath } from "node:url";
import { boxes, duel, folder, match, open, settled, slide, tracerline } from "./browser.js";

const near = (value, expected) => assert.ok(Math.abs(value - expected) < 0.025, `${value} is not ${expected}`);

test("each view draws both poses and the level where they were", async (context) => {
  const page = await open(context, duel());
  await settled(page);
  assert.match(await page.textContent("#verdict"), /^missed B's head by 6 cm; the rewind was clamped by 60 ms; /);
  assert.match(await page.textContent("#facts"), /140 ms, of the 200 ms that it asked for/);
  const [above, side, sights] = await Promise.all(["#above", "#side", "#sights"].map((id) => boxes(page, id)));
  const metres = (view, other, axis) => ((view.server[axis] - view[other][axis]) * 0.24) / (view.server.width - 1);
  near(metres(above, "drawn", "y"), 0.18);
  near(metres(above, "drawn", "x"), 0);
  near(metres(above, "level", "y") / 10, 0.098);
  near(metres(side, "drawn", "x"), 0);
  near(metres(side, "drawn", "y"), 0);
  near(metres(sights, "drawn", "x"), 0.18);
  near(metres(sights, "drawn", "y"), 0);

  await slide(page, "#time", 0.1);
  const later = await boxes(page, "#sights");
  near(metres({ server: later.server, before: sights.server }, "before", "x"), 0.3);
  assert.equal(await page.textContent("#age"), "100.0 ms");
  await page.click("#key-moment");
  assert.deepEqual(await boxes(page, "#sights"), sights);
  await slide(page, "#zoom", 1);
  near((await boxes(page, "#sights")).server.width / sights.server.width / 10, 0.2);
});

test("a claimed hit is shown with its tolerance", async (context) => {
  const page = await open(context, fileURLToPath(new URL("../../tests/files/format-2.tlr", import.meta.url)), "#0");
  await settled(page);
  assert.match(await page.textContent("#facts"), /Claimsbelieved within 20 cm and 100 ms/);
  assert.match(await page.textContent("#events"), /hit Bob's head, 90.0 damage, as claimed/);
});

test("names stay text", async (context) => {
  const names = {
    shooter: "</script><script>alert(1)</script>",
    target: '<img src=x onerror="alert(2)">',
    weapon: "__proto__ <!-- ${alert(3)}",
    zone: "<b>&amp;</b> 頭",
    material: "'\"></style><svg onload=alert(4)>",
  };
  const page = await open(context, duel(names));
  await settled(page);
  assert.ok((await page.textContent("#verdict")).startsWith(`missed ${names.target}'s ${names.zone} by 6 cm`));
  assert.ok((await page.textContent("#subject")).startsWith(`${names.shooter} · ${names.weapon}`));
  await page.selectOption("#shooter", { label: names.shooter });
  await page.press("#list", "ArrowDown");
  await settled(page);
  assert.ok((await page.textContent("#events")).includes(`stopped by ${names.material}`));
  await page.click("[data-tab=weapon]");
  assert.equal(await page.textContent("td"), names.weapon);
  assert.equal(await page.locator("img, svg, b").count(), 0);
});

test("a match has its figures, and each filter keeps just its shots", async (context) => {
  const played = match();
  const told = JSON.parse(tracerline("report", "match.tlr", "--json"));
  const page = await open(context, "match.tlr", "#300");
  await settled(page);
  assert.equal(await page.getAttribute("#shot", "data-row"), "300");
  assert.match(await page.textContent("#figures"), new RegExp(`Accepted${played.shots_accepted}.*Hits${played.hits}`));
  const count = async () => Number.parseInt(await page.textContent("#count"));
  const heads = () => page.locator("#list p:first-child").allTextContents();
  assert.equal(await count(), played.shots_fired);

  for (const [id, expected] of Object.entries({ disagrees: told.disagreements, clamped: played.shots_clamped })) {
    await page.check(`#${id}`);
    assert.ok(expected > 0 && (await heads()).every((head) => head.includes(id)));
    assert.equal(await count(), expected);
    await page.uncheck(`#${id}`);
  }
  for (const id of ["#shooter", "#weapon", "#outcome"]) {
    let sum = 0;
    for (const label of (await page.locator(`${id} option`).allTextContents()).slice(1)) {
      await page.selectOption(id, { label });
      assert.ok((await heads()).every((head) => head.includes(label)));
      sum += await count();
      if (await count()) await settled(page);
    }
    assert.equal(sum, played.shots_fired);
    await page.selectOption(id, "");
  }
  await page.fill("#search", "HEAD");
  const verdicts = await page.locator("#list p + p").allTextContents();
  assert.ok(verdicts.length > 0 && verdicts.every((verdict) => verdict.includes("head")));
  await page.fill("#search", "");

  await page.waitForFunction((all) => {
    const list = document.getElementById("list");
    list.scrollTop = list.scrollTop > 0 ? 0 : list.scrollHeight;
    return list.children.length === all;
  }, played.shots_fired);
  await page.click("[data-tab=weapon]");
  const shots = Number(await page.textContent("td:nth-child(2)"));
  await page.click("tbody tr");
  assert.equal(await count(), shots);
  assert.equal(await page.textContent("#warnings"), "");
});

test("the totals fit the page, and add up damage before they round it", async (context) => {
  const scenario = `weapon.flamer = { speed = 100, damage = 0.4 }
    player = [{ name = "A", at = [0, 0, 0] }, { name = "B", at = [5, 0, 0] }]
    fire = [{ by = "A", weapon = "flamer", time = 0.5, hold = 1, direction = [1, 0, 0] }]`;
  writeFileSync(join(folder, "flames.toml"), scenario);
  tracerline("run", "flames.toml", "--record", "flames.tlr");
  const page = await open(context, "flames.tlr");
  await page.click("[data-tab=weapon]");
  assert.deepEqual(await page.locator("#totals tbody td").allTextContents(), "flamer 10 100 4 0 0 0 100".split(" "));
  assert.equal(await page.$eval("#totals", (totals) => totals.scrollWidth - totals.clientWidth), 0);
});

test("a cut recording opens with a warning", async (context) => {
  const whole = readFileSync(new URL("../../tests/files/format-1.tlr", import.meta.url));
  writeFileSync(join(folder, "cut.tlr"), whole.subarray(0, -10));
  const page = await open(context, "cut.tlr");
  await settled(page);
  assert.match(await page.textContent("#warnings"), /^cut.tlr: the recording was cut off[^:]*$/);
});

test("a match with no shots opens", async (context) => {
  tracerline("match", "--players", "2", "--seconds", "0", "--record", "empty.tlr");
  const page = await open(context, "empty.tlr");
  assert.deepEqual([await page.textContent("#count"), await page.textContent("#warnings")], ["0 of 0 shots", ""]);
});
