import { readFileSync } from "node:fs";
import { expect } from "@playwright/test";
import { command, test } from "./driver.js";

test("a model is built, changed, painted, kept and exported", async ({ editor, page }, info) => {
  await editor.button("New").click();
  await editor.add("box");
  await editor.expectPrims(6);
  await expect(editor.field("baked vertices")).toHaveText("24");
  await editor.add("extrude");
  await editor.enter("group", "@N.y>0.9");
  await editor.enter("distance", "0.5");
  await editor.expectPrims(10);

  await editor.canvas.click({ position: { x: 20, y: 600 } });
  await editor.add("bevel", { x: 130, y: 590 });
  await expect(editor.node("bevel")).toContainText("input");
  await editor.press("f");
  await editor.wire("extrude", "bevel");
  await editor.wire("bevel", "output");
  const model = 'box() | extrude(group: "@N.y>0.9", distance: 0.5) | bevel';
  await editor.expectResult(`${model}()`);
  await expect(editor.node("bevel").locator("time")).toContainText("ms");

  await editor.field("segments slider").press("ArrowRight");
  await editor.expectResult(`${model}(segments: 2)`);
  await editor.press("Control+z");
  await editor.expectResult(`${model}()`);
  await editor.press("Control+Shift+z");
  await editor.expectResult(`${model}(segments: 2)`);

  const { values } = command("cook", "-e", `${model}(segments: 2)`, "--values");
  const cells = await page.locator(".sheet tbody tr").nth(3).locator("td").allTextContents();
  expect(cells.map(Number)).toEqual(values.point.P[3].map((part) => expect.closeTo(part, 5)));

  const isRed = (red, green) => red > 120 && green < 0.55 * red;
  expect(await editor.countPixels(isRed)).toBe(0);
  await editor.tab("Paint");
  await editor.stage.click();
  await expect(editor.node("color")).toBeVisible();
  await expect.poll(() => editor.countPixels(isRed)).toBeGreaterThan(500);

  const hash = await editor.hash.textContent();
  await page.reload();
  await expect(editor.hash).toHaveText(hash);
  const saved = await editor.download(() => editor.press("Control+s"), info.outputPath("model.quoin"));
  const cooked = command("cook", saved, "--values");
  expect(cooked.hash).toBe(hash);
  expect(cooked.values.prim.Cd.filter(([, green]) => green < 1)).toHaveLength(1);
  for (const format of ["obj", "glb"]) {
    const path = await editor.download(
      () => editor.field("Export").selectOption(format),
      info.outputPath(`a.${format}`),
    );
    expect(command("info", path)).toMatchObject({ points: cooked.points, bounds: cooked.bounds });
  }
});

test("nodes are bypassed, shown, copied, deleted and moved", async ({ editor, page }) => {
  await editor.start("a = box()\nb = a | subdivide() # Rounder.\nout b");
  await editor.select("subdivide");
  await editor.press("b");
  await editor.expectPrims(6);
  await editor.press("b");
  await editor.expectPrims(24);

  await editor.press("Control+c");
  await editor.canvas.hover({ position: { x: 200, y: 600 } });
  await editor.press("Control+v");
  await expect(editor.field("Name of the node")).toHaveValue("b1");
  await editor.enter("levels", "2");
  await editor.canvas.hover();
  await editor.press("r");
  await editor.expectPrims(96);
  await editor.press("Delete");
  await editor.expectPrims(24);

  await editor
    .node("box")
    .locator(".titles")
    .dragTo(editor.canvas, { targetPosition: { x: 100, y: 90 }, steps: 4 });
  const before = await editor.node("box").boundingBox();
  await editor.press("l");
  await expect.poll(() => editor.node("box").boundingBox()).not.toEqual(before);
  await editor.select("subdivide");
  await editor.press("Delete");
  await editor.expectPrims(6);
  await page.locator(".react-flow__edge").click({ force: true });
  await editor.press("Delete");
  await expect(editor.node("output")).toHaveAttribute("data-failed", "true");
  await editor.tab("Text");
  await expect(editor.field("Graph text")).toContainText("# Rounder.");
});

