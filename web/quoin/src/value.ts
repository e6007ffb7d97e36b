import { indexIn, QuoinError } from "./error.js";
import * as C from "./generated/native.js";
import type { Pointer } from "./generated/native.js";
import type { Heap } from "./heap.js";

export type Vector2 = readonly [number, number];
export type Vector3 = readonly [number, number, number];
export type Vector4 = readonly [number, number, number, number];

/** Numbers, a tuple of them, or a list of tuples. */
export type Numbers = number | readonly number[] | readonly (readonly number[])[];

/** Where nothing else tells the type, a number is a float and `{ int: 3 }` is an int. */
export type Value = Numbers | { readonly int: Numbers } | boolean | string | readonly string[];

/** A value as it is read back. */
export type PlainValue = Numbers | string | readonly string[];

export interface Box {
  min: Vector3;
  max: Vector3;
}

export const DOMAINS = ["point", "vertex", "prim", "detail", "edge"] as const;
export type Domain = Exclude<(typeof DOMAINS)[number], "edge">;
export type GroupDomain = Exclude<(typeof DOMAINS)[number], "detail">;

export function domainCode(domain: Domain | GroupDomain): number {
  return indexIn(DOMAINS, domain);
}

/** Such as "float", "float3", "int2", "matrix4" or "string[]". */
export type TypeName = `${"float" | "int" | "matrix" | "string"}${number | ""}${"[]" | ""}`;

export function typeCode(name: TypeName): number {
  const [, storage, width = "1", array] = /^(float|int|matrix|string)(\d\d?)?(\[\])?$/.exec(name) ?? [];
  if (!storage) throw new QuoinError("argument", `'${name}' is not a type, such as float3 or string[]`);
  const flags = storage === "int" ? C.QN_INTS : storage === "string" ? C.QN_TEXT : C.QN_FLOATS;
  return flags | (storage === "matrix" ? C.QN_SQUARE | (Number(width) ** 2) : Number(width)) | (array ? C.QN_ARRAY : 0);
}

export function isList(value: unknown): value is readonly unknown[] {
  return Array.isArray(value);
}

export function readVector3(heap: Heap, at: Pointer): Vector3 {
  return [heap.float(at), heap.float(at + 4), heap.float(at + 8)];
}

export function readBox(heap: Heap, at: Pointer): Box {
  return { min: readVector3(heap, at + C.qn_box.min), max: readVector3(heap, at + C.qn_box.max) };
}

export function readValue(heap: Heap, at: Pointer): PlainValue | undefined {
  const type = heap.int(at + C.qn_value.type);
  if (!type) return undefined;
  const width = type & C.QN_COMPONENT_BITS;
  let data = heap.int(at + C.qn_value.data);
  const readItem = () => {
    const item = data;
    data = type & C.QN_TEXT ? heap.bytes.indexOf(0, data) + 1 : data + 4 * width;
    if (type & C.QN_TEXT) return heap.text(item);
    const numbers: number[] = [];
    for (let at = item; at < data; at += 4) numbers.push(type & C.QN_INTS ? heap.int(at) : heap.float(at));
    return width === 1 ? (numbers[0] ?? 0) : numbers;
  };
  if (!(type & C.QN_ARRAY)) return readItem();
  return Array.from({ length: heap.int(at + C.qn_value.count) }, readItem) as PlainValue;
}

function setValue(heap: Heap, at: Pointer, type: number, count: number, data: Pointer): void {
  heap.setInt(at + C.qn_value.type, type);
  heap.setInt(at + C.qn_value.count, count);
  heap.setInt(at + C.qn_value.data, data);
}

function fitsInt(number: unknown): boolean {
  return number === ((number as number) | 0);
}

/** The components and flags of the type. A flat list is a tuple unless it is too long, or an array is `wanted`. */
function shapeOf(value: Numbers, wanted: number): number {
  if (!isList(value)) return 1;
  const [first] = value;
  if (first === undefined) return wanted & C.QN_ARRAY ? wanted & (C.QN_ARRAY | C.QN_COMPONENT_BITS) : C.QN_ARRAY | 3;
  if (!isList(first)) return wanted & C.QN_ARRAY || value.length > C.QN_MAX_COMPONENTS ? C.QN_ARRAY | 1 : value.length;
  if (first.length > C.QN_MAX_COMPONENTS || value.some((row) => !isList(row) || row.length !== first.length))
    throw new QuoinError("argument", `the tuples of a list must have one size, of at most ${C.QN_MAX_COMPONENTS}`);
  return C.QN_ARRAY | first.length;
}

function writeNumbers(heap: Heap, at: Pointer, value: Numbers, wanted: number): void {
  const numbers: readonly unknown[] = !isList(value) ? [value] : value.some(isList) ? value.flat() : value;
  if (numbers.some((number) => typeof number !== "number"))
    throw new QuoinError(
      "argument",
      "a value must be a number, a boolean, a string, or an array of numbers or strings",
    );
  const shape = shapeOf(value, wanted);
  const width = shape & C.QN_COMPONENT_BITS;
  const isInt = (wanted & C.QN_INTS) !== 0 && numbers.every(fitsInt);
  const isSquare = wanted & C.QN_COMPONENT_BITS ? wanted & C.QN_SQUARE : !isInt && (width === 9 || width === 16);
  const type = shape | (isInt ? C.QN_INTS : C.QN_FLOATS) | (isSquare ? C.QN_SQUARE : 0);
  const data = isInt ? heap.putInts(numbers as number[]) : heap.putFloats(numbers as number[]);
  setValue(heap, at, type, numbers.length / width, data);
}

/** Fills in a `qn_value`, with data in scratch. `wanted` is a type or some of its flags; the library checks the fit. */
export function writeValue(heap: Heap, at: Pointer, value: Value | undefined, wanted = 0): void {
  if (value === undefined) setValue(heap, at, 0, 0, 0);
  else if (typeof value === "string") setValue(heap, at, C.QN_STRING, 0, heap.putText(value));
  else if (typeof value === "boolean") writeNumbers(heap, at, Number(value), C.QN_INTS);
  else if (isList(value) && (value.length > 0 || wanted & C.QN_TEXT) && value.every((item) => typeof item === "string"))
    setValue(heap, at, C.QN_STRING | C.QN_ARRAY, value.length, heap.putTexts(value));
  else if (typeof value === "object" && !isList(value) && Object.hasOwn(Object(value) as object, "int"))
    writeNumbers(heap, at, (value as { int: Numbers }).int, wanted | C.QN_INTS);
  else writeNumbers(heap, at, value as Numbers, wanted);
}

export function putValue(heap: Heap, value: Value | undefined, wanted = 0): Pointer {
  const at = heap.take(C.qn_value.sizeof);
  writeValue(heap, at, value, wanted);
  return at;
}
