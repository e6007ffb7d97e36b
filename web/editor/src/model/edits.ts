// What the canvas and the viewport do to a graph, each as a few of the library's edits.
import type { Draft, Item, Vector2 } from "@quoin/geometry";
import { namesFile } from "./document";
import type { Editor } from "./editor";
import { arrange, freePlace, type Positions, positionsOf, ROW } from "./layout";
import { givesGeometry, itemsIn, sourceOf, type State } from "./state";

export function canvasItems(state: Pick<State, "items" | "def">): Item[] {
  return itemsIn(state, state.def).filter(givesGeometry);
}

/** Gives names that the draft lacks, and none twice. */
export function namer(draft: Draft, def: number, isTaken?: (name: string) => boolean): (like: string) => string {
  const lastNumbers = new Map<string, number>();
  return (like) => {
    const stem = like.replace(/\d+$/, "");
    for (let number = (lastNumbers.get(stem) ?? 0) + 1; ; number++) {
      const name = stem + String(number);
      lastNumbers.set(stem, number);
      if (!draft.find(name, def) && !isTaken?.(name)) return name;
    }
  };
}

export function freeName(draft: Draft, def: number, like: string): string {
  return namer(draft, def)(like);
}

/** Writes `moves`, and pins the other nodes where they show, so that they stay there. */
export function place(draft: Draft, state: State, moves: Positions): void {
  const written: Positions = new Map();
  for (const [id, [x, y]] of new Map([...positionsOf(canvasItems(state)), ...moves])) {
    const item = draft.get(id);
    if (item && item.kind !== "alias" && (moves.has(id) || !item.position))
      written.set(id, [Math.round(x) || 0, Math.round(y) || 0]);
  }
  draft.moveMany(written);
}

function placeNear(draft: Draft, state: State, id: number, wish: Vector2): void {
  place(draft, state, new Map([[id, freePlace(positionsOf(canvasItems(state)), wish)]]));
}

export function tidy(editor: Editor): void {
  const items = canvasItems(editor.state);
  if (items.some((item) => item.position)) editor.edit((draft) => place(draft, editor.state, arrange(items)));
}

/** Adds a node fed by `source`. If that was the result of its graph or def, the new node now is. */
export function append(draft: Draft, def: number, op: string, source: number, name = ""): number {
  const main = draft.get(draft.mainOutput(def));
  const id = draft.add("node", { text: op, name, def });
  if (source) draft.connect(id, 0, source);
  if (!main) draft.connect(draft.add("output", { def }), 0, id);
  else if (source && [main.id, main.kind === "output" && main.inputs[0]].includes(source))
    draft.connect(draft.mainOutput(def), 0, id);
  return id;
}

/** Only a graph that has been arranged by hand gets positions for nodes that are added after another. */
function placeBelow(draft: Draft, state: State, source: number, added: number[]): void {
  const items = canvasItems(state);
  if (!items.some((item) => item.position)) return;
  const positions = positionsOf(items);
  const outputs = draft.items.filter((item) => item.kind === "output" && added.includes(item.inputs[0] ?? 0));
  const moves: Positions = new Map();
  let above = positions.get(source) ?? [0, 0];
  for (const { id } of outputs) positions.delete(id);
  for (const id of [...added, ...outputs.map((output) => output.id)])
    moves.set(id, (above = freePlace(positions, [above[0], above[1] + ROW])));
  place(draft, state, moves);
}

function showing(draft: Draft, state: State, id: number): Partial<State> {
  const feedsMain = draft.get(draft.mainOutput())?.inputs[0] === id;
  return { selection: [id], shown: state.def ? state.shown : feedsMain ? 0 : id, picked: [] };
}

function shownSource(editor: Editor): Item | undefined {
  return sourceOf(editor.state, editor.state.shown || editor.draft.mainOutput());
}

/** An operator with an input follows the selected node, and works on the picked faces if there are any. */
export function addNode(editor: Editor, op: string, position: Vector2): void {
  const { state } = editor;
  const { def, picked } = state;
  const descriptor = state.operators.get(op);
  const usesPicked = picked.length > 0 && descriptor?.params.some((param) => param.name === "group");
  const [selected] = state.selection.length === 1 ? state.selection : [];
  const follows = usesPicked ? shownSource(editor) : sourceOf(state, selected ?? 0);
  const source = follows?.def === def && givesGeometry(follows) && descriptor?.maxInputs !== 0 ? follows.id : 0;
  editor.edit((draft) => {
    const name = freeName(draft, def, "picked");
    const group = usesPicked && source ? append(draft, def, "group", source, name) : 0;
    const id = append(draft, def, op, group || source);
    if (group) {
      draft.setValue(group, "name", name);
      draft.setValue(group, "pattern", picked.join(" "));
      draft.setValue(id, "group", name);
    }
    if (source) placeBelow(draft, state, source, group ? [group, id] : [id]);
    else if (canvasItems(state).length) placeNear(draft, state, id, position);
    return showing(draft, state, id);
  });
}

