using System;
using System.Collections.Generic;
using System.Diagnostics;
using System.IO;
using System.Linq;

namespace Quoin.Bench
{
    /// <summary>Runs the jobs of bench/sweep/sweep.py, as bench/sweep/run.c does.</summary>
    sealed class Job : IDisposable
    {
        const int Neighbours = 8;

        readonly Context context;
        readonly Graph graph;
        readonly string argument;
        readonly float reach;
        readonly Stack<IDisposable> held = new();
        readonly Stopwatch watch = new();

        Job(Context context, string[] fields)
        {
            (this.context, argument) = (context, fields[1]);
            int side = int.Parse(fields[3], null);
            reach = 6f / side;
            graph = Hold(Graph.FromFile(context, fields[2]));
            graph.SetCacheBudget(ulong.MaxValue);
            graph.Set(0, side);
            graph.Set(1, int.Parse(fields[4], null));
            graph.SetText(2, fields[5]);
        }

        public static void RunAll()
        {
            using Context context = Context.Create(threads: 1);
            while (Console.ReadLine()?.Split('\t') is string[] fields)
            {
                using var job = new Job(context, fields);
                ulong check = fields[0] switch
                {
                    "cook" => job.Cook(),
                    "write" => (ulong)job.Write().Length,
                    "read" => job.Read(),
                    "bake" => job.Bake(),
                    "query" => job.Query(),
                    _ => job.Call(),
                };
                double ms = job.watch.ElapsedTicks * 1e3 / Stopwatch.Frequency;
                Console.WriteLine(FormattableString.Invariant($"{ms:F6}\t{check:x}"));
                context.ClearWarnings();
            }
        }

        public void Dispose()
        {
            while (held.Count > 0)
                held.Pop().Dispose();
        }

        T Hold<T>(T thing) where T : IDisposable
        {
            held.Push(thing);
            return thing;
        }

        T Timed<T>(Func<T> work)
        {
            watch.Restart();
            T result = work();
            watch.Stop();
            return result;
        }

        ulong Cook()
        {
            Snapshot geo = default;
            foreach (int node in argument.Split(' ').Select(int.Parse))
                geo = Hold(Timed(() => graph.CookNode(node)));
            return geo.GetHash();
        }

        MemoryStream Write()
        {
            Snapshot geo = Hold(graph.Cook());
            MemoryStream file = Hold(new MemoryStream());
            watch.Restart();
            geo.Save(argument, file);
            watch.Stop();
            return file;
        }

        ulong Read()
        {
            byte[] bytes = Write().ToArray();
            return Hold(Timed(() => Snapshot.FromBytes(context, argument, bytes))).GetHash();
        }

        ulong Bake()
        {
            Snapshot geo = Hold(graph.Cook());
            watch.Restart();
            Baker baker = Hold(Baker.Create(context, Program.Channels, indexSize: 4));
            BakeSize size = baker.Measure(geo);
            baker.Write(geo, new byte[size.IndexCount * 4], new byte[size.VertexCount * size.StrideOf(0)]);
            watch.Stop();
            return (ulong)size.VertexCount;
        }

        static Ray3 RayThrough(Float3 at) => new((2 * at.X, 2 * at.Y, 2 * at.Z), (-at.X, -at.Y, -at.Z));

        Box3 BoxRound(Float3 at) =>
            new((at.X - reach, at.Y - reach, at.Z - reach), (at.X + reach, at.Y + reach, at.Z + reach));

        Frustum FrustumRound(Float3 at)
        {
            var frustum = new Frustum();
            for (int side = 0, sign = 1; side < 6; side += 3, sign = -1)
            {
                frustum.SetPlane(side, new Float4(sign, 0, 0, reach - sign * at.X));
                frustum.SetPlane(side + 1, new Float4(0, sign, 0, reach - sign * at.Y));
                frustum.SetPlane(side + 2, new Float4(0, 0, sign, reach - sign * at.Z));
            }
            return frustum;
        }

