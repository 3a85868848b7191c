// The address, the layout and the keyboard.
import assert from "node:assert/strict";
import { test } from "node:test";
import { count, duel, match, open, paste, scenario, settled, texts } from "./browser.js";

async function openMatch(context, hash) {
  match();
  const page = await open(context, "match.tlr", hash);
  await settled(page);
  return page;
}

async function shown(page) {
  await settled(page);
  return [await page.getAttribute("#shot", "data-row"), await count(page), await page.inputValue("#outcome")];
}

test("a pasted number shows that shot, and an unknown one says so", async (context) => {
  const page = await openMatch(context, "#outcome=miss");
  const [miss] = await shown(page);
  for (const hash of [`#${miss}`, `#${miss}&outcome=hit`]) {
    await page.selectOption("#outcome", "hit");
    await paste(page, hash);
    assert.deepEqual(await shown(page), [miss, match().shots_fired, ""]);
  }
  for (const unknown of [String(match().shots_fired), "-1", "12x"]) {
    await paste(page, `#${unknown}`);
    assert.ok((await page.textContent("#notice")).startsWith(`This report has no shot #${unknown}.`));
    assert.ok(await page.isHidden("#shot"));
  }
});

test("Back, Forward and a reload bring back the shot and the filters", async (context) => {
  const page = await openMatch(context, "#7");
  const steps = [await shown(page)];
  for (const act of [
    () => page.selectOption("#outcome", "hit"),
    () => page.click("#list > div:nth-child(4)"),
    () => page.locator("#search").pressSequentially("head"),
  ]) {
    await act();
    steps.push(await shown(page));
  }
  assert.equal(new Set(steps.map(String)).size, 4);
  await page.reload();
  assert.deepEqual(await shown(page), steps[3]);
  await page.goto("about:blank");
  for (const step of steps.toReversed()) {
    // `goBack` waits for a load, and Firefox has none for a page that it kept.
    await page.evaluate(() => void setTimeout(() => history.back()));
    await page.waitForFunction(([row, all]) => {
      const listed = Number.parseInt(document.getElementById("count")?.textContent);
      return listed === all && document.getElementById("shot").dataset.row === row;
    }, step);
    assert.deepEqual(await shown(page), step);
  }
});

test("nothing overlaps or sticks out, at any size and with any name", async (context) => {
  const names = {
    shooter: "W".repeat(200),
    target: "\u202eשלום עולם ".repeat(20),
    weapon: "بندقية 5.56",
    zone: "z".repeat(90),
  };
  const page = await open(context, duel(names));
  await settled(page);
  for (const [width, height] of [
    [1280, 720],
    [1024, 600],
    [1000, 700],
    [901, 700],
    [600, 800],
    [360, 640],
  ]) {
    await page.setViewportSize({ width, height });
    const faults = await page.evaluate(() => {
      const all = (selector) => [...document.querySelectorAll(selector)];
      const overlap = (a, b) =>
        a.left < b.right - 1 && b.left < a.right - 1 && a.top < b.bottom - 1 && b.top < a.bottom - 1;
      const overlapping = ["#shot > *", "#controls > :not(label), #controls input", "#row-0 p:first-child > *"].filter(
        (selector) => {
          const boxes = all(selector).map((element) => element.getBoundingClientRect());
          return boxes.some((a, place) => boxes.slice(0, place).some((b) => overlap(a, b)));
        },
      );
      const wide = all("html, #shot, #list, #controls label, #row-0 p:first-child").filter(
        (box) => box.scrollWidth > box.clientWidth + 1,
      );
      const high = all("#verdict, #notes").filter((box) => box.scrollHeight > box.clientHeight + 1);
      // The words on either side of a name stay in their order.
      const [name, zone] = all("#row-0 p + p bdi").map((element) => element.getBoundingClientRect());
      return [
        ...overlapping,
        ...[...wide, ...high].map((box) => box.id || box.tagName),
        ...(name.right < zone.left ? [] : ["order"]),
      ];
    });
    assert.deepEqual(faults, [], `at ${width}`);
  }
});

test("the wheel scrolls where it can, and else zooms", async (context) => {
  const page = await open(context, duel());
  await settled(page);
  await page.hover("#side");
  await page.mouse.wheel(0, -100);
  await page.waitForFunction(() => document.getElementById("zoom").value === "0.4");
  await page.setViewportSize({ width: 600, height: 800 });
  await page.hover("#side");
  const before = await page.evaluate(() => scrollY);
  await page.mouse.wheel(0, 100);
  await page.waitForFunction((top) => scrollY > top, before);
  assert.equal(await page.inputValue("#zoom"), "0.4");
});

test("the totals and the events work by keyboard", async (context) => {
  const page = await openMatch(context, "#tab=shooter&outcome=hit");
  assert.ok(await page.isVisible("#outcome"));
  const shots = async () => (await texts(page, "tbody td:nth-child(2)")).map(Number);
  await page.focus("#clear");
  for (const key of ["Tab", "Tab", "Enter"]) await page.keyboard.press(key);
  const falling = await shots();
  assert.deepEqual(
    falling,
    falling.toSorted((a, b) => b - a),
  );
  await page.keyboard.press("Space");
  assert.deepEqual(await shots(), falling.toReversed());
  assert.equal(Number(await page.textContent("tfoot td:nth-child(2)")), await count(page));
  await page.press("tbody tr:last-child button", "Enter");
  assert.equal(await count(page), falling[0]);
  await page.press("#clear", "Enter");
  assert.equal(await count(page), match().shots_fired);

  const other = await open(context, scenario("wood-and-glass"));
  await settled(other);
  await other.focus("#zoom");
  for (const key of ["Tab", "Enter"]) await other.keyboard.press(key);
  assert.equal(await other.textContent("#age"), "25.0 ms");
});

test("a search finds a weapon, and a shown time keeps its shot", async (context) => {
  const page = await openMatch(context, "");
  await page.selectOption("#weapon", "shotgun");
  const shotguns = await count(page);
  await page.click("#clear");
  await page.fill("#search", " Shotgun");
  assert.ok(shotguns > 0);
  assert.equal(await count(page), shotguns);
  await page.click("#clear");
  const times = await texts(page, "#list p:first-child > :first-child");
  for (const time of new Set(times.slice(0, 40))) {
    await page.press("#from", "Control+a");
    await page.keyboard.type(time);
    assert.equal(await count(page), match().shots_fired - times.indexOf(time));
  }
});
