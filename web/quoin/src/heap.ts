import { QuoinError } from "./error.js";
import type { Pointer } from "./generated/native.js";

export interface Allocator {
  memory: WebAssembly.Memory;
  malloc(size: number): Pointer;
  free(pointer: Pointer): void;
}

const PAGE_SIZE = 1 << 16;
const SCRATCH_SIZE = 1 << 16;
/** Up to this many bytes, a loop is quicker than a call of the engine's own. */
const FEW = 128;
const encoder = new TextEncoder();
const decoder = new TextDecoder("utf-8", { ignoreBOM: true });

export function bytesOf(content: Uint8Array | string): Uint8Array {
  return typeof content === "string" ? encoder.encode(content) : content;
}

function refuseZeros(text: string): void {
  if (text.includes("\0")) throw new QuoinError("argument", "text cannot hold a zero character");
}

/** The module's memory, and scratch in it for the arguments of a call. Any call may move the memory. */
export class Heap {
  bytes!: Uint8Array;
  view!: DataView;
  #floats!: Float32Array;
  #ints!: Int32Array;
  readonly #allocator: Allocator;
  readonly #scratchEnd: Pointer;
  readonly #overflow: Pointer[] = [];
  #top: Pointer;

  constructor(allocator: Allocator) {
    this.#allocator = allocator;
    this.#top = allocator.malloc(SCRATCH_SIZE);
    this.#scratchEnd = this.#top + SCRATCH_SIZE;
    this.#followMemory();
  }

  /** After the module has grown. It asks for no more than it needs, and each time the engine may collect garbage. */
  growAhead(): void {
    const { memory } = this.#allocator;
    try {
      memory.grow(Math.floor(memory.buffer.byteLength / PAGE_SIZE / 4));
    } catch {
      // Near the limit, the module's own small steps may still succeed.
    }
    this.#followMemory();
  }

  #followMemory(): void {
    const { buffer } = this.#allocator.memory;
    this.bytes = new Uint8Array(buffer);
    this.view = new DataView(buffer);
    this.#floats = new Float32Array(buffer);
    this.#ints = new Int32Array(buffer);
  }

  allocate(size: number): Pointer {
    const pointer = size < 2 ** 31 ? this.#allocator.malloc(size) : 0;
    if (!pointer) throw new QuoinError("memory", `out of memory: there is no room for ${size} bytes`);
    return pointer;
  }

  /** Scratch that `work` takes is free again afterwards. */
  scope<Result>(work: () => Result): Result {
    const top = this.#top;
    const overflowCount = this.#overflow.length;
    try {
      return work();
    } finally {
      this.#top = top;
      while (this.#overflow.length > overflowCount) this.#allocator.free(this.#overflow.pop() ?? 0);
    }
  }

  /** Zeroed scratch. */
  take(size: number): Pointer {
    const pointer = this.#reserve(size);
    if (size > FEW) this.bytes.fill(0, pointer, pointer + size);
    else for (let at = pointer; at < pointer + size; at += 4) this.#ints[at >> 2] = 0;
    return pointer;
  }

  #reserve(size: number): Pointer {
    const room = Math.ceil(size / 8) * 8;
    let pointer = this.#top;
    if (room <= this.#scratchEnd - pointer) this.#top += room;
    else this.#overflow.push((pointer = this.allocate(room)));
    return pointer;
  }

  /** With a zero after them. */
  putBytes(bytes: Uint8Array): Pointer {
    const pointer = this.#reserve(bytes.length + 1);
    this.bytes.set(bytes, pointer);
    this.bytes[pointer + bytes.length] = 0;
    return pointer;
  }

  putText(text: string): Pointer {
    refuseZeros(text);
    if (text.length > FEW) return this.putBytes(encoder.encode(text));
    const pointer = this.#reserve(text.length + 1);
    for (let i = 0; i < text.length; i++) {
      const code = text.charCodeAt(i);
      if (code > 127) return this.putBytes(encoder.encode(text));
      this.bytes[pointer + i] = code;
    }
    this.bytes[pointer + text.length] = 0;
    return pointer;
  }

  /** End to end, each with its zero. */
  putTexts(texts: readonly string[]): Pointer {
    texts.forEach(refuseZeros);
    return this.putBytes(encoder.encode(texts.join("\0")));
  }

  putFloats(numbers: ArrayLike<number>): Pointer {
    const pointer = this.#reserve(4 * numbers.length);
    if (4 * numbers.length > FEW) this.#floats.set(numbers, pointer >> 2);
    else for (let i = 0; i < numbers.length; i++) this.#floats[(pointer >> 2) + i] = numbers[i] ?? NaN;
    return pointer;
  }

  putInts(numbers: ArrayLike<number>): Pointer {
    const pointer = this.#reserve(4 * numbers.length);
    if (4 * numbers.length > FEW) this.#ints.set(numbers, pointer >> 2);
    else for (let i = 0; i < numbers.length; i++) this.#ints[(pointer >> 2) + i] = numbers[i] ?? 0;
    return pointer;
  }

  /** Also reads a pointer. */
  int(at: Pointer): number {
    return this.view.getInt32(at, true);
  }

  setInt(at: Pointer, value: number): void {
    this.view.setInt32(at, value, true);
  }

  float(at: Pointer): number {
    return this.view.getFloat32(at, true);
  }

  setFloat(at: Pointer, value: number): void {
    this.view.setFloat32(at, value, true);
  }

  double(at: Pointer): number {
    return this.view.getFloat64(at, true);
  }

  long(at: Pointer): bigint {
    return this.view.getBigUint64(at, true);
  }

  setLong(at: Pointer, value: bigint): void {
    this.view.setBigUint64(at, value, true);
  }

  floats(at: Pointer, count: number): Float32Array {
    return new Float32Array(this.bytes.buffer, at, count);
  }

  ints(at: Pointer, count: number): Int32Array {
    return new Int32Array(this.bytes.buffer, at, count);
  }

  /** Null is the empty text. */
  text(at: Pointer): string {
    return at ? decoder.decode(this.bytes.subarray(at, this.bytes.indexOf(0, at))) : "";
  }

  /** The text that the field at `at` points to. */
  textAt(at: Pointer): string {
    return this.text(this.int(at));
  }

  /** What `textAt` gives for 0, 1 and so on, up to a null. */
  texts(textAt: (index: number) => Pointer): string[] {
    const texts: string[] = [];
    for (let at; (at = textAt(texts.length));) texts.push(this.text(at));
    return texts;
  }

  /** The list of texts that the field at `at` points to, if any. */
  textsAt(at: Pointer): string[] {
    const list = this.int(at);
    return list ? this.texts((index) => this.int(list + 4 * index)) : [];
  }

  /** Reads each item of an array of structs. */
  array<Item>(at: Pointer, count: number, layout: { sizeof: number }, read: (at: Pointer) => Item): Item[] {
    const items: Item[] = [];
    while (items.length < count) items.push(read(at + items.length * layout.sizeof));
    return items;
  }

  /** Reads what `fill` writes for 0, 1 and so on, until it returns 0. */
  list<Item>(layout: { sizeof: number }, fill: (index: number, to: Pointer) => number, read: (at: Pointer) => Item) {
    return this.scope(() => {
      const items: Item[] = [];
      for (const at = this.take(layout.sizeof); fill(items.length, at);) items.push(read(at));
      return items;
    });
  }
}