        ulong Query()
        {
            Snapshot geo = Hold(graph.Cook());
            Float3[] points = Hold(graph.Cook(1)).Positions.ToArray();
            Ray3[] rays = points.Select(RayThrough).ToArray();
            Box3[] boxes = points.Select(BoxRound).ToArray();
            Sphere3[] spheres = points.Select(at => new Sphere3(at, reach)).ToArray();
            Frustum[] frusta = points.Select(FrustumRound).ToArray();
            var (hits, flags) = (new Hit[points.Length], new bool[points.Length]);
            var found = new Neighbour[Neighbours * points.Length];
            int items = 0;
            void Count<T>(Lists<T> lists) where T : unmanaged => items = Hold(lists).Items.Length;

            var work = new Dictionary<string, Action>
            {
                ["bvh build"] = () => geo.GetBvh(),
                ["bvh pairs"] = () => Count(geo.GetBvh().GetPairs()),
                ["bvh raycast"] = () => geo.GetBvh().Raycast(rays, hits),
                ["bvh raycast_any"] = () => geo.GetBvh().RaycastAny(rays, flags),
                ["bvh raycast_all"] = () => Count(geo.GetBvh().RaycastAll(rays)),
                ["bvh ray_candidates"] = () => Count(geo.GetBvh().RayCandidates(rays)),
                ["bvh contains"] = () => geo.GetBvh().Contains(points, flags),
                ["bvh closest"] = () => geo.GetBvh().Closest(points, hits),
                ["bvh overlap_box"] = () => Count(geo.GetBvh().Overlap(boxes)),
                ["bvh overlap_sphere"] = () => Count(geo.GetBvh().Overlap(spheres)),
                ["bvh overlap_frustum"] = () => Count(geo.GetBvh().Overlap(frusta)),
                ["kd_tree build"] = () => geo.GetKdTree(),
                ["kd_tree nearest"] = () => geo.GetKdTree().Nearest(points, found),
                ["kd_tree k_nearest"] = () => geo.GetKdTree().KNearest(points, Neighbours, found),
                ["kd_tree overlap_box"] = () => Count(geo.GetKdTree().Overlap(boxes)),
                ["kd_tree overlap_sphere"] = () => Count(geo.GetKdTree().Overlap(spheres)),
                ["octree build"] = () => geo.GetOctree(),
                ["octree raycast"] = () => geo.GetOctree().Raycast(rays, hits),
                ["octree raycast_all"] = () => Count(geo.GetOctree().RaycastAll(rays)),
                ["octree nearest"] = () => geo.GetOctree().Nearest(points, hits),
                ["octree overlap_box"] = () => Count(geo.GetOctree().Overlap(boxes)),
                ["octree overlap_sphere"] = () => Count(geo.GetOctree().Overlap(spheres)),
            };
            string build = argument.Split(' ')[0] + " build";
            if (argument != build)
                work[build]();
            watch.Restart();
            work[argument]();
            watch.Stop();
            return (ulong)items;
        }

        ulong Call()
        {
            Snapshot geo = Hold(graph.Cook()), box = context.Box();
            Float3[] probes = Hold(graph.Cook(1)).Positions.ToArray();
            (Bvh bvh, KdTree kdTree, Detail detail) = (geo.GetBvh(), geo.GetKdTree(), Hold(geo.Thaw()));
            var color = new Attrib<Float3>(Domain.Point, "Cd", DataType.Float3);
            int Set(Float3 at, int point)
            {
                detail.Set(color, detail.At(Domain.Point, point), at);
                return 1;
            }
            Func<Float3, int, int> call = argument switch
            {
                "raycast" => (at, _) => bvh.Raycast(RayThrough(at), out Hit hit) ? hit.Prim + 1 : 0,
                "closest" => (at, _) => bvh.Closest(at, out Hit hit) ? hit.Prim + 1 : 0,
                "nearest" => (at, _) => kdTree.Nearest(at, out Neighbour found) ? found.Point + 1 : 0,
                "value" => (_, point) => geo.GetValues(color)[point].X > 0.5f ? 1 : 0,
                "set" => Set,
                _ => (at, _) => (box = box.Transform(translate: at)).IsAlive ? 1 : 0,
            };
            Set(probes[0], 0); // the first edit copies the column
            ulong check = 0;
            watch.Restart();
            for (int i = 0, points = geo.PointCount; i < probes.Length; i++)
                check += (ulong)call(probes[i], i % points);
            watch.Stop();
            box.Dispose();
            return check;
        }
    }
}
