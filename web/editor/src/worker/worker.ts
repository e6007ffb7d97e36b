// Cooks, and answers questions about the geometry that is shown.
import { type Graph, loadQuoin, type Quoin, QuoinError, type Snapshot } from "@quoin/geometry";
import type { Files } from "../model/document";
import { Inspection } from "./inspection";
import { pictureOf, trianglesOf } from "./picture";
import { type Cooked, GRAPH_FILE, type Look, type Reply, type Request, type Service, type Target } from "./protocol";

let quoin: Quoin;
let files: Files = new Map();
let filesVersion = 0;
let graph: Graph | undefined;
let shown: { inspection: Inspection; key: string } | undefined;

/** A dropped file has lost its folder. */
function readFile(path: string): Uint8Array {
  const content = files.get(path.replace(/.*[\\/]/, ""));
  if (!content) throw new Error("drop it on the editor");
  return content;
}

function cookTarget(loaded: Graph, target: Target): Snapshot {
  if (typeof target === "string") return loaded.cook(target);
  if (loaded.nodes[target]?.def) loaded.cook().dispose(); // a def's nodes have values only within a call
  return loaded.cookNode(target);
}

function show(geo: Snapshot, look: Look): Cooked["shown"] {
  const hash = geo.hash();
  const key = hash + JSON.stringify(look);
  if (key === shown?.key) return undefined;
  const { picture, bakedVertices } = pictureOf(quoin, geo, look);
  const counts = { point: geo.count("point"), vertex: geo.count("vertex"), prim: geo.count("prim"), detail: 1 };
  shown?.inspection.geo.dispose();
  shown = { inspection: new Inspection(geo.clone()), key };
  return { picture, summary: { hash, counts, bakedVertices, attribs: geo.attribs(), groups: geo.groups() } };
}

function cook(text: string, target: Target, look: Look): Cooked {
  const cooked: Cooked = { warnings: [], milliseconds: 0 };
  const start = performance.now();
  let loaded: Graph | undefined;
  let geo: Snapshot | undefined;
  try {
    graph?.reload(text);
    loaded = graph ??= quoin.loadGraph(text, GRAPH_FILE);
    geo = cookTarget(loaded, target);
    cooked.milliseconds = performance.now() - start;
    cooked.shown = show(geo, look);
  } catch (error) {
    if (!(error instanceof QuoinError)) throw error;
    cooked.problem = { reason: error.reason, ...error.place };
  }
  geo?.dispose();
  cooked.loaded = loaded && { nodes: loaded.nodes, params: loaded.params, operators: loaded.operators };
  cooked.warnings = quoin.takeWarnings();
  return cooked;
}

const service: Service = {
  async start(module) {
    quoin = await loadQuoin({ module, readFile, fileStamp: () => filesVersion });
  },
  setFiles(given) {
    files = given;
    filesVersion++;
  },
  cook,
  page: (domain, first, count) => shown?.inspection.page(domain, first, count),
  pick: (origin, direction) => shown?.inspection.geo.query.raycast(origin, direction)?.prim,
  trianglesOf: (prims) => shown && trianglesOf(quoin, shown.inspection.geo, prims),
  labels: (domain, sight) => shown?.inspection.labels(domain, sight),
  write: (name) => shown && { bytes: shown.inspection.geo.write(name), warnings: quoin.takeWarnings() },
};

/** Every array in a result is a copy of its own, so it can be handed over rather than copied again. */
function buffersIn(value: unknown): Transferable[] {
  if (ArrayBuffer.isView(value)) return [value.buffer];
  return value && typeof value === "object" && !Array.isArray(value) ? Object.values(value).flatMap(buffersIn) : [];
}

async function answer({ method, args }: Request): Promise<void> {
  let reply: Reply;
  try {
    reply = { result: await (service[method] as (...args: unknown[]) => unknown)(...args) };
  } catch (error) {
    reply =
      error instanceof QuoinError ? { error: error.reason, isFatal: false } : { error: String(error), isFatal: true };
  }
  postMessage(reply, { transfer: buffersIn(reply) });
}

let queue = Promise.resolve();
addEventListener("message", ({ data }: MessageEvent<Request>) => {
  queue = queue.then(() => answer(data));
});
