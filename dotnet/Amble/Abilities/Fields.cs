using System;
using System.Linq;
using Amble.Interop;

namespace Amble
{
    /// <summary>Points to a field of the game's struct: (ref Sprint values) => ref values.Stamina.</summary>
    public delegate ref TField FieldOf<T, TField>(ref T values);

    [Flags]
    public enum FieldOptions : uint
    {
        None = 0,
        /// <summary>Input that acts in one tick, as a press does, and then has its initial value again.</summary>
        Once = Native.AMBLE_FIELD_ONCE,
        /// <summary>Other players are sent it, for animation.</summary>
        Shared = Native.AMBLE_FIELD_SHARED,
    }

    /// <summary>Starts the description of a game's own struct.</summary>
    public static class Fields
    {
        /// <summary>What the player asks for; set it between ticks.</summary>
        public static Fields<T> Input<T>() where T : unmanaged => new(FieldSet.Input, Array.Empty<FieldPlace>());

        /// <summary>What hooks and modes remember.</summary>
        public static Fields<T> State<T>() where T : unmanaged => new(FieldSet.State, Array.Empty<FieldPlace>());
    }

    /// <summary>
    /// The fields of a game's own struct, which are checked, saved, restored and hashed with each character that
    /// declares them. It never changes, so all characters and worlds can share it.
    /// </summary>
    public sealed unsafe class Fields<T> where T : unmanaged
    {
        private readonly FieldPlace[] _places;

        internal Fields(FieldSet set, FieldPlace[] places)
        {
            (Set, _places) = (set, places);
            Size = places.Length == 0 ? 0 : RoundUp(places[^1].End, places.Max(place => place.Alignment));
        }

        internal FieldSet Set { get; }

        /// <summary>Bytes of the struct that a C program would have for the same fields in the same order.</summary>
        internal int Size { get; }

        /// <summary>
        /// These and one more: a bool, int, uint, float, double or Vec3, or in state a BodyId. The range is inclusive,
        /// and with both ends 0 it is any. The network sends the field in steps of the precision, or exactly. A count
        /// takes that many that lie in a row.
        /// </summary>
        public Fields<T> With<TField>(
            string name, FieldOf<T, TField> field, double min = 0, double max = 0, double initial = 0,
            double precision = 0, FieldOptions options = FieldOptions.None, int count = 1) where TField : unmanaged
        {
            T probe = default;
            long offset;
            fixed (TField* first = &(field ?? throw new ArgumentNullException(nameof(field)))(ref probe))
            {
                offset = (byte*)first - (byte*)&probe;
            }
            if (count < 1 || offset < 0 || offset + (long)count * sizeof(TField) > sizeof(T))
            {
                throw new ArgumentException($"{name} does not lie within the struct.", nameof(field));
            }
            var declared = new amble_field
            {
                Type = TypeOf<TField>() ??
                    throw new ArgumentException($"{name} is of no type that Amble keeps.", nameof(field)),
                Count = (uint)count,
                Flags = (uint)options,
                Min = min,
                Max = max,
                Initial = initial,
                Precision = precision,
            };
            var place = new FieldPlace(Bytes.OfName(name), declared, (int)offset, count * sizeof(TField));
            if (_places.Any(place.Overlaps))
            {
                throw new ArgumentException($"{name} overlaps another field.", nameof(field));
            }
            place.Declared.Offset = (uint)RoundUp(_places.Length == 0 ? 0 : _places[^1].End, place.Alignment);
            return new(Set, _places.Append(place).ToArray());
        }

        internal Result DeclareFor(IntPtr world, CharacterId character)
        {
            var declared = new amble_field[_places.Length];
            fixed (byte* names = _places.SelectMany(place => place.Name).ToArray())
            fixed (amble_field* first = declared)
            {
                byte* name = names;
                for (int i = 0; i < declared.Length; name += _places[i++].Name.Length)
                {
                    declared[i] = _places[i].Declared;
                    declared[i].Name = name;
                }
                return Native.amble_character_declare_fields(
                    world, character, Set, first, (nuint)sizeof(amble_field), (uint)declared.Length, (nuint)Size);
            }
        }

        internal void Pack(T values, Span<byte> packed)
        {
            var own = new Span<byte>(&values, sizeof(T));
            foreach (FieldPlace place in _places)
            {
                place.Pack(own, packed);
            }
        }

        internal T Unpack(Span<byte> packed)
        {
            T values = default;
            var own = new Span<byte>(&values, sizeof(T));
            foreach (FieldPlace place in _places)
            {
                place.Unpack(packed, own);
            }
            return values;
        }

        private static int RoundUp(int size, int alignment) => (size + alignment - 1) / alignment * alignment;

        private static FieldType? TypeOf<TField>() where TField : unmanaged => default(TField) switch
        {
            bool => FieldType.Bool,
            int => FieldType.Int32,
            uint => FieldType.Uint32,
            float => FieldType.Float,
            double => FieldType.Double,
            Vec3 => FieldType.Vec3,
            BodyId => FieldType.Body,
            _ => null,
        };
    }

    public sealed unsafe partial class Character
    {
        private object? _ownInput, _ownState;

        /// <summary>
        /// Gives it these fields at their initial values, in place of any earlier input, or earlier state.
        /// </summary>
        public void Declare<T>(Fields<T> fields) where T : unmanaged
        {
            World.Check((fields ?? throw new ArgumentNullException(nameof(fields))).DeclareFor(IdleWorldHandle, Id));
            Declared(fields.Set) = fields;
        }

        /// <summary>What is not among the fields reads as zero.</summary>
        public T GetFields<T>(Fields<T> fields) where T : unmanaged
        {
            int size = SizeOfDeclared(fields);
            byte* packed = stackalloc byte[size];
            AmbleException.Check(Native.amble_character_get_fields(WorldHandle, Id, fields.Set, packed, (nuint)size));
            return fields.Unpack(new Span<byte>(packed, size));
        }

        /// <summary>If one value is refused, the exception names its field and none changes.</summary>
        public void SetFields<T>(Fields<T> fields, T values) where T : unmanaged
        {
            int size = SizeOfDeclared(fields);
            byte* packed = stackalloc byte[size];
            fields.Pack(values, new Span<byte>(packed, size));
            World.Check(Native.amble_character_set_fields(WorldHandle, Id, fields.Set, packed, (nuint)size));
        }

        private ref object? Declared(FieldSet set) => ref set == FieldSet.Input ? ref _ownInput : ref _ownState;

        private int SizeOfDeclared<T>(Fields<T> fields) where T : unmanaged =>
            fields != null && Declared(fields.Set) == fields
                ? fields.Size
                : throw new ArgumentException("The character has not declared these fields.", nameof(fields));
    }
}
