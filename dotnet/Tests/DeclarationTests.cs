using System;
using System.Collections.Generic;
using System.IO;
using System.Linq;
using System.Numerics;
using System.Reflection;
using System.Runtime.InteropServices;
using System.Text.RegularExpressions;
using Amble.Interop;

namespace Amble.Tests
{
    /// <summary>Holds the declarations against tests/abi/recorded.txt, which they are not made from.</summary>
    internal sealed class DeclarationTests : Fixture
    {
        private const BindingFlags Any =
            BindingFlags.Public | BindingFlags.NonPublic | BindingFlags.Static | BindingFlags.Instance | BindingFlags.DeclaredOnly;

        // The adapters for these engines are static libraries.
        private static readonly Regex s_ofAnEngine = new("^amble_(ode|bullet|jolt)_");
        private static readonly Type[] s_types = typeof(World).Assembly.GetTypes();

        [Test]
        public static void EveryFunctionIsDeclaredAndFound()
        {
            foreach (GroupCollection function in Recorded(@"^function (\w+):"))
            {
                Expect.True(typeof(Native).GetMethod(function[1].Value) != null, $"C# lacks {function[1]}");
            }
            Marshal.PrelinkAll(typeof(Native));
        }

        [Test]
        public static void EveryFieldIsWhereCHasIt()
        {
            foreach (GroupCollection field in Recorded(@"^field (\w+) 64-bit \+0*(\d+) (\w+):"))
            {
                Type type = StructFor(field[1].Value);
                string name = Plain(field[3].Value) == Plain(type.Name) ? "value" : Plain(field[3].Value);
                FieldInfo stored = type.GetFields(Any).Single(each => Plain(each.Name) == name);
                Expect.Equal($"{field[0]} {Marshal.OffsetOf(type, stored.Name)}", $"{field[0]} {field[2]}");
            }
            foreach (GroupCollection size in Recorded(@"^size (\w+) 64-bit: (\d+)$"))
            {
                Expect.Equal($"{size[0]} {Marshal.SizeOf(StructFor(size[1].Value))}", $"{size[0]} {size[2]}");
            }
        }

        [Test]
        public static void CallbacksAreStaticAndMarkedForCompilers()
        {
            IEnumerable<Type> holders = s_types.Where(type => !type.ContainsGenericParameters);
            foreach (Type type in holders)
            {
                System.Runtime.CompilerServices.RuntimeHelpers.RunClassConstructor(type.TypeHandle);
            }
            var kept = (List<Delegate>)s_types.Single(type => type.Name == "EntryPoint").GetField(
                "s_kept", Any).GetValue(null);
            Expect.True(kept.Count > 7);
            foreach (Delegate callback in kept)
            {
                CustomAttributeData mark = callback.Method.CustomAttributes
                    .Single(attribute => attribute.AttributeType.Name == "MonoPInvokeCallbackAttribute");
                Expect.True(callback.Method.IsStatic, $"{callback.Method} is not static");
                Expect.Equal(mark.ConstructorArguments[0].Value, callback.GetType());
            }
        }

        [Test]
        public static void DefsStartFromTheDefaults()
        {
            var def = new CharacterDef { Mass = 80 };
            Expect.Equal(
                (def.Mass, def.Radius, def.Solid, def.Manual, def.Mask), (80, Radius, true, false, ulong.MaxValue));
            Expect.Equal(new WorldDef().Gravity, new Vec3(0, -Gravity, 0));
            Expect.Equal(new NetCharacterDef().Mode, NetMode.Predict);
            Expect.Equal(World.Version, $"{Native.AMBLE_VERSION_MAJOR}.{Native.AMBLE_VERSION_MINOR}.{Native.AMBLE_VERSION_PATCH}");
        }

        [Test]
        public static void MathsAgreesWithSystemNumerics()
        {
            var quarterTurn = Quat.FromAxisAngle(Vector3.UnitY, 90);
            Expect.Near(quarterTurn * Vec3.UnitZ, Vec3.UnitX, 1e-12);
            Expect.Near(Vector3.Transform(Vector3.UnitZ, (Quaternion)quarterTurn), Vec3.UnitX, 1e-6);
            Quat back = Quaternion.CreateFromAxisAngle(Vector3.UnitX, MathF.PI / 2);
            Expect.Near(back * Vec3.UnitY, Vec3.UnitZ, 1e-6);
            var matrix = (Matrix4x4)new Pose(new Vec3(1, 2, 3), quarterTurn);
            Expect.Near(Vector3.Transform(Vector3.UnitZ, matrix), new Vec3(2, 2, 3), 1e-6);
            Expect.Equal(Vec3.Cross(Vec3.UnitX, Vec3.UnitY), Vec3.UnitZ);
            Expect.Equal(new Vec3(3, 0, -4).Normalized, new Vec3(0.6, 0, -0.8));
            Expect.Equal(Vec3.Zero.Normalized, Vec3.Zero);
        }

        private static GroupCollection[] Recorded(string pattern)
        {
            GroupCollection[] found = File.ReadLines(Path.Combine(AppContext.BaseDirectory, "recorded.txt"))
                .Select(line => Regex.Match(line, pattern))
                .Where(match => match.Success && !s_ofAnEngine.IsMatch(match.Groups[1].Value))
                .Select(match => match.Groups)
                .ToArray();
            Expect.True(found.Length > 0, $"nothing is recorded like {pattern}");
            return found;
        }

        private static string Plain(string name) => name.Replace("_", "").ToLowerInvariant();

        private static Type StructFor(string name) =>
            name == "amble_event" ? typeof(WorldEvent)
            : s_types.FirstOrDefault(type => type.Name == name) ??
              s_types.Single(type => type.IsPublic && Plain("amble" + type.Name) == Plain(name));
    }
}
