import type { Item, Vector2 } from "@quoin/geometry";
import {
  applyEdgeChanges,
  applyNodeChanges,
  Background,
  type Connection,
  type Edge,
  type NodeChange,
} from "@xyflow/react";
import { ReactFlow, SelectionMode, useReactFlow, type Viewport } from "@xyflow/react";
import { type JSX, type KeyboardEvent, type RefObject, useEffect, useMemo, useRef, useState } from "react";
import { copyText, pasteText } from "../model/clipboard";
import type { Editor } from "../model/editor";
import { addDef, addEnd, addNode, canvasItems, place, removeItems, tidy, toggleBypass } from "../model/edits";
import { extentOf, NODE_HEIGHT, NODE_WIDTH, type Positions, positionsOf } from "../model/layout";
import { clamp } from "../model/numbers";
import { defOf, itemsIn } from "../model/state";
import { isTyping, useEditor, usePart } from "../shell/context";
import { type BoxNode, guessHandles, NodeBox } from "./NodeBox";
import { type Choice, NodeSearch } from "./NodeSearch";

const NODE_TYPES = { box: NodeBox };
const FIT = { maxZoom: 1, padding: 0.12 };
const LEGIBLE = 0.75;

/** The whole graph if its names can then be read, and otherwise its end. */
function firstView(positions: Positions, end: number, { width, height }: DOMRect): Viewport {
  const { left, right, top, bottom } = extentOf(positions);
  const zoom = clamp(Math.min(width / (right - left + NODE_WIDTH + 40), height / (bottom - top + 160)), LEGIBLE, 1);
  const [x, y] = zoom > LEGIBLE ? [(left + right) / 2, top] : (positions.get(end) ?? [left, bottom]);
  const below = zoom > LEGIBLE ? 60 : Math.min(height - 110, 60 + (y - top) * zoom);
  return { zoom, x: width / 2 - (x + NODE_WIDTH / 2) * zoom, y: below - y * zoom };
}

function wiresOf(items: Item[]): Edge[] {
  const ids = new Set(items.map((item) => item.id));
  return items.flatMap(({ id, inputs }) =>
    inputs.flatMap((source, input) =>
      ids.has(source)
        ? { id: `${source} ${id} ${input}`, source: String(source), target: String(id), targetHandle: String(input) }
        : [],
    ),
  );
}

function boxOf({ current }: RefObject<HTMLElement | null>): DOMRect {
  return current?.getBoundingClientRect() ?? new DOMRect();
}

function choicesAt(editor: Editor, position: Vector2): Choice[] {
  const defs = itemsIn(editor.state, 0).filter((item) => item.kind === "def");
  const callable = new Map([...editor.state.operators.values(), ...defs].map(({ name, help }) => [name, help]));
  return [
    ...Array.from(callable, ([name, help]) => ({ name, help, add: () => addNode(editor, name, position) })),
    { name: "input", help: "Geometry that the caller gives.", add: () => addEnd(editor, "input", position) },
    { name: "out", help: "Another output, such as a collider.", add: () => addEnd(editor, "output", position) },
    { name: "def", help: "Makes an operator of your own, and goes into it.", add: () => addDef(editor) },
  ];
}

