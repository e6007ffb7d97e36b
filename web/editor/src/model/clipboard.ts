// The clipboard holds graph text, so nodes also paste to and from any text editor.
import { type Draft, type Item, QuoinError, type Vector2 } from "@quoin/geometry";
import type { Editor } from "./editor";
import { canvasItems, namer, place } from "./edits";
import { extentOf, freePlace, type Positions, positionsOf } from "./layout";
import { givesGeometry, sourceOf } from "./state";

/** Leaves out those that are written inside an argument, which come along with its text. */
function withoutNested(nodes: Item[]): Item[] {
  const nested = new Set<number>();
  for (const { id, name, inputs, reads } of nodes.toReversed()) {
    if (name) nested.delete(id);
    for (const source of nested.has(id) ? [...reads, ...inputs] : reads) nested.add(source);
  }
  return nodes.filter(({ id }) => !nested.has(id));
}

function resultOf(draft: Draft, def: number): number {
  const items = new Map(draft.items.map((item) => [item.id, item]));
  return sourceOf({ items }, draft.mainOutput(def))?.id ?? 0;
}

/** For a graph or def that has just been filled from empty. */
function setResult(draft: Draft, def: number, id: number | undefined): void {
  if (id) draft.connect(draft.add("output", { def }), 0, id);
}

/** Text can only refer to what has a name. */
function nameFeeders(editor: Editor, ids: ReadonlySet<number>): void {
  const { items, def } = editor.state;
  const nodes = [...items.values()].filter((item) => item.kind === "node" && ids.has(item.id));
  const feeders = nodes.flatMap((node) => node.inputs.flatMap((id) => items.get(id) ?? []));
  const unnamed = feeders.filter(({ id, name }) => !name && !ids.has(id));
  if (unnamed.length)
    editor.edit((draft) => {
      const fresh = namer(draft, def);
      draft.renameMany(new Map(unnamed.map(({ id, op }) => [id, fresh(op)])));
    });
}

/** The nodes as graph text. What feeds them from outside keeps its name, so a paste in the same graph finds it. */
export function copyText(editor: Editor, selection: readonly number[]): string {
  const ids = new Set(selection);
  nameFeeders(editor, ids);
  const { state } = editor;
  const nodes = withoutNested(canvasItems(state).filter((item) => item.kind === "node" && ids.has(item.id)));
  const feeders = nodes.flatMap((node) => node.inputs.flatMap((id) => state.items.get(id) ?? []));
  const outside = feeders.filter(({ id, name, kind }) => name && !(kind === "node" && ids.has(id)));
  const names = new Map(outside.map(({ id, name }) => [id, name]));
  const clip = editor.quoin.createDraft(Array.from(new Set(names.values()), (name) => `input ${name}\n`).join(""));
  try {
    const copies = copyNodes(nodes, clip, 0, names);
    const result = copies.get(resultOf(editor.draft, state.def));
    if (result !== clip.mainOutput()) setResult(clip, 0, result);
    const positions = positionsOf(canvasItems(state));
    clip.moveMany(new Map(Array.from(copies, ([id, copy]) => [copy, positions.get(id) ?? [0, 0]])));
    return clip.text;
  } finally {
    clip.dispose();
  }
}

/** `outside` gives the names in `to` of what else feeds the nodes. Returns the id of each one's copy. */
function copyNodes(nodes: Item[], to: Draft, def: number, outside: Map<number, string>): Map<number, number> {
  const taken = new Set(nodes.map(({ name }) => name));
  const fresh = namer(to, def, (name) => taken.has(name));
  const own = new Map(nodes.map(({ id, name, op }) => [id, name || fresh(op)]));
  const statements = nodes.map((node) => {
    const inputs = node.inputs.map((id) => own.get(id) ?? outside.get(id) ?? "_");
    while (inputs.at(-1) === "_") inputs.pop();
    const settings = node.arguments.map(({ name, expression }) => `${name}: ${expression}`);
    return `${own.get(node.id) ?? ""} = ${node.op}(${[...inputs, ...settings].join(", ")})`;
  });
  to.addText(statements.join("\n"), def);
  const copies = new Map(Array.from(own, ([id, name]) => [id, to.find(name, def)]));
  to.bypass(nodes.filter((node) => node.isBypassed).map(({ id }) => copies.get(id) ?? 0));
  return copies;
}

/** Adds the nodes of any graph text, with the top left one at `wish` or beside what is there. */
export function pasteText(editor: Editor, text: string, wish: Vector2): void {
  const { state } = editor;
  const corner = freePlace(positionsOf(canvasItems(state)), wish);
  const { def } = state;
  editor.edit((draft) => {
    const clip = editor.quoin.createDraft(text);
    try {
      const isNode = (item: Item) => item.kind === "node" && !item.def;
      const clashing = clip.items.filter((item) => isNode(item) && item.name && draft.find(item.name, def));
      const fresh = namer(draft, def, (name) => clip.find(name) !== 0);
      clip.renameMany(new Map(clashing.map(({ id, name }) => [id, fresh(name)])));
      const { items } = clip;
      if (items.some((item) => !givesGeometry(item)))
        throw new QuoinError("argument", "This has params, values or defs. Paste it in the text view.");
      const outside = items.filter((item) => !isNode(item) && item.name && draft.find(item.name, def));
      const nodes = withoutNested(items.filter(isNode));
      const wasEmpty = !draft.mainOutput(def);
      const copies = copyNodes(nodes, draft, def, new Map(outside.map(({ id, name }) => [id, name])));
      if (wasEmpty && nodes.length > 1) setResult(draft, def, copies.get(resultOf(clip, 0)));
      const positions = positionsOf(nodes);
      const { left, top } = extentOf(positions);
      const moves: Positions = new Map(
        Array.from(positions, ([id, [x, y]]) => [copies.get(id) ?? 0, [corner[0] + x - left, corner[1] + y - top]]),
      );
      place(draft, state, moves);
      return { selection: [...moves.keys()] };
    } finally {
      clip.dispose();
    }
  });
}