export function addEnd(editor: Editor, kind: "input" | "output", position: Vector2): void {
  const { state } = editor;
  const { def } = state;
  editor.edit((draft) => {
    const isMain = kind === "output" && draft.get(draft.mainOutput(def))?.kind !== "output";
    const id = draft.add(kind, { name: isMain ? "" : freeName(draft, def, kind), def });
    const source = sourceOf(state, state.selection[0] ?? 0);
    if (kind === "output" && source && givesGeometry(source)) draft.connect(id, 0, source.id);
    placeNear(draft, state, id, position);
    return { selection: [id] };
  });
}

export function addDef(editor: Editor): void {
  editor.edit((draft) => {
    const def = draft.add("def", { name: freeName(draft, 0, "tool") });
    const input = draft.add("input", { name: "geo", def });
    draft.connect(draft.add("output", { def }), 0, input);
    return { def, selection: [input] };
  });
}

export function removeItems(editor: Editor, ids: readonly number[], wires: readonly [number, number][] = []): void {
  editor.edit((draft) => {
    for (const [id, input] of wires.toSorted((a, b) => b[1] - a[1])) draft.connect(id, input, 0);
    draft.remove(ids.filter((id) => draft.get(id)));
    const isLoose = (item: Item) => item.kind === "output" && !item.inputs[0] && !wires.some(([id]) => id === item.id);
    draft.remove(draft.items.filter(isLoose).map(({ id }) => id));
  });
}

export function toggleBypass(editor: Editor, ids: readonly number[]): void {
  const nodes = ids.flatMap((id) => editor.state.items.get(id) ?? []).filter((item) => item.kind === "node");
  const isBypassed = !nodes.every((node) => node.isBypassed);
  const nodeIds = nodes.map(({ id }) => id);
  editor.edit((draft) => draft.bypass(nodeIds, isBypassed));
}

/** Paint is part of the graph: a `color` node lists the faces, and each other colour starts another. */
export function paint(editor: Editor, prim: number, gesture: unknown): void {
  const { state } = editor;
  const source = shownSource(editor);
  if (!source) return;
  const valueOf = (name: string) => source.arguments.find((argument) => argument.name === name)?.value;
  const faces = valueOf("group");
  const isPaint = source.op === "color" && source.name.startsWith("paint") && !source.isBypassed;
  const isSameColor = String(valueOf("color")) === String(state.brush.map(Math.fround));
  editor.edit((draft) => {
    if (isPaint && isSameColor && typeof faces === "string") {
      if (!faces.split(" ").includes(String(prim))) draft.setValue(source.id, "group", `${faces} ${prim}`);
      return;
    }
    const readers = [...state.items.values()].filter((item) => item.inputs.includes(source.id));
    const id = append(draft, source.def, "color", source.id, freeName(draft, source.def, "paint"));
    for (const reader of readers)
      reader.inputs.forEach((input, i) => {
        if (input === source.id) draft.connect(reader.id, i, id);
      });
    draft.setValue(id, "group", String(prim));
    draft.setValue(id, "domain", "prim");
    draft.setValue(id, "color", state.brush);
    if (source.def === state.def) placeBelow(draft, state, source.id, [id]);
    return { shown: state.shown === source.id ? id : state.shown };
  }, gesture);
}

/** Keeps a dropped file with the graph, and reads it unless the graph or another of the files already does. */
export function addFiles(editor: Editor, dropped: Map<string, Uint8Array>): void {
  const { state } = editor;
  const document = { ...state.document, files: new Map([...state.document.files, ...dropped]) };
  editor.update({ document });
  const isPicture = (name: string) => /\.(png|jpe?g)$/i.test(name);
  const fresh = [...dropped.keys()].filter(
    (name) => !namesFile(document.text, name) && !/\.(mtl|bin|[ot]tf|quoin)$/i.test(name),
  );
  const meshes = fresh.filter((name) => !isPicture(name));
  for (const path of meshes.length ? meshes : fresh)
    editor.edit((draft) => {
      const id = append(draft, state.def, isPicture(path) ? "image" : "read", 0);
      draft.setValue(id, "path", path);
      return showing(draft, state, id);
    });
}
