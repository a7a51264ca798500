using System;
using System.Runtime.InteropServices;
using Amble.Interop;

namespace Amble
{
    /// <summary>
    /// Where one field lies in the game's struct and in C's. They differ, since a bool has four bytes in C.
    /// </summary>
    internal sealed class FieldPlace
    {
        internal amble_field Declared;

        private readonly int _ownOffset, _ownSize;

        public FieldPlace(byte[] name, amble_field declared, int ownOffset, int ownSize) =>
            (Name, Declared, _ownOffset, _ownSize) = (name, declared, ownOffset, ownSize);

        public byte[] Name { get; }
        public int Alignment => Declared.Type is FieldType.Double or FieldType.Vec3 ? sizeof(double) : sizeof(uint);
        public int End => (int)Declared.Offset + PackedSize;

        private bool IsBool => Declared.Type == FieldType.Bool;
        private int PackedSize => IsBool ? sizeof(uint) * _ownSize : _ownSize;

        public bool Overlaps(FieldPlace other) =>
            _ownOffset < other._ownOffset + other._ownSize && other._ownOffset < _ownOffset + _ownSize;

        public void Pack(Span<byte> own, Span<byte> packed)
        {
            Span<byte> from = own.Slice(_ownOffset, _ownSize), to = packed.Slice((int)Declared.Offset, PackedSize);
            if (!IsBool)
            {
                from.CopyTo(to);
                return;
            }
            for (int i = 0; i < from.Length; i++)
            {
                MemoryMarshal.Cast<byte, uint>(to)[i] = from[i];
            }
        }

        public void Unpack(Span<byte> packed, Span<byte> own)
        {
            Span<byte> from = packed.Slice((int)Declared.Offset, PackedSize), to = own.Slice(_ownOffset, _ownSize);
            if (!IsBool)
            {
                from.CopyTo(to);
                return;
            }
            for (int i = 0; i < to.Length; i++)
            {
                to[i] = (byte)MemoryMarshal.Cast<byte, uint>(from)[i];
            }
        }
    }
}
