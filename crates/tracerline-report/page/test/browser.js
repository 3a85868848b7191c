// Opens reports in a headless browser. TRACERLINE names the command, and FIREFOX or else CHROMIUM the browser.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after } from "node:test";
import { fileURLToPath, pathToFileURL } from "node:url";
import { chromium, firefox } from "playwright-core";

export const folder = mkdtempSync(join(tmpdir(), "tracerline-"));
const browser = process.env.FIREFOX
  ? await firefox.launch({ executablePath: process.env.FIREFOX, channel: "moz-firefox" })
  : await chromium.launch({
      executablePath: process.env.CHROMIUM,
      args: ["--disable-gpu", "--disable-quic", "--disable-background-networking"],
    });
after(() => browser.close().then(() => rmSync(folder, { recursive: true })));

export const tracerline = (...words) => execFileSync(process.env.TRACERLINE, words, { cwd: folder, stdio: "pipe" });
export const settled = (page) =>
  page.waitForFunction(() => `#${document.getElementById("shot").dataset.row}` === location.hash.split("&")[0]);
export const slide = (page, id, value) =>
  page.$eval(id, (slider, to) => ((slider.value = to), slider.dispatchEvent(new Event("input"))), value);

export async function open(context, recording, hash = "") {
  tracerline("report", ...[recording].flat(), "-o", "report.html");
  const page = await browser.newPage({ viewport: { width: 1400, height: 860 }, offline: true });
  const faults = [];
  page.on("pageerror", (error) => faults.push(error));
  page.on("console", (message) => message.type() === "error" && faults.push(message.text()));
  page.on("dialog", (dialog) => faults.push(dialog.message()));
  page.on("request", (request) => request.url().includes("report.html") || faults.push(request.url()));
  context.after(() => page.close().then(() => assert.deepEqual(faults, [])));
  await page.goto(pathToFileURL(join(folder, "report.html")) + hash);
  await page.waitForSelector("#count:not(:empty)");
  return page;
}

// Records one of the scenarios in `cases`.
export function scenario(name) {
  tracerline("run", fileURLToPath(new URL(`cases/${name}.toml`, import.meta.url)), "--record", `${name}.tlr`);
  return `${name}.tlr`;
}

// Records a match once, and gives its figures.
let played;
export const match = () =>
  (played ??= JSON.parse(
    tracerline(..."match --players 16 --seconds 6 --max-rewind 0.21 --loss 0.1 --record match.tlr --json".split(" ")),
  ));

export const count = async (page) => Number.parseInt(await page.textContent("#count"));
export const texts = (page, selector) => page.locator(selector).allTextContents();

// As when an address is pasted.
export const paste = (page, hash) =>
  page.evaluate(async (to) => {
    const changed = new Promise((resume) => addEventListener("hashchange", resume, { once: true }));
    location.hash = to;
    await changed;
  }, hash);

// The shot is clamped by 60 ms, in which the head moves 18 cm to the shooter's right. A wall stands on the left.
export function duel({ shooter = "A", target = "B", weapon = "rail", zone = "head", material = "wood" } = {}) {
  const [a, b, gun, head, wood] = [shooter, target, weapon, zone, material].map((name) => JSON.stringify(name));
  const scenario = `weapon.${gun} = { speed = "instant", damage = 90, max_rewind = 0.14 }
    block = [{ min = [19, -5, -0.9], max = [21, 5, -0.7], material = ${wood} }]
    fire = [{ by = ${a}, weapon = ${gun}, time = 0.5, direction = [1, 0, 0] },
            { by = ${a}, weapon = ${gun}, time = 1.5, toward = [19, 0, -0.8] }]
    [[player]]
    name = ${a}
    at = [0, 0, 0]
    ping = 0.1
    [[player]]
    name = ${b}
    path = [{ time = 0, at = [20, 0, -1.5] }, { time = 1, at = [20, 0, 1.5] }]
    hitboxes = [{ zone = ${head}, center = [0, 0, 0], radius = 0.12 }]`;
  writeFileSync(join(folder, "duel.toml"), scenario);
  tracerline("run", "duel.toml", "--record", "duel.tlr");
  return "duel.tlr";
}

// The box round each colour's pixels in a view.
export const boxes = (page, id) =>
  page.$eval(id, (canvas) => {
    const { data, width, height } = canvas.getContext("2d").getImageData(0, 0, canvas.width, canvas.height);
    const box = (matches) => {
      const [xs, ys] = [[], []];
      for (let pixel = 0; pixel < width * height; pixel++) {
        if (!matches(...data.subarray(4 * pixel, 4 * pixel + 3))) continue;
        xs.push(pixel % width);
        ys.push(Math.floor(pixel / width));
      }
      const [[left, right], [top, bottom]] = [xs, ys].map((all) => [Math.min(...all), Math.max(...all) + 1]);
      return xs.length ? { x: (left + right) / 2, y: (top + bottom) / 2, width: right - left } : null;
    };
    return {
      server: box((red, green, blue) => blue > 150 && blue - red > 90),
      drawn: box((red, green, blue) => red > 200 && green - blue > 70 && red - green > 70),
      hurt: box((red, green, blue) => green > 180 && green - red > 80 && green - blue > 50),
      level: box((red, green, blue) => red === 0xaa && green === 0xb6 && blue === 0xc8),
    };
  });
