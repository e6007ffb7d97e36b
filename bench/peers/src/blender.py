"""Blender cases: blender -b -t THREADS -P blender.py -- CASE. See "How Blender is timed" in README.md."""
import math
import os
import sys
import time

import bmesh
import bpy
import numpy as np

CASE = sys.argv[-1]
THREADS = sys.argv[sys.argv.index("-t") + 1]
SCRATCH = os.path.join(os.environ["PEERS_DIR"], "scratch")
Y_UP = (-math.pi / 2, 0, 0)
CASES = {}


def case(f):
    CASES[f.__name__] = f


def rnd(i):
    x = np.asarray(i, np.uint32) + np.uint32(1)
    x = (x ^ x >> 16) * np.uint32(0x7FEB352D)
    x = (x ^ x >> 15) * np.uint32(0x846CA68B)
    return ((x ^ x >> 16) >> 8) / 2**24


class Tree:
    """A node tree whose body is a function (tree, geometry socket) -> geometry socket."""

    def __init__(self, body):
        self.tree = t = bpy.data.node_groups.new("tree", "GeometryNodeTree")
        t.interface.new_socket("Geometry", in_out="INPUT", socket_type="NodeSocketGeometry")
        t.interface.new_socket("Param", in_out="INPUT", socket_type="NodeSocketFloat")
        t.interface.new_socket("Geometry", in_out="OUTPUT", socket_type="NodeSocketGeometry")
        geometry, self.param = t.nodes.new("NodeGroupInput").outputs[:2]
        t.links.new(body(self, geometry), t.nodes.new("NodeGroupOutput").inputs[0])

    def node(self, kind, *inputs, out=0, **named):
        """Lower-case names set node properties, capitalised ones set input sockets."""
        n = self.tree.nodes.new(kind if "Node" in kind else "GeometryNode" + kind)
        for key, value in named.items():
            if key[0].islower():
                setattr(n, key, value)
        sockets = [s for s in n.inputs if s.enabled]
        pairs = list(zip(sockets, inputs))
        pairs += [
            (next(s for s in sockets if s.name == k.replace("_", " ")), v) for k, v in named.items() if k[0].isupper()
        ]
        for socket, value in pairs:
            if isinstance(value, bpy.types.NodeSocket):
                self.tree.links.new(value, socket)
            else:
                socket.default_value = value
        outputs = [s for s in n.outputs if s.enabled]
        return outputs if out is None else outputs[out]


def grid(n):
    return lambda t, _: t.node("Transform", t.node("MeshGrid", 2, 2, n + 1, n + 1), Rotation=Y_UP)


def uv_sphere(segs, rings, r=1, at=(0, 0, 0)):
    return lambda t, _: t.node("Transform", t.node("MeshUVSphere", segs, rings, r), Rotation=Y_UP, Translation=at)


def cloud(positions):
    me = bpy.data.meshes.new("cloud")
    me.vertices.add(len(positions))
    me.vertices.foreach_set("co", np.float32(positions).ravel())
    return me