test("a copy keeps its unnamed input, and a graph that is cut and pasted keeps its result", async ({ editor }) => {
  await editor.start("box() | subdivide(levels: npoints(box()) - 7)");
  await editor.select("subdivide");
  await editor.press("Control+c");
  await editor.press("Control+v");
  await expect(editor.node("subdivide")).toHaveCount(2);
  await expect(editor.node("box")).toHaveCount(3);
  await editor.press("Control+a");
  await editor.press("Control+x");
  await editor.expectPrims(0);
  await editor.press("Control+v");
  await expect(editor.node("box")).toHaveCount(3);
  await editor.expectPrims(24);
  await editor.tab("Text");
  await expect(editor.field("Graph text")).toContainText("out subdivide");
  await editor.tab("Nodes");

  const chain = Array.from({ length: 2000 }, (_, i) => `n${i + 1} = reverse(n${i})`);
  await editor.drop({ "long.quoin": ["n0 = box()", ...chain].join("\n") });
  await editor.expectPrims(6);
  await editor.canvas.hover();
  await editor.press("Control+a");
  await editor.press("Control+x");
  await editor.expectPrims(0);
  await editor.press("Control+v");
  await editor.expectPrims(6);
});

test("a def is gone into, and its nodes can be shown", async ({ editor }) => {
  await editor.start(
    "def round(g, by: 1 range(0, 3)) { out g | subdivide(levels: by) | triangulate() }\nbox() | round()",
  );
  await editor.select("round");
  await editor.enter("by", "2");
  await editor.expectPrims(192);
  await editor.node("round").dblclick();
  await editor.node("subdivide").locator(".show").click();
  await editor.expectPrims(96);
  await editor.press("u");
  await editor.add("def");
  await editor.add("reverse");
  await editor.press("u");
  await editor.tab("Text");
  await expect(editor.field("Graph text")).toContainText(/def tool1\(geo\).*reverse1 = reverse\(geo\).*out reverse1/);
});

test("picked faces are what the next node works on", async ({ editor, page }) => {
  await editor.start("box()");
  await editor.expectPrims(6);
  await editor.stage.click();
  await expect(page.locator('.sheet tr[aria-selected="true"]')).toContainText("face");
  await editor.add("inset");
  await editor.enter("amount", "0.2");
  await editor.expectPrims(10);
});

test("each kind of control writes its value", async ({ editor, page }, info) => {
  const graph = (tint, shape, round, size, keys) =>
    `param tint = ${tint} as color\nparam shape = "${shape}" menu("box", "ball")\nparam round = ${round}
     switch(box(size: ${size}), sphere(), index: shape == "ball") | subdivide(levels: round) | color(color: tint)
     | wrangle(code: "f@a = chramp('fade', 0.5);", fade: ramp(${keys}))`;
  await editor.start(graph("{1, 1, 1}", "ball", false, "1", "{0, 0}, {1, 1}"));
  await editor.field("tint").fill("#00ff00");
  await editor.field("shape").selectOption("box");
  await editor.field("round").check();
  await editor.select("box");
  await editor.enter("size y", "round + 2");
  await expect(editor.field("size expression")).toHaveValue("{1, round + 2, 1}");
  await editor.select("wrangle");
  await page.locator(".ramp circle").first().dblclick();
  await editor.expectResult(graph("{0, 1, 0}", "box", true, "{1, 3, 1}", "{1, 1}"));
  await editor.select("box");
  await editor.button("Promote divisions").click();
  await editor.enter("divisions x", "2");
  await editor.expectPrims(40);
  await editor.button("Settings of divisions").click();
  await editor.enter("Range of divisions", "1, 8");
  await editor.field("Name of divisions").fill("cuts");
  const saved = await editor.download(() => editor.press("Control+s"), info.outputPath("a.quoin"));
  expect(readFileSync(saved, "utf-8")).toMatch(/param cuts = .* range\(1, 8\).*divisions: cuts/s);
});
