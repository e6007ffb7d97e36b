import { type Param, PARAM_KINDS, type ParamKind, ROLES } from "./descriptor.js";
import { indexIn, type Place } from "./error.js";
import * as C from "./generated/native.js";
import type { Pointer } from "./generated/native.js";
import { bytesOf, type Heap } from "./heap.js";
import { Owned } from "./owned.js";
import type { Runtime } from "./runtime.js";
import { type PlainValue, putValue, readValue, type Value, type Vector2 } from "./value.js";

const ITEM_KINDS = ["node", "input", "output", "alias", "param", "value", "def", "use"] as const;
export type ItemKind = (typeof ITEM_KINDS)[number];

export interface Argument {
  /** Empty for the one argument of a param or a value. */
  name: string;
  /** As it is written. */
  expression: string;
  /** If the expression only spells one out. */
  value: PlainValue | undefined;
  /** Of a param with that value as its default. */
  kind: ParamKind;
}

/** An id is above 0, and lasts as long as its item. Where a def's is asked for, 0 is the top level. */
export interface Item {
  id: number;
  kind: ItemKind;
  name: string;
  /** What a node calls. */
  op: string;
  help: string;
  /** The id of the def that it is in. */
  def: number;
  arguments: Argument[];
  /** Ids; 0 for an input that is not connected. */
  inputs: number[];
  /** The ids of what its arguments read. */
  reads: number[];
  /** For a node, the line of its operator's name, from 1. */
  line: number;
  /** Its place in `Graph.nodes` once this text is loaded; -1 unless it is a node. */
  graphNode: number;
  isBypassed: boolean;
  position: Vector2 | undefined;
}

function readArgument(heap: Heap, at: Pointer): Argument {
  return {
    name: heap.textAt(at + C.qn_draft_argument.name),
    expression: heap.textAt(at + C.qn_draft_argument.expression),
    value: readValue(heap, at + C.qn_draft_argument.value),
    kind: PARAM_KINDS[heap.int(at + C.qn_draft_argument.kind)] ?? "any",
  };
}

function readItem(heap: Heap, at: Pointer): Item {
  const field = (name: keyof typeof C.qn_draft_item) => heap.int(at + C.qn_draft_item[name]);
  const position = at + C.qn_draft_item.position;
  return {
    id: field("id"),
    kind: ITEM_KINDS[field("kind")] ?? "node",
    name: heap.text(field("name")),
    op: heap.text(field("op")),
    help: heap.text(field("help")),
    def: field("def"),
    arguments: heap.array(field("arguments"), field("argument_count"), C.qn_draft_argument, (argument) =>
      readArgument(heap, argument),
    ),
    inputs: Array.from(heap.ints(field("inputs"), field("input_count"))),
    reads: Array.from(heap.ints(field("reads"), field("read_count"))),
    line: field("line"),
    graphNode: field("graph_node"),
    isBypassed: field("is_bypassed") !== 0,
    position: field("has_position") ? [heap.float(position), heap.float(position + 4)] : undefined,
  };
}

function putIds(heap: Heap, ids: number | readonly number[]): [Pointer, number] {
  const list = [ids].flat();
  return [heap.putInts(list), list.length];
}

/** The text of a graph, which must parse but need not load. An edit changes only the text that it must. */
export class Draft extends Owned {
  readonly #runtime: Runtime;

  /** @internal */
  constructor(runtime: Runtime, text: string, name: string) {
    const { c, heap, ctx } = runtime;
    const bytes = bytesOf(text);
    const create = (to: Pointer) => c.qn_draft_create(ctx, heap.putText(name), heap.putBytes(bytes), bytes.length, to);
    super(runtime, runtime.make(create), c.qn_draft_destroy);
    this.#runtime = runtime;
  }

  get text(): string {
    return this.#runtime.heap.text(this.#runtime.c.qn_draft_text(this.reference.pointer));
  }

  /** For typing, undo and redo. An item keeps its id if it keeps its name, or lies outside the part that differs. */
  set text(text: string) {
    const bytes = bytesOf(text);
    this.#edit(this.#runtime.c.qn_draft_set_text, (heap) => [heap.putBytes(bytes), bytes.length]);
  }

  get items(): Item[] {
    const { c, heap } = this.#runtime;
    const fill = (index: number, to: Pointer) => c.qn_draft_item_at(this.reference.pointer, index, to);
    return heap.list(C.qn_draft_item, fill, (at) => readItem(heap, at));
  }

  get(id: number): Item | undefined {
    const { c, heap } = this.#runtime;
    return heap.scope(() => {
      const at = heap.take(C.qn_draft_item.sizeof);
      return c.qn_draft_get(this.reference.pointer, id, at) ? readItem(heap, at) : undefined;
    });
  }

