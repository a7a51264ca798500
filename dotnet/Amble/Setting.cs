using System;
using System.Collections.Generic;
using System.Runtime.InteropServices;
using Amble.Interop;

namespace Amble
{
    /// <summary>A number or switch of a CharacterDef, for editors and file formats.</summary>
    public sealed unsafe class Setting
    {
        private readonly amble_setting _raw;

        private Setting(amble_setting raw) =>
            (_raw, Name, Unit) = (raw, Marshal.PtrToStringUTF8((IntPtr)raw.Name), Marshal.PtrToStringUTF8((IntPtr)raw.Unit));

        public static IReadOnlyList<Setting> All { get; } = ReadAll();

        /// <summary>As in C and in scene files, such as "step_height".</summary>
        public string Name { get; }

        /// <summary>Empty if it has none.</summary>
        public string Unit { get; }

        public SettingType Type => _raw.Type;

        /// <summary>Allowed, inclusive. A def is checked when a character is given it.</summary>
        public double Min => _raw.Min;

        /// <inheritdoc cref="Min"/>
        public double Max => _raw.Max;

        public double DefaultValue => _raw.DefaultValue;

        public double Get(CharacterDef def)
        {
            fixed (amble_character_def* raw = &(def ?? throw new ArgumentNullException(nameof(def))).Raw)
            {
                byte* place = (byte*)raw + _raw.Offset;
                return Type == SettingType.Double ? *(double*)place : *(uint*)place;
            }
        }

        /// <summary>A count, a switch or a choice takes only a whole number from 0 up.</summary>
        public void Set(CharacterDef def, double value)
        {
            fixed (amble_character_def* raw = &(def ?? throw new ArgumentNullException(nameof(def))).Raw)
            {
                byte* place = (byte*)raw + _raw.Offset;
                if (Type == SettingType.Double)
                {
                    *(double*)place = value;
                    return;
                }
                *(uint*)place = value is >= 0 and <= uint.MaxValue && value == Math.Floor(value)
                    ? (uint)value
                    : throw new ArgumentOutOfRangeException(nameof(value), $"{Name} takes a whole number from 0 up");
            }
        }

        private static Setting[] ReadAll()
        {
            var all = new List<Setting>();
            amble_setting* next;
            while ((next = Native.amble_character_def_setting((uint)all.Count, (nuint)sizeof(amble_character_def))) != null)
            {
                all.Add(new Setting(*next));
            }
            return all.ToArray();
        }
    }
}
