import { QuoinError } from "./error.js";
import * as C from "./generated/native.js";
import type { Pointer } from "./generated/native.js";
import type { Heap } from "./heap.js";
import type { Reference } from "./owned.js";
import type { Runtime } from "./runtime.js";
import { type Box, readVector3, type Vector3 } from "./value.js";

export interface Hit {
  prim: number;
  distance: number;
  position: Vector3;
  /** To interpolate an attribute, sum its values at these vertices, or at their points, times `weights`. */
  vertices: Vector3;
  weights: Vector3;
}

/** One entry per query, and three in `positions`. A miss has the primitive -1. */
export interface Hits {
  prims: Int32Array;
  distances: Float32Array;
  positions: Float32Array;
}

export interface Neighbour {
  point: number;
  distance: number;
}

function countTriples(numbers: ArrayLike<number>, count = Math.floor(numbers.length / 3)): number {
  if (numbers.length === 3 * count) return count;
  throw new QuoinError("argument", `expected ${3 * count} numbers, three to a vector, but got ${numbers.length}`);
}

function readHit(heap: Heap, at: Pointer): Hit | undefined {
  const prim = heap.int(at + C.qn_hit.prim);
  if (prim < 0) return undefined;
  const vertices = at + C.qn_hit.vertices;
  return {
    prim,
    distance: heap.float(at + C.qn_hit.distance),
    position: readVector3(heap, at + C.qn_hit.position),
    vertices: [heap.int(vertices), heap.int(vertices + 4), heap.int(vertices + 8)],
    weights: readVector3(heap, at + C.qn_hit.weights),
  };
}

function readHits(heap: Heap, at: Pointer, count: number): Hits {
  const hits = {
    prims: new Int32Array(count),
    distances: new Float32Array(count),
    positions: new Float32Array(3 * count),
  };
  for (let i = 0; i < count; i++, at += C.qn_hit.sizeof) {
    hits.prims[i] = heap.int(at + C.qn_hit.prim);
    hits.distances[i] = heap.float(at + C.qn_hit.distance);
    for (let k = 0; k < 3; k++) hits.positions[3 * i + k] = heap.float(at + C.qn_hit.position + 4 * k);
  }
  return hits;
}

/** The first query builds a tree, which all geometry with the same points shares. A `maxDistance` of 0 is no limit. */
export class Queries {
  readonly #geo: Reference;
  readonly #runtime: Runtime;

  /** @internal */
  constructor(geo: Reference) {
    this.#geo = geo;
    this.#runtime = geo.runtime;
  }

  /** The nearest face that the ray hits, from either side. */
  raycast(origin: Vector3, direction: Vector3, maxDistance = 0): Hit | undefined {
    const { heap } = this.#runtime;
    return this.#cast(origin, direction, countTriples(origin, 1), maxDistance, (at) => readHit(heap, at));
  }

  /** Three numbers per ray in each. */
  raycastMany(origins: ArrayLike<number>, directions: ArrayLike<number>, maxDistance = 0): Hits {
    const count = countTriples(origins);
    return this.#cast(origins, directions, count, maxDistance, (at) => readHits(this.#runtime.heap, at, count));
  }

  /** The nearest place on a primitive. */
  closest(point: Vector3, maxDistance = 0): Hit | undefined {
    return this.#closest(point, countTriples(point, 1), maxDistance, (at) => readHit(this.#runtime.heap, at));
  }

  closestMany(points: ArrayLike<number>, maxDistance = 0): Hits {
    const count = countTriples(points);
    return this.#closest(points, count, maxDistance, (at) => readHits(this.#runtime.heap, at, count));
  }

  /** Whether closed faces enclose the point, or it lies on one. */
  contains(point: Vector3): boolean {
    const { c, heap, ctx } = this.#runtime;
    const count = countTriples(point, 1);
    return this.#runtime.make((to) => c.qn_bvh_contains_many(ctx, this.#bvh(), heap.putFloats(point), count, to)) !== 0;
  }

