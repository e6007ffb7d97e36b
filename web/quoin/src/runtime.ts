import { ERROR_KINDS, QuoinError } from "./error.js";
import { type Library, type Pointer, qn_context_def, qn_error, qn_file } from "./generated/native.js";
import { type Allocator, bytesOf, Heap } from "./heap.js";

export interface Options {
  /** Gives a file that a graph or an operator asks for, such as Node's `readFileSync` does. Default: there are none. */
  readFile?: (path: string) => Uint8Array | string | undefined;
  /** A whole number that changes when the file does. Without it, a graph reads and hashes its files on every cook. */
  fileStamp?: (path: string) => number;
  /** Bytes. Work that needs more throws. Default: the 2 GB that the module can have. */
  maxMemory?: number;
  /** Lets a file name a buffer or a material library outside its own folder. */
  allowsOutsideFiles?: boolean;
}

interface Exports extends Library, Allocator {
  _initialize(): void;
  host_files(files: Pointer, hasStamps: number): void;
  host_sink(sink: Pointer): void;
}

const NOT_IMPLEMENTED = 52; // WASI's ENOSYS

/** One instance of the module, with one context. */
export class Runtime {
  c!: Exports;
  heap!: Heap;
  ctx: Pointer = 0;
  /** What the sink has been given. */
  written: Uint8Array[] = [];
  readonly forgotten = new FinalizationRegistry<() => void>((release) => {
    release();
  });
  readonly #options: Options;

  private constructor(options: Options) {
    this.#options = options;
  }

  static async start(module: WebAssembly.Module, options: Options): Promise<Runtime> {
    const runtime = new Runtime(options);
    const instance = await WebAssembly.instantiate(module, runtime.#imports(module));
    runtime.c = instance.exports as unknown as Exports;
    runtime.c._initialize();
    runtime.heap = new Heap(runtime.c);
    runtime.#createContext();
    return runtime;
  }

  /** Makes a call that can fail. Its scratch lasts until it returns. */
  call(work: () => number): void {
    this.check(this.heap.scope(work));
  }

  /** The same, for one whose last argument receives a number or a pointer. */
  make(work: (result: Pointer) => number): number {
    return this.fill({ sizeof: 4 }, work, (at) => this.heap.int(at));
  }

  /** The same, for one that fills in a struct. */
  fill<Result>(layout: { sizeof: number }, work: (to: Pointer) => number, read: (at: Pointer) => Result): Result {
    return this.heap.scope(() => {
      const at = this.heap.take(layout.sizeof);
      this.check(work(at));
      return read(at);
    });
  }

  check(status: number): void {
    if (!status) return;
    const { heap } = this;
    const at = this.c.qn_context_error(this.ctx);
    const place = {
      file: heap.textAt(at + qn_error.file),
      line: heap.int(at + qn_error.line),
      column: heap.int(at + qn_error.column),
    };
    const kind = ERROR_KINDS[status - 1] ?? "argument";
    throw new QuoinError(kind, heap.textAt(at + qn_error.cause), place, heap.textAt(at + qn_error.report));
  }

  #createContext(): void {
    const { c, heap } = this;
    const { fileStamp, maxMemory = 0, allowsOutsideFiles = false } = this.#options;
    this.ctx = heap.scope(() => {
      const def = heap.take(qn_context_def.sizeof);
      const result = heap.take(4);
      c.host_files(def + qn_context_def.files, Number(fileStamp !== undefined));
      heap.setLong(def + qn_context_def.max_memory, BigInt(Math.ceil(maxMemory)));
      heap.setInt(def + qn_context_def.threads, 1);
      heap.setInt(def + qn_context_def.allows_outside_files, Number(allowsOutsideFiles));
      if (c.qn_context_create(def, result)) throw new QuoinError("memory", "out of memory for a context");
      return heap.int(result);
    });
  }

  #imports(module: WebAssembly.Module): WebAssembly.Imports {
    let upperHalf = 0;
    const imports: Record<string, WebAssembly.ModuleImports> = {
      env: {
        host_open: (_: Pointer, path: Pointer, file: Pointer) => this.#reasonOf(() => this.#open(path, file)),
        host_stamp: (_: Pointer, path: Pointer) => this.#stamp(path),
        host_write: (_: Pointer, data: Pointer, size: number) =>
          this.#reasonOf(() => this.written.push(this.heap.bytes.slice(data, data + size))),
        emscripten_notify_memory_growth: () => (this.heap as Heap | undefined)?.growAhead(),
        getTempRet0: () => upperHalf,
        setTempRet0: (value: number) => (upperHalf = value),
      },
      wasi_snapshot_preview1: {
        clock_time_get: (_clock: number, _precision: bigint, to: Pointer) => {
          this.heap.setLong(to, BigInt(Math.round(performance.now() * 1e6)));
          return 0;
        },
      },
    };
    // The C library also asks for a disk, which the context never turns to.
    for (const { module: group, name } of WebAssembly.Module.imports(module))
      (imports[group] ??= {})[name] ??= () => NOT_IMPLEMENTED;
    return imports;
  }

  /** An exception must not pass through C, which would lose what it holds. */
  #reasonOf(work: () => unknown): Pointer {
    try {
      work();
      return 0;
    } catch (error) {
      return this.heap.putBytes(bytesOf((error instanceof Error ? error.message : String(error)).slice(0, 200)));
    }
  }

  #open(path: Pointer, file: Pointer): number {
    const { heap } = this;
    const { readFile } = this.#options;
    const content = readFile?.(heap.text(path));
    if (content === undefined) throw new Error(readFile ? "there is no such file" : "loadQuoin was given no readFile");
    const bytes = bytesOf(content);
    const copy = heap.allocate(bytes.length + 1);
    heap.bytes.set(bytes, copy);
    heap.setInt(file + qn_file.data, copy);
    heap.setInt(file + qn_file.size, bytes.length);
    heap.setInt(file + qn_file.handle, copy);
    return copy;
  }

  #stamp(path: Pointer): bigint {
    try {
      return BigInt(Math.round(this.#options.fileStamp?.(this.heap.text(path)) ?? 0));
    } catch {
      return 0n; // as for a missing file, which reading then reports
    }
  }
}