  /** The id of what `name` stands for in `def`; failing that, of the def or output of that name; or else 0. */
  find(name: string, def = 0): number {
    const { c, heap } = this.#runtime;
    return heap.scope(() => c.qn_draft_find(this.reference.pointer, def, heap.putText(name)));
  }

  /** The id of the innermost item at the place of an error, or 0. */
  findPlace({ line, column }: Pick<Place, "line" | "column">): number {
    return this.#runtime.c.qn_draft_find_place(this.reference.pointer, line, column);
  }

  /** The id of an output, or of the item that serves as one where there is no `out`, or 0. */
  mainOutput(def = 0): number {
    return this.#runtime.c.qn_draft_main_output(this.reference.pointer, def);
  }

  /** `text` is a node's operator, or the expression of a param or value. A node with no `name` is given one. */
  add(kind: Exclude<ItemKind, "alias">, { name = "", text = "", def = 0 } = {}): number {
    const { c, heap, ctx } = this.#runtime;
    const code = indexIn(ITEM_KINDS, kind);
    return this.#runtime.make((to) =>
      c.qn_draft_add(ctx, this.reference.pointer, def, code, heap.putText(name), heap.putText(text), to),
    );
  }

  /** Adds statements that define nodes, aliases and values. Their names must be free. */
  addText(text: string, def = 0): void {
    this.#edit(this.#runtime.c.qn_draft_add_text, (heap) => [def, heap.putText(text)]);
  }

  /** What read an item reads its nearest first input that stays. Many items cost no more than one. */
  remove(ids: number | readonly number[]): void {
    this.#edit(this.#runtime.c.qn_draft_remove_many, (heap) => putIds(heap, ids));
  }

  /** A `source` of 0 disconnects the input. */
  connect(id: number, input: number, source: number): void {
    this.#edit(this.#runtime.c.qn_draft_connect, () => [id, input, source]);
  }

  bypass(ids: number | readonly number[], isBypassed = true): void {
    this.#edit(this.#runtime.c.qn_draft_bypass_many, (heap) => [...putIds(heap, ids), Number(isBypassed)]);
  }

  /** `undefined` clears the argument. */
  setValue(id: number, argument: string, value: Value | undefined): void {
    this.#edit(this.#runtime.c.qn_draft_set_value, (heap) => [id, heap.putText(argument), putValue(heap, value)]);
  }

  setExpression(id: number, argument: string, text: string): void {
    this.#edit(this.#runtime.c.qn_draft_set_expression, (heap) => [id, heap.putText(argument), heap.putText(text)]);
  }

  /** Renames its uses too. */
  rename(id: number, name: string): void {
    this.#edit(this.#runtime.c.qn_draft_rename, (heap) => [id, heap.putText(name)]);
  }

  renameMany(names: ReadonlyMap<number, string>): void {
    this.#edit(this.#runtime.c.qn_draft_rename_many, (heap) => [
      ...putIds(heap, [...names.keys()]),
      heap.putInts(Array.from(names.values(), (name) => heap.putText(name))),
    ]);
  }

  move(id: number, [x, y]: Vector2): void {
    this.#edit(this.#runtime.c.qn_draft_move, () => [id, x, y]);
  }

  moveMany(positions: ReadonlyMap<number, Vector2>): void {
    this.#edit(this.#runtime.c.qn_draft_move_many, (heap) => [
      ...putIds(heap, [...positions.keys()]),
      heap.putFloats([...positions.values()].flat()),
    ]);
  }

  /** Gives a param its range, menu and role, and takes away those that are left out. */
  setClauses(id: number, clauses: Partial<Pick<Param, "min" | "max" | "menu" | "role">>): void {
    const { min = 0, max = 0, menu = [], role = "none" } = clauses;
    this.#edit(this.#runtime.c.qn_draft_set_clauses, (heap) => {
      const like = heap.take(C.qn_param.sizeof);
      heap.view.setFloat64(like + C.qn_param.min, min, true);
      heap.view.setFloat64(like + C.qn_param.max, max, true);
      heap.setInt(like + C.qn_param.menu, heap.putInts([...menu.map((item) => heap.putText(item)), 0]));
      heap.setInt(like + C.qn_param.role, indexIn(ROLES, role));
      return [id, like];
    });
  }

  /** For a param or a def. */
  setHelp(id: number, help: string): void {
    this.#edit(this.#runtime.c.qn_draft_set_help, (heap) => [id, heap.putText(help)]);
  }

  #edit<Rest extends number[]>(
    edit: (ctx: Pointer, draft: Pointer, ...rest: Rest) => number,
    rest: (heap: Heap) => [...Rest],
  ): void {
    const { heap, ctx } = this.#runtime;
    this.#runtime.call(() => edit(ctx, this.reference.pointer, ...rest(heap)));
  }
}
