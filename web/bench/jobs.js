// Runs the jobs of bench/sweep/sweep.py, as bench/sweep/run.c does.
import { readFileSync } from "node:fs";
import { createInterface } from "node:readline";
import { loadQuoin, QuoinError } from "@quoin/geometry";
import { CHANNELS } from "./channels.js";

const quoin = await loadQuoin({ readFile: readFileSync });
let held = [];
let ms = 0;

function hold(thing) {
  held.push(thing);
  return thing;
}

function timed(work) {
  const start = performance.now();
  const result = work();
  ms = performance.now() - start;
  return result;
}

const hashOf = (geo) => BigInt(`0x${geo.hash()}`);
const times = (vector, factor) => vector.map((value) => value * factor);

function withProbes(graph) {
  const geo = hold(graph.cook());
  return { geo, query: geo.query, positions: hold(graph.cook("probes")).mesh().positions };
}

// Each action gives its check, or nothing for a job that this interface lacks.
const actions = {
  cook(graph, nodes) {
    const results = nodes.split(" ").map((node) => hold(timed(() => graph.cookNode(Number(node)))));
    return hashOf(results.at(-1));
  },
  write(graph, name) {
    const geo = hold(graph.cook());
    return timed(() => geo.write(name)).length;
  },
  read(graph, name) {
    const bytes = hold(graph.cook()).write(name);
    return hashOf(hold(timed(() => quoin.fromFile(name, bytes))));
  },
  bake(graph) {
    const geo = hold(graph.cook());
    return timed(() => hold(quoin.createBaker(CHANNELS)).bake(geo)).vertexCount;
  },
  query(graph, name) {
    const { query, positions } = withProbes(graph);
    const [origins, directions] = [times(positions, 2), times(positions, -1)];
    const buildBvh = () => query.closest([0, 0, 0], 1e-9);
    const work = {
      "bvh build": buildBvh,
      "kd_tree build": () => query.nearestPoints([0, 0, 0], 1, 1e-9),
      "bvh raycast": () => query.raycastMany(origins, directions),
      "bvh closest": () => query.closestMany(positions),
    }[name];
    if (!work) return undefined;
    if (!name.endsWith("build")) buildBvh();
    timed(work);
    return 0;
  },
  call(graph, name) {
    const { geo, query, positions } = withProbes(graph);
    const detail = hold(geo.thaw());
    let box = quoin.box();
    const calls = {
      raycast: ([x, y, z]) => (query.raycast([2 * x, 2 * y, 2 * z], [-x, -y, -z])?.prim ?? -1) + 1,
      closest: (at) => query.closest(at).prim + 1,
      nearest: (at) => query.nearestPoints(at)[0].point + 1,
      value: (at, point) => Number(geo.value("point", "Cd", point)[0] > 0.5),
      set: (at, point) => (detail.set(detail.at("point", point), "Cd", at), 1),
      transform: (at) => ((box = box.transform({ translate: at })), 1),
    };
    const probes = Array.from({ length: positions.length / 3 }, (_, i) => [...positions.subarray(3 * i, 3 * i + 3)]);
    const [call, points] = [calls[name], geo.count("point")];
    call(probes[0], 0); // builds the tree, or copies the column
    const check = timed(() => probes.reduce((sum, at, i) => sum + call(at, i % points), 0));
    box.dispose();
    return check;
  },
};

function answer([action, argument, path, side, shuffles, mesh]) {
  const graph = hold(quoin.loadGraph(readFileSync(path, "utf-8"), path));
  graph.setCacheBudget(2 ** 31);
  graph.set("n", Number(side));
  graph.set("shuffles", Number(shuffles));
  graph.set("mesh", mesh);
  const check = actions[action](graph, argument);
  return check === undefined ? "" : `${ms}\t${check.toString(16)}`;
}

for await (const line of createInterface({ input: process.stdin })) {
  try {
    console.log(answer(line.split("\t")));
  } catch (error) {
    if (!(error instanceof QuoinError)) throw error;
    console.log("");
  }
  for (const thing of held) thing.dispose();
  held = [];
  quoin.takeWarnings();
}
