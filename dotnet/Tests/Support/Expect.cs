using System;
using System.Collections.Generic;
using System.Runtime.CompilerServices;

namespace Amble.Tests
{
    internal static class Expect
    {
        public static void True(bool condition, string what = "the condition is false", [CallerLineNumber] int line = 0)
        {
            if (!condition)
            {
                throw new InvalidOperationException($"line {line}: {what}");
            }
        }

        public static void Equal<T>(T actual, T expected, [CallerLineNumber] int line = 0) =>
            True(EqualityComparer<T>.Default.Equals(actual, expected), $"{actual} is not {expected}", line);

        public static void Near(
            double actual, double expected, double tolerance = 1e-3, [CallerLineNumber] int line = 0) =>
            True(Math.Abs(actual - expected) <= tolerance, $"{actual} is not {expected}", line);

        public static void Near(Vec3 actual, Vec3 expected, double tolerance = 1e-3, [CallerLineNumber] int line = 0) =>
            True((actual - expected).Length <= tolerance, $"{actual} is not {expected}", line);

        public static T Throws<T>(Action action, [CallerLineNumber] int line = 0) where T : Exception
        {
            try
            {
                action();
            }
            catch (T error)
            {
                return error;
            }
            throw new InvalidOperationException($"line {line}: no {typeof(T).Name} was thrown");
        }

        public static void Refused(Result result, string field, Action action, [CallerLineNumber] int line = 0)
        {
            AmbleException error = Throws<AmbleException>(action, line);
            Equal((error.Result, error.Field), (result, field), line);
        }

        /// <summary>Once warmed up, the action must allocate nothing.</summary>
        public static void NoGarbage(Action tick, [CallerLineNumber] int line = 0)
        {
            long BytesOver(int ticks)
            {
                long before = GC.GetAllocatedBytesForCurrentThread();
                for (int i = 0; i < ticks; i++)
                {
                    tick();
                }
                return GC.GetAllocatedBytesForCurrentThread() - before;
            }

            BytesOver(120);
            Equal(BytesOver(600), 0, line);
        }
    }
}