def lattice(n):
    k = np.arange(n)
    return cloud(2 * np.c_[k % 100, k // 10000, k // 100 % 100])


def copies(t, points, shape):
    return t.node("RealizeInstances", t.node("InstanceOnPoints", points, Instance=shape))


def cubes(t, points):
    return copies(t, points, t.node("MeshCube"))


def stack(*bodies, base=None):
    """An object with one Geometry Nodes modifier per body."""
    ob = bpy.data.objects.new("ob", base or bpy.data.meshes.new("empty"))
    bpy.context.scene.collection.objects.link(ob)
    for body in bodies:
        ob.modifiers.new("nodes", "NODES").node_group = Tree(body).tree
    return ob


def evaluate(ob):
    return ob.evaluated_get(bpy.context.evaluated_depsgraph_get())


def discard(ob):
    bpy.data.objects.remove(ob)


def realise(body, base=None):
    ob = stack(body, base=base)
    me = bpy.data.meshes.new_from_object(evaluate(ob))
    discard(ob)
    return me


def counts(me):
    p = np.empty(3 * len(me.vertices), np.float32)
    me.attributes["position"].data.foreach_get("vector", p)
    y = p[1::3]
    return f"points={len(y)} faces={len(me.polygons)} y={y.min():.5f}..{y.max():.5f}"


def best(once, budget=3, most=30):
    """Minimum of the seconds that once() returns."""
    start, times = time.perf_counter(), []
    while not times or (len(times) < most and time.perf_counter() - start < budget):
        times.append(once())
    return min(times)


def timed(f):
    start = time.perf_counter()
    f()
    return time.perf_counter() - start


def report(seconds, result, how="", variant=""):
    peer = f"blender-{bpy.app.version_string} {how}".strip()
    print("RESULT", CASE + variant, peer, THREADS, f"{seconds * 1e3:.3f}", result, sep="\t", flush=True)


def measure(ob, how="nodes", check=counts, budget=3):
    """Re-evaluates the whole stack and reports Blender's own timer for the last modifier."""

    def once():
        ob.update_tag(refresh={"DATA"})
        return evaluate(ob).modifiers[-1].execution_time

    report(best(once, budget), check(evaluate(ob).data), how)
    discard(ob)


def measure_bmesh(source, op):
    me, result = realise(source), []

    def once():
        bm = bmesh.new()
        bm.from_mesh(me)
        seconds = op(bm)
        result[:] = [
            f"points={len(bm.verts)} faces={len(bm.faces)} euler={len(bm.verts) - len(bm.edges) + len(bm.faces)}"
        ]
        bm.free()
        return seconds

    report(best(once, 5), result[0], "bmesh")


def store(t, g, value, domain, data_type="FLOAT_VECTOR"):
    return t.node("StoreNamedAttribute", g, Name="result", Value=value, domain=domain, data_type=data_type)


def stored(me):
    data = me.attributes["result"].data
    return f"{counts(me)} values={len(data)} middle=" + ",".join(f"{v:.3f}" for v in data[len(data) // 2].vector)


def displace(t, g, scale):
    value = t.node("ShaderNodeTexNoise", Scale=scale, Detail=3, Roughness=0.5, Lacunarity=2)
    return t.node("SetPosition", g, Offset=t.node("ShaderNodeCombineXYZ", Y=value))


def extrude_faces(t, g, distance, out=0):
    return t.node("ExtrudeMesh", g, mode="FACES", Offset_Scale=distance, Individual=True, out=out)


BIG_GRID, BIG_SPHERE = grid(1000), uv_sphere(1000, 1000)


@case
def overhead():
    measure(stack(BIG_GRID, lambda t, g: g))


@case
def sphere():
    def body(t, _):
        g, uv = t.node("MeshUVSphere", 1000, 1000, 1, out=None)
        return store(t, g, uv, "CORNER", "FLOAT2")

    measure(stack(body), check=stored)


@case
def transform():
    measure(
        stack(
            BIG_GRID,
            lambda t, g: t.node("Transform", g, Translation=(1, 2, 3), Rotation=(0.1, 0.2, 0.3), Scale=(1, 2, 3)),
        )
    )


def measure_normals(source, prepare, read):
    """Cold: a new mesh each run. Warm: positions tagged as changed, topology maps kept.

    read() must index the normals: len() alone does not compute them."""
    meshes = []

    def cold():
        while meshes:
            bpy.data.meshes.remove(meshes.pop())
        meshes.append(realise(source))
        return timed(lambda: (prepare(meshes[0]), read(meshes[0])))

    def warm():
        meshes[0].vertices[0].co = meshes[0].vertices[0].co
        return timed(lambda: (prepare(meshes[0]), read(meshes[0])))

    for variant, once in (("", cold), (":warm", warm)):
        seconds = best(once)
        report(seconds, "sample=" + ",".join(f"{v:.3f}" for v in read(meshes[0]).vector), "mesh-api", variant)


@case
def normals_point():
    measure(stack(BIG_SPHERE, lambda t, g: store(t, g, t.node("InputNormal"), "POINT")), check=stored)
    measure_normals(BIG_SPHERE, lambda me: None, lambda me: me.vertex_normals[499500])


def measure_cusp(source):
    measure_normals(
        source, lambda me: me.set_sharp_from_angle(angle=math.radians(60)), lambda me: me.corner_normals[1999000]
    )


@case
def normals_cusp():
    measure_cusp(BIG_SPHERE)


@case
def normals_cusp_sharp():
    def boxes(t, g):
        g, top, _ = extrude_faces(t, grid(500)(t, g), 0.01, out=None)
        return t.node("ScaleElements", g, top, 0.5)

    measure_cusp(boxes)


@case
def noise():
    measure(stack(BIG_GRID, lambda t, g: displace(t, g, 5)))


@case
def triangulate():
    for method in ("SHORTEST_DIAGONAL", "FIXED"):
        measure(
            stack(BIG_SPHERE, lambda t, g: t.node("Triangulate", g, quad_method=method)),
            "nodes " + method.lower(),
            budget=4,
        )

    def render_triangles():
        me = realise(BIG_SPHERE)
        seconds = timed(me.calc_loop_triangles)
        found[:] = [len(me.loop_triangles)]
        bpy.data.meshes.remove(me)
        return seconds

    found = []
    report(best(render_triangles), f"tris={found[0]}", "mesh-api", ":indices")


@case
def delete():
    def body(t, g):
        x = t.node("ShaderNodeSeparateXYZ", t.node("InputPosition"))
        return t.node("DeleteGeometry", g, t.node("FunctionNodeCompare", x, 0, operation="GREATER_THAN"), domain="FACE")

    measure(stack(BIG_GRID, body))


@case
def scatter():
    def body(t, g):
        return t.node("DistributePointsOnFaces", g, Density=1e6 / (4 * math.pi))

    # The point cloud is counted outside the timed modifier.
    n = len(realise(lambda t, g: t.node("PointsToVertices", body(t, BIG_SPHERE(t, g)))).vertices)
    measure(stack(BIG_SPHERE, body), check=lambda _: f"points={n}")


@case
def smooth():
    def body(t, g):
        return t.node(
            "SetPosition", g, Position=t.node("BlurAttribute", t.node("InputPosition"), 10, data_type="FLOAT_VECTOR")
        )

    measure(stack(lambda t, g: displace(t, BIG_GRID(t, g), 5), body))


@case
def bend():
    ob = stack(BIG_GRID)
    m = ob.modifiers.new("bend", "SIMPLE_DEFORM")
    m.deform_method, m.deform_axis, m.angle = "BEND", "Z", math.pi / 2
    measure(ob, "modifier")


@case
def extrude():
    measure(stack(grid(500), lambda t, g: extrude_faces(t, g, 0.01)))


@case
def inset():
    def body(t, g):
        g, top, _ = extrude_faces(t, g, 0, out=None)
        return t.node("ScaleElements", g, top, 0.5)

    measure(stack(grid(500), body), "nodes extrude+scale")
    measure_bmesh(
        grid(500),
        lambda bm: timed(lambda: bmesh.ops.inset_individual(bm, faces=bm.faces, thickness=0.001, use_even_offset=True)),
    )


@case
def fuse():
    measure(
        stack(
            lambda t, g: t.node("SplitEdges", grid(500)(t, g)), lambda t, g: t.node("MergeByDistance", g, Distance=1e-4)
        )
    )


@case
def subdivide():
    measure(stack(uv_sphere(250, 250), lambda t, g: t.node("SubdivisionSurface", g, 2)), budget=5)


@case
def bevel():
    ob = stack(cubes, base=lattice(10000))
    m = ob.modifiers.new("bevel", "BEVEL")
    m.width, m.segments, m.limit_method = 0.1, 2, "NONE"
    measure(ob, "modifier", budget=5)


@case
def copy():
    measure(stack(cubes, base=lattice(100000)))


@case
def clip():
    def op(bm):
        geom = bm.verts[:] + bm.edges[:] + bm.faces[:]

        def work():
            cut = bmesh.ops.bisect_plane(
                bm, geom=geom, dist=1e-6, plane_co=(0.08, 0.048, 0.036), plane_no=(0.8, 0.48, 0.36), clear_outer=True
            )
            bmesh.ops.contextual_create(bm, geom=[e for e in cut["geom_cut"] if isinstance(e, bmesh.types.BMEdge)])

        return timed(work)

    measure_bmesh(BIG_SPHERE, op)


def volume(me):
    bm = bmesh.new()
    bm.from_mesh(me)
    return f"{counts(me)} volume={bm.calc_volume():.5f} open_edges={sum(not e.is_manifold for e in bm.edges)}"


def measure_boolean(source, cutter):
    other = bpy.data.objects.new("cutter", cutter)
    for solver in ("FLOAT", "EXACT"):

        def body(t, g):
            return t.node("MeshBoolean", g, t.node("ObjectInfo", other, out=-1), operation="DIFFERENCE", solver=solver)

        measure(stack(source, body), "nodes " + solver.lower(), check=volume)


@case
def boolean_spheres():
    measure_boolean(uv_sphere(250, 250), realise(uv_sphere(250, 250, at=(0.4, 0.24, 0.18))))


@case
def boolean_holes():
    k = np.arange(1000)
    centres = np.c_[0.05 * (k % 40 - 19.5), np.full(1000, 1.003), 0.08 * (k // 40 - 12)]
    centres += 0.004 * (rnd(np.arange(3000)).reshape(-1, 3) - 0.5)
    cutter = realise(lambda t, g: copies(t, g, uv_sphere(16, 8, 0.02)(t, g)), cloud(centres))
    measure_boolean(lambda t, _: t.node("MeshCube", (2, 2, 2)), cutter)


@case
def small_chain():
    def body(t, g):
        g = extrude_faces(t, displace(t, grid(32)(t, g), t.param), 0.01)
        return store(t, g, t.node("InputNormal"), "POINT")

    ob = stack(body)
    m, depsgraph, inner = ob.modifiers[0], bpy.context.evaluated_depsgraph_get(), []
    param = m.node_group.interface.items_tree["Param"].identifier

    def change():
        m[param] = 5 + len(inner) * 1e-3
        ob.update_tag(refresh={"DATA"})
        depsgraph.update()

    def once():
        seconds = timed(change)
        inner.append(evaluate(ob).modifiers[0].execution_time)
        return seconds

    report(best(once, 2, 2000), stored(evaluate(ob).data), "nodes+depsgraph")
    report(min(inner), stored(evaluate(ob).data), "nodes")


def write_obj(path):
    bpy.ops.wm.obj_export(
        filepath=path, export_uv=False, export_normals=False, export_materials=False, forward_axis="Y", up_axis="Z"
    )


def write_ply(path):
    bpy.ops.wm.ply_export(filepath=path, export_uv=False, export_colors="NONE", export_attributes=False)


def measure_file(suffix, write, read=None):
    os.makedirs(SCRATCH, exist_ok=True)
    path = os.path.join(SCRATCH, "sphere." + suffix)
    me = realise(BIG_SPHERE)
    me.shade_smooth()
    ob = stack(base=me)
    evaluate(ob)

    def write_once():
        if os.path.exists(path):
            os.remove(path)
        return timed(lambda: write(path))

    def read_once():
        bpy.data.batch_remove([*bpy.data.objects, *bpy.data.meshes])
        return timed(lambda: read(path))

    if read:
        write_once()
        report(best(read_once, 5), counts(bpy.data.meshes[0]) + f" bytes={os.path.getsize(path)}")
    else:
        report(best(write_once, 5), f"bytes={os.path.getsize(path)}")
    os.remove(path)


@case
def obj_write():
    measure_file("obj", write_obj)


@case
def obj_read():
    measure_file("obj", write_obj, lambda path: bpy.ops.wm.obj_import(filepath=path, validate_meshes=False))


@case
def ply_read():
    measure_file("ply", write_ply, lambda path: bpy.ops.wm.ply_import(filepath=path))


@case
def glb_write():
    measure_file(
        "glb",
        lambda path: bpy.ops.export_scene.gltf(
            filepath=path, export_format="GLB", export_materials="NONE", export_animations=False
        ),
    )


bpy.data.batch_remove([*bpy.data.objects, *bpy.data.meshes])
CASES[CASE]()
