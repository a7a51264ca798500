using System;
using System.Collections.Generic;
using System.Diagnostics;
using System.Globalization;
using System.Linq;

namespace Amble.Bench
{
    /// <summary>
    /// Bench.dll [ROUNDS] times the same ticks from C and from C#, by turns, and compares each round's.
    /// </summary>
    internal static class Program
    {
        private const int TicksInRound = 30, WarmUpRounds = 4;

        private static int Main(string[] arguments)
        {
            int rounds = arguments.Length > 0 ? int.Parse(arguments[0], CultureInfo.InvariantCulture) : 100;
            Racer[] racers =
            {
                new("C", null, (loops, ticks) => loops.InC(ticks)),
                new("C#, one by one", null, (loops, ticks) => loops.OneByOne(ticks)),
                new("C#, in bulk", null, (loops, ticks) => loops.InBulk(ticks)),
                new("C#, one hook", new WalkerHooks(Hook.UpdateVelocity), (loops, ticks) => loops.OneByOne(ticks)),
                new("C#, seven hooks", new WalkerHooks(Hook.All), (loops, ticks) => loops.OneByOne(ticks)),
            };
            for (int round = -WarmUpRounds; round < rounds; round++)
            {
                Array.ForEach(racers, racer => racer.RunRound(counts: round >= 0));
            }
            Console.WriteLine($"{Loops.Walkers} walkers; medians of {rounds} rounds of {TicksInRound} ticks");
            Console.WriteLine("                 us a walker-tick  times C  bytes allocated");
            foreach (Racer racer in racers)
            {
                double ratio = Median(racer.Seconds.Zip(racers[0].Seconds, (own, inC) => own / inC));
                double microseconds = 1e6 * Median(racer.Seconds) / (TicksInRound * Loops.Walkers);
                Console.WriteLine(FormattableString.Invariant(
                    $"{racer.Name,-16} {microseconds,16:F3} {ratio,8:F2} {racer.Bytes,16}"));
            }
            if (racers.Any(racer => racer.Outcome != racers[0].Outcome))
            {
                Console.WriteLine("They did not all do the same work.");
                return 1;
            }
            return 0;
        }

        private static double Median(IEnumerable<double> values)
        {
            double[] sorted = values.OrderBy(value => value).ToArray();
            return sorted[sorted.Length / 2];
        }

        private sealed class WalkerHooks : ICharacterHooks
        {
            public WalkerHooks(Hook used) => UsedHooks = used;

            public Hook UsedHooks { get; }
        }

        private sealed class Racer
        {
            private readonly Loops _loops;
            private readonly Func<Loops, int, double> _play;
            private double _heights;

            public Racer(string name, ICharacterHooks? hooks, Func<Loops, int, double> play) =>
                (Name, _loops, _play) = (name, new Loops(hooks), play);

            public string Name { get; }
            public List<double> Seconds { get; } = new();
            public long Bytes { get; private set; }
            public (ulong, double) Outcome => (_loops.World.ComputeHash(), _heights);

            public void RunRound(bool counts)
            {
                _loops.ChooseMoves();
                long bytes = GC.GetAllocatedBytesForCurrentThread(), start = Stopwatch.GetTimestamp();
                _heights += _play(_loops, TicksInRound);
                long end = Stopwatch.GetTimestamp();
                if (counts)
                {
                    Bytes += GC.GetAllocatedBytesForCurrentThread() - bytes;
                    Seconds.Add((double)(end - start) / Stopwatch.Frequency);
                }
            }
        }
    }
}