export function Canvas(): JSX.Element {
  const editor = useEditor();
  const flow = useReactFlow<BoxNode>();
  const allItems = usePart((state) => state.items);
  const def = usePart((state) => state.def);
  const selection = usePart((state) => state.selection);
  const items = useMemo(() => canvasItems({ items: allItems, def }), [allItems, def]);
  const positions = useMemo(() => positionsOf(items), [items]);
  const [nodes, setNodes] = useState<BoxNode[]>([]);
  const [wires, setWires] = useState<Edge[]>([]);
  const [choices, setChoices] = useState<Choice[]>();
  const element = useRef<HTMLDivElement>(null);
  const pointer = useRef<{ x: number; y: number }>(undefined);

  // As in Houdini, keys go to the pane under the pointer, unless they are for a field.
  const takeKeys = () => void (isTyping({ target: document.activeElement }) || element.current?.focus());
  useEffect(takeKeys, []);
  useEffect(() => setWires(wiresOf(items)), [items]);
  useEffect(() => {
    setNodes((before) => {
      const old = new Map(before.map((node) => [node.id, node]));
      return items.map((item) => {
        const [x, y] = positions.get(item.id) ?? [0, 0];
        const node = old.get(String(item.id));
        const position = node?.dragging ? node.position : { x, y };
        const size = { width: NODE_WIDTH, height: NODE_HEIGHT };
        return {
          ...node,
          ...size,
          id: String(item.id),
          type: "box",
          position,
          handles: node?.measured ? undefined : guessHandles(item),
          data: { item },
          selected: selection.includes(item.id),
        };
      });
    });
  }, [items, positions, selection]);

  /** The corner of a node whose middle is under the pointer, or else in the middle of the canvas. */
  const here = (): Vector2 => {
    const box = boxOf(element);
    const { x, y } = flow.screenToFlowPosition(
      pointer.current ?? { x: box.x + box.width / 2, y: box.y + box.height / 2 },
    );
    return [x - NODE_WIDTH / 2, y - NODE_HEIGHT / 2];
  };
  const bringIntoView = (id: number | undefined) => {
    const [x, y] = positionsOf(canvasItems(editor.state)).get(id ?? 0) ?? [NaN, NaN];
    const box = boxOf(element);
    const [low, high] = [
      flow.flowToScreenPosition({ x, y }),
      flow.flowToScreenPosition({ x: x + NODE_WIDTH, y: y + 3 * NODE_HEIGHT }),
    ];
    if (low.x < box.left || low.y < box.top || high.x > box.right || high.y > box.bottom)
      void flow.setCenter(x + NODE_WIDTH / 2, y, { zoom: flow.getZoom() });
  };
  const search = () => {
    const withView = (choice: Choice) => () => {
      choice.add();
      bringIntoView(editor.state.selection[0]);
    };
    setChoices(choicesAt(editor, here()).map((choice) => ({ ...choice, add: withView(choice) })));
  };
  const fit = () => requestAnimationFrame(() => void flow.fitView(FIT));
  const layOut = () => {
    tidy(editor);
    fit();
  };
  const enter = (id: number | undefined) => {
    const item = allItems.get(id ?? 0);
    const inner = item && defOf(editor.state, item);
    if (inner) editor.update({ def: inner.id, selection: [] });
  };
  const remove = () => {
    const cut = wires.filter((wire) => wire.selected && !selection.length);
    removeItems(
      editor,
      selection,
      cut.map((wire) => [Number(wire.target), Number(wire.targetHandle)]),
    );
  };

  const keys: Record<string, () => void> = {
    tab: search,
    delete: remove,
    backspace: remove,
    b: () => toggleBypass(editor, selection),
    r: () => editor.show(selection[0] ?? 0),
    i: () => enter(selection[0]),
    u: () => editor.update({ def: 0, selection: [] }),
    l: layOut,
    f: fit,
    "ctrl a": () => editor.update({ selection: items.map((item) => item.id) }),
  };
  const onKeyDown = (event: KeyboardEvent) => {
    const action = keys[(event.ctrlKey || event.metaKey ? "ctrl " : "") + event.key.toLowerCase()];
    if (!action || isTyping(event) || event.shiftKey || event.altKey) return;
    event.preventDefault();
    element.current?.focus();
    action();
  };

  // A browser sends these to the body unless a field has the focus.
  useEffect(() => {
    const onClipboard = (event: ClipboardEvent) => {
      if (!element.current?.contains(document.activeElement) || isTyping(event)) return;
      event.preventDefault();
      if (event.type === "paste") pasteText(editor, event.clipboardData?.getData("text/plain") ?? "", here());
      else {
        if (selection.length) event.clipboardData?.setData("text/plain", copyText(editor, selection));
        if (event.type === "cut") remove();
      }
    };
    const ended = new AbortController();
    for (const name of ["copy", "cut", "paste"] as const)
      document.addEventListener(name, onClipboard, { signal: ended.signal });
    return () => ended.abort();
  });

  const onNodesChange = (changes: NodeChange<BoxNode>[]) => {
    const withoutGuess = (node: BoxNode) => (node.measured && node.handles ? { ...node, handles: undefined } : node);
    setNodes((before) => applyNodeChanges(changes, before).map(withoutGuess));
    const selected = new Set(editor.state.selection);
    for (const change of changes)
      if (change.type === "select") selected[change.selected ? "add" : "delete"](Number(change.id));
    if (changes.some((change) => change.type === "select")) editor.update({ selection: [...selected] });
  };
  const onMoved = (moved: BoxNode[]) => {
    const moves = new Map(moved.map(({ id, position }) => [Number(id), [position.x, position.y] as const]));
    editor.edit((draft) => place(draft, editor.state, moves));
  };
  const onConnect = ({ source, target, targetHandle }: Connection) =>
    editor.edit((draft) => draft.connect(Number(target), Number(targetHandle), Number(source)));
  const closeSearch = () => {
    setChoices(undefined);
    element.current?.focus();
  };

  return (
    <div
      className="canvas"
      ref={element}
      tabIndex={0}
      onKeyDown={onKeyDown}

      onPointerMove={({ clientX, clientY }) => {
        pointer.current = { x: clientX, y: clientY };
        takeKeys();
      }}
      onPointerLeave={() => (pointer.current = undefined)}
    >
      <ReactFlow
        nodes={nodes}
        edges={wires}
        nodeTypes={NODE_TYPES}
        onNodesChange={onNodesChange}
        onEdgesChange={(changes) => setWires((before) => applyEdgeChanges(changes, before))}
        onNodeDragStop={(_event, _node, moved) => onMoved(moved)}
        onNodeDoubleClick={(_event, node) => enter(Number(node.id))}
        onConnect={onConnect}
        onInit={() => void flow.setViewport(firstView(positions, editor.draft.mainOutput(def), boxOf(element)))}
        minZoom={0.05}
        connectionRadius={28}
        nodeDragThreshold={3}
        selectionMode={SelectionMode.Partial}
        deleteKeyCode={null}
        zoomOnDoubleClick={false}
        nodesFocusable={false}
        edgesFocusable={false}
        onlyRenderVisibleElements={items.length > 200}
        colorMode="dark"
      >
        <Background gap={22} />
      </ReactFlow>
      {!items.length && <p className="hint">Press Tab to add a node, or drop a mesh here.</p>}
      <div className="overlay">
        <button onClick={search}>
          Add <kbd>Tab</kbd>
        </button>
        <button onClick={layOut}>
          Lay out <kbd>L</kbd>
        </button>
        <button onClick={fit}>
          Fit <kbd>F</kbd>
        </button>
      </div>
      {choices && <NodeSearch choices={choices} close={closeSearch} />}
    </div>
  );
}