  /** Up to `count`, nearest first. */
  nearestPoints(point: Vector3, count = 1, maxDistance = 0): Neighbour[] {
    const { c, heap, ctx } = this.#runtime;
    const room = Math.max(count | 0, 0);
    const find = (to: Pointer) =>
      c.qn_kd_tree_k_nearest_many(
        ctx,
        this.#kdTree(),
        heap.putFloats(point),
        countTriples(point, 1),
        count,
        maxDistance,
        to,
      );
    const read = (at: Pointer) => ({
      point: heap.int(at + C.qn_neighbour.point),
      distance: heap.float(at + C.qn_neighbour.distance),
    });
    return this.#runtime
      .fill({ sizeof: room * C.qn_neighbour.sizeof }, find, (at) => heap.array(at, room, C.qn_neighbour, read))
      .filter((neighbour) => neighbour.point >= 0);
  }

  /** This and the next three give ascending numbers. Touching counts. */
  primsInSphere(center: Vector3, radius: number): Int32Array {
    return this.#overlap(this.#runtime.c.qn_bvh_overlap_sphere_many, this.#bvh(), [center], radius);
  }

  primsInBox({ min, max }: Box): Int32Array {
    return this.#overlap(this.#runtime.c.qn_bvh_overlap_box_many, this.#bvh(), [min, max]);
  }

  pointsInSphere(center: Vector3, radius: number): Int32Array {
    return this.#overlap(this.#runtime.c.qn_kd_tree_overlap_sphere_many, this.#kdTree(), [center], radius);
  }

  pointsInBox({ min, max }: Box): Int32Array {
    return this.#overlap(this.#runtime.c.qn_kd_tree_overlap_box_many, this.#kdTree(), [min, max]);
  }

  #cast<Result>(
    origins: ArrayLike<number>,
    directions: ArrayLike<number>,
    count: number,
    maxDistance: number,
    read: (at: Pointer) => Result,
  ): Result {
    const { c, heap, ctx } = this.#runtime;
    const cast = (to: Pointer) => {
      const rays = heap.take(countTriples(directions, count) * C.qn_ray.sizeof);
      for (let i = 0, at = rays; i < count; i++, at += C.qn_ray.sizeof) {
        for (let k = 0; k < 3; k++) {
          heap.setFloat(at + C.qn_ray.origin + 4 * k, origins[3 * i + k] ?? NaN);
          heap.setFloat(at + C.qn_ray.direction + 4 * k, directions[3 * i + k] ?? NaN);
        }
        heap.setFloat(at + C.qn_ray.max_distance, maxDistance);
      }
      return c.qn_bvh_raycast_many(ctx, this.#bvh(), rays, count, to);
    };
    return this.#runtime.fill({ sizeof: count * C.qn_hit.sizeof }, cast, read);
  }

  #closest<Result>(points: ArrayLike<number>, count: number, maxDistance: number, read: (at: Pointer) => Result) {
    const { c, heap, ctx } = this.#runtime;
    const find = (to: Pointer) =>
      c.qn_bvh_closest_many(ctx, this.#bvh(), heap.putFloats(points), count, maxDistance, to);
    return this.#runtime.fill({ sizeof: count * C.qn_hit.sizeof }, find, read);
  }

  #overlap(find: C.Library["qn_bvh_overlap_box_many"], tree: Pointer, vectors: Vector3[], radius = 0): Int32Array {
    const { c, heap, ctx } = this.#runtime;
    for (const vector of vectors) countTriples(vector, 1);
    const lists = this.#runtime.make((to) =>
      find(ctx, tree, heap.putFloats(([] as number[]).concat(...vectors, radius)), 1, to),
    );
    const found = heap.ints(heap.int(lists + C.qn_lists.items), heap.int(lists + C.qn_lists.item_count)).slice();
    c.qn_lists_release(lists);
    return found;
  }

  #bvh(): Pointer {
    const { c, ctx } = this.#runtime;
    return this.#runtime.make((to) => c.qn_snapshot_bvh(ctx, this.#geo.pointer, to));
  }

  #kdTree(): Pointer {
    const { c, ctx } = this.#runtime;
    return this.#runtime.make((to) => c.qn_snapshot_kd_tree(ctx, this.#geo.pointer, to));
  }
}
