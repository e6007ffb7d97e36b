import { type Builtin, type Draft, type Operator, type Quoin, QuoinError } from "@quoin/geometry";
import { type Cooked, GRAPH_FILE, type Problem, type Target } from "../worker/protocol";
import { Cooker } from "./cooker";
import type { GraphDocument } from "./document";
import { History } from "./history";
import { givesGeometry, initialState, itemsIn, type NodeReport, sourceOf, type State } from "./state";

/** Milliseconds after which a cook shows as slow. */
const SLOW = 500;
/** Ending a cook loses the cache, so a newer one waits this long for it, and for twice the longest so far. */
const PATIENCE = 1500;

/** The library will not cook a graph with no output, but here that is how every graph starts. */
function textToCook(state: State): string {
  const { text } = state.document;
  return itemsIn(state, 0).some(givesGeometry) ? text : `${text}\nmerge()`;
}

/** All that the page shows, and the one way to change it. The text is the truth; the rest follows from it. */
export class Editor {
  state: State;
  history = new History();
  draft: Draft;
  /** Settles once what is shown has caught up with the edits. */
  cooked = Promise.resolve();
  /** Whether the browser failed to keep the latest change. */
  isUnkept = false;
  readonly cooker: Cooker;
  readonly operators: Operator[];
  readonly #listeners = new Set<() => void>();
  #builtins: Builtin[] | undefined;
  #isCookWanted = false;
  #isCookRunning = false;
  #isCookOverdue = false;
  #longestCook = 0;

  constructor(
    readonly quoin: Quoin,
    module: WebAssembly.Module,
    document: GraphDocument,
  ) {
    this.cooker = new Cooker(module);
    this.operators = quoin.operators;
    this.draft = quoin.createDraft("", GRAPH_FILE);
    this.state = initialState(document, this.operators);
    this.#adopt(document.text);
  }

