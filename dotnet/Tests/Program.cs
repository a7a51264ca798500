using System;
using System.Linq;
using System.Reflection;

namespace Amble.Tests
{
    [AttributeUsage(AttributeTargets.Method)]
    internal sealed class TestAttribute : Attribute { }

    /// <summary>
    /// Tests.dll [NAME] runs the tests whose names contain NAME, each on a new Fixture.
    /// Tests.dll scene save|resume FILE does what native/scene.c does.
    /// </summary>
    internal static class Program
    {
        private static int Main(string[] arguments)
        {
            if (arguments.Length == 3 && arguments[0] == "scene")
            {
                SharedScene.Run(arguments[1], arguments[2]);
                return 0;
            }
            MethodInfo[] tests = typeof(Program).Assembly.GetTypes()
                .SelectMany(type => type.GetMethods())
                .Where(method => method.IsDefined(typeof(TestAttribute)))
                .Where(method => arguments.All(NameOf(method).Contains))
                .ToArray();
            int passed = tests.Count(Passes);
            Console.WriteLine($"{passed} of {tests.Length} tests passed");
            return passed > 0 && passed == tests.Length ? 0 : 1;
        }

        private static string NameOf(MethodInfo test) => $"{test.DeclaringType.Name}.{test.Name}";

        private static bool Passes(MethodInfo test)
        {
            using var fixture = (Fixture)Activator.CreateInstance(test.DeclaringType);
            try
            {
                test.Invoke(fixture, null);
                return true;
            }
            catch (TargetInvocationException failure)
            {
                Console.WriteLine($"FAILED {NameOf(test)}: {failure.InnerException}");
                return false;
            }
        }
    }
}
