using System;
using System.Diagnostics;

namespace Quoin.Bench
{
    /// <summary>Times the cases of bindings.c through Quoin.Core, and prints rows as quoin-bench does.</summary>
    static class Program
    {
        const int Frames = 10000, Runs = 30;

        const string Terrain = "param height = 1.0\n" +
            "grid(rows: 1000, columns: 1000, size: 10, uv: false)\n" +
            "| wrangle(code: \"@P.y = noise(@P) * ch('height');\")";

        public static readonly Channel[] Channels = { new("P", 3), new("N", 3), new("Cd", 3), new("uv", 2) };

        static void Main(string[] arguments)
        {
            if (arguments[0] == "jobs")
                Job.RunAll();
            else
                TimeCase(arguments[0]);
        }

        static void TimeCase(string name)
        {
            using Context context = Context.Create(threads: 2);
            Func<int> work = name == "binding_paint" ? Painting(context) : Cooking(context);
            double best = double.MaxValue;
            int count = 0;
            for (int run = 0; run < Runs; run++)
            {
                var watch = Stopwatch.StartNew();
                count = work();
                best = Math.Min(best, watch.Elapsed.TotalMilliseconds);
            }
            string runtime = Type.GetType("Mono.Runtime") == null ? ".NET" : "Mono";
            double ms = name == "binding_paint" ? best / Frames : best;
            Console.WriteLine(FormattableString.Invariant($"{name}\t{runtime}\t2\t{ms:F6}\tcount={count}"));
        }

        static Func<int> Painting(Context context)
        {
            Snapshot geo = context.Sphere();
            Detail detail = geo.Thaw();
            Attrib<Float3> color = detail.AddAttrib<Float3>(Domain.Prim, "Cd");
            Baker baker = Baker.Create(context, Channels);
            byte[] vertices = new byte[1 << 17], indices = new byte[1 << 17];
            bool isBaked = false;
            return () =>
            {
                BakeSize size = default;
                for (uint seed = 0; seed < 5 * Frames; seed += 5)
                {
                    var direction = new Float3(0.4f * Random(seed) - 0.2f, 0.4f * Random(seed + 1) - 0.2f, -1);
                    var paint = new Float3(Random(seed + 2), Random(seed + 3), Random(seed + 4));
                    geo.Raycast(new Ray3(new Float3(0, 0, 3), direction), out Hit hit);
                    geo.Dispose();
                    detail.Set(color, detail.At(Domain.Prim, hit.Prim), paint);
                    geo = detail.Compile();
                    size = baker.Measure(geo);
                    baker.Write(geo, indices, vertices, holdsLastBake: isBaked);
                    isBaked = true;
                }
                return size.VertexCount;
            };
        }

        static Func<int> Cooking(Context context)
        {
            Graph graph = Graph.FromText(context, Terrain);
            graph.SetCacheBudget(0);
            float height = 0;
            return () =>
            {
                graph.Set(0, ++height);
                using Snapshot geo = graph.Cook();
                return geo.PrimCount;
            };
        }

        static float Random(uint i)
        {
            uint x = i + 1;
            x = (x ^ x >> 16) * 0x7feb352d;
            x = (x ^ x >> 15) * 0x846ca68b;
            return (float)(int)((x ^ x >> 16) >> 8) / (1 << 24);
        }
    }
}
