// Times what bench/examples.c does, and prints the same rows.
import { readdirSync, readFileSync } from "node:fs";
import { loadQuoin } from "@quoin/geometry";
import { CHANNELS } from "./channels.js";

const GALLERY = new URL("../../examples/gallery/", import.meta.url);
const RUNS = 30;

const quoin = await loadQuoin();
function time(name) {
  const graph = quoin.loadGraph(readFileSync(new URL(name, GALLERY), "utf-8"));
  graph.setCacheBudget(0);
  let [best, vertices] = [Infinity, 0];
  for (let run = 0; run < RUNS; run++) {
    const start = performance.now();
    const geo = graph.cook();
    const baker = quoin.createBaker(CHANNELS);
    vertices = baker.bake(geo).vertexCount;
    baker.dispose();
    geo.dispose();
    best = Math.min(best, performance.now() - start);
  }
  graph.dispose();
  return [name, "node", 1, best.toFixed(3), `vertices=${vertices}`].join("\t");
}

// The engine optimises hot code in the background, so the first round only warms up.
const names = readdirSync(GALLERY).sort();
names.forEach(time);
console.log(names.map(time).join("\n"));
