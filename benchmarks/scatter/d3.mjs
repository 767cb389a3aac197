// node d3.mjs NPM_FOLDER RADII.json OURS.json
// Times packSiblings, and measures its packings and ours in the same way.
import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { pathToFileURL } from "node:url";

const [folder, ...files] = process.argv.slice(2);
const entry = createRequire(`${folder}/`).resolve("d3-hierarchy");
const { packEnclose, packSiblings } = await import(pathToFileURL(entry));
const [sets, { centres }] = files.map((file) => JSON.parse(readFileSync(file, "utf8")));

const ours = sets.map((radii, set) =>
  radii.map((r, i) => ({ r, x: centres[set][i][0], y: centres[set][i][1] })),
);
// Sorted and allocated beforehand. Whole numbers for x and y would slow the first rounds.
const theirs = sets.map((radii) =>
  [...radii].sort((a, b) => b - a).map((r) => ({ r, x: 0.5, y: 0.5 })),
);

function rate(seconds) {
  const start = process.cpuUsage();
  let packed = 0;
  for (;;) {
    for (const circles of theirs) packSiblings(circles);
    packed += theirs.length;
    const { user, system } = process.cpuUsage(start);
    if (user + system > seconds * 1e6) return (packed * 1e6) / (user + system);
  }
}

function quality(packings) {
  let [fill, overlap] = [0, 0];
  for (const circles of packings) {
    fill += circles.reduce((sum, { r }) => sum + r * r, 0) / packEnclose(circles).r ** 2;
    circles.forEach((a, i) => {
      for (const b of circles.slice(0, i)) {
        overlap = Math.max(overlap, a.r + b.r - Math.hypot(a.x - b.x, a.y - b.y));
      }
    });
  }
  return { fill: fill / packings.length, overlap };
}

rate(1); // Lets the compiler finish.
console.log(JSON.stringify({ rate: rate(0.25), theirs: quality(theirs), ours: quality(ours) }));