  get builtins(): Builtin[] {
    return (this.#builtins ??= this.quoin.listBuiltins());
  }

  readonly subscribe = (listener: () => void): (() => void) => {
    this.#listeners.add(listener);
    return () => this.#listeners.delete(listener);
  };

  update(change: Partial<State>): void {
    const before = this.state;
    const now = (this.state = { ...before, ...change });
    const { text, files } = now.document;
    const isDifferent = text !== before.document.text || files !== before.document.files;
    if (isDifferent || now.items !== before.items || now.shown !== before.shown || now.look !== before.look)
      this.cook();
    for (const listener of this.#listeners) listener();
  }

  notify(text: string): void {
    this.update({ notice: { text } });
  }

  /** For work that nothing waits for. */
  watch(work: Promise<unknown>): void {
    work.catch((error: unknown) => {
      this.notify(error instanceof Error ? error.message : String(error));
    });
  }

  open(document: GraphDocument): void {
    const { name } = this.state.document;
    if (this.isUnkept && !confirm(`The browser could not keep “${name}”. Leave it, and lose what you have not saved?`))
      return;
    this.cooker.stop();
    this.draft.dispose();
    this.draft = this.quoin.createDraft("", GRAPH_FILE);
    this.history = new History();
    this.#longestCook = 0;
    this.state = { ...initialState(document, this.operators), look: { ...this.state.look, colorBy: undefined } };
    this.#adopt(document.text);
  }

  type(text: string, gesture?: unknown): void {
    if (text === this.state.document.text) return;
    this.history.record(this.state.document.text, gesture);
    this.#adopt(text);
  }

  /** Makes all of `change` or none, and returns whether it did. */
  edit(change: (draft: Draft) => Partial<State> | void, gesture?: unknown): boolean {
    if (!this.state.parses) {
      this.notify("The text has a mistake. Mend or undo that first.");
      return false;
    }
    const before = this.state.document.text;
    try {
      const rest = change(this.draft);
      const { text } = this.draft;
      if (text !== before) this.history.record(before, gesture);
      this.#adopt(text, { notice: undefined, ...rest });
      return true;
    } catch (error) {
      this.#adopt(before);
      if (!(error instanceof QuoinError)) throw error;
      this.notify(error.reason);
      return false;
    }
  }

  travel(way: "undo" | "redo"): void {
    const text = this.history[way](this.state.document.text);
    if (text !== undefined) this.#adopt(text);
  }

  show(shown: number): void {
    this.update({ shown: shown === this.draft.mainOutput() ? 0 : shown, picked: [] });
  }

  cook(): void {
    this.#isCookWanted = true;
    if (this.#isCookOverdue) this.cooker.stop();
    if (!this.#isCookRunning) this.watch((this.cooked = this.#cookWhileWanted()));
  }

  stop(): void {
    this.#isCookWanted = false;
    this.cooker.stop();
    this.update({ cooking: "stopped" });
  }

  #adopt(text: string, rest: Partial<State> = {}): void {
    const document = { ...this.state.document, text };
    try {
      if (text !== this.draft.text) this.draft.text = text;
    } catch (error) {
      if (!(error instanceof QuoinError)) throw error;
      this.update({ document, parses: false, problem: { reason: error.reason, ...error.place, item: 0 } });
      return;
    }
    const items = new Map(this.draft.items.map((item) => [item.id, item]));
    const { def, shown, selection } = { ...this.state, ...rest };
    this.update({
      ...rest,
      document,
      items,
      parses: true,
      def: items.has(def) ? def : 0,
      shown: items.has(shown) ? shown : 0,
      selection: selection.filter((id) => items.has(id)),
    });
  }

  #target(): Target {
    const item = this.state.items.get(this.state.shown);
    if (item?.kind === "output" && !item.def) return item.name;
    const source = sourceOf(this.state, this.state.shown);
    return source?.kind === "node" ? source.graphNode : "";
  }

  /** One cook at a time, and then one more for all that changed meanwhile. */
  async #cookWhileWanted(): Promise<void> {
    this.#isCookRunning = true;
    try {
      while (this.#isCookWanted && this.state.parses) {
        this.#isCookWanted = false;
        await this.#cookOnce();
      }
    } finally {
      this.#isCookRunning = false;
      if (this.state.cooking !== "stopped") this.update({ cooking: "idle" });
    }
  }

  async #cookOnce(): Promise<void> {
    const asked = this.state;
    this.update({ cooking: "busy" });
    const giveUp = () => {
      this.#isCookOverdue = true;
      if (this.#isCookWanted) this.cooker.stop();
    };
    const timers = [
      setTimeout(() => this.update({ cooking: "slow" }), SLOW),
      setTimeout(giveUp, PATIENCE + 2 * this.#longestCook),
    ];
    try {
      this.cooker.useFiles(asked.document.files);
      const cooked = await this.cooker.call("cook", textToCook(asked), this.#target(), asked.look);
      if (cooked) this.#accept(cooked, asked);
    } finally {
      timers.forEach(clearTimeout);
      this.#isCookOverdue = false;
    }
  }

  #accept({ loaded, shown, problem, warnings, milliseconds }: Cooked, asked: State): void {
    const { state } = this;
    const change: Partial<State> = { warnings, ...shown };
    if (state.document.text === asked.document.text) change.problem = problem && this.#locate(problem);
    if (shown) change.milliseconds = milliseconds;
    this.#longestCook = Math.max(this.#longestCook, milliseconds);
    if (shown && shown.summary.counts.prim !== state.summary?.counts.prim) change.picked = [];
    if (loaded) {
      const reports = new Map<number, NodeReport>();
      for (const { id, graphNode } of asked.items.values()) {
        const node = loaded.nodes[graphNode];
        const time = node?.wasCooked ? 1000 * node.seconds : state.reports.get(id)?.milliseconds;
        if (node) reports.set(id, { milliseconds: time, warnings: node.warnings });
      }
      change.reports = reports;
      change.params = new Map(loaded.params.map((param) => [param.name, param]));
      change.operators = new Map([...this.operators, ...loaded.operators].map((op) => [op.name, op]));
    }
    this.update(change);
  }

  /** A mistake in another file goes on the node that names it, or else on the one that is shown. */
  #locate(problem: Problem): State["problem"] {
    if (problem.file === GRAPH_FILE) return { ...problem, item: this.draft.findPlace(problem) };
    const items = [...this.state.items.values()];
    const reader = items.find((item) => item.arguments.some(({ value }) => value === problem.file));
    return { ...problem, item: reader?.id ?? (this.state.shown || this.draft.mainOutput()) };
  }
}
