using System;
using System.Linq;
using Amble.Interop;

namespace Amble
{
    /// <summary>Amble refused a call, which has changed nothing.</summary>
    public sealed unsafe class AmbleException : Exception
    {
        internal AmbleException(Result result, string field = "", ulong hostObject = 0)
            : base(Describe(result, field))
        {
            Result = result;
            Field = field;
            HostObject = hostObject;
        }

        public Result Result { get; }

        /// <summary>The error's name in C, such as "AMBLE_ERROR_NOT_FINITE".</summary>
        public string Name => Native.ReadText(Native.amble_result_name(Result));

        /// <summary>The field or argument at fault, such as "StepHeight"; "" if Amble names none.</summary>
        public string Field { get; }

        /// <summary>The engine's object that a host could not mirror; otherwise 0.</summary>
        public ulong HostObject { get; }

        /// <summary>Throws what a callback threw during the call, or else the call's own error.</summary>
        internal static void Check(Result result, string field = "")
        {
            if (result != Result.Ok || Callback.HasFailed)
            {
                Throw(result, field);
            }
        }

        internal static void Throw(Result result, string field, ulong hostObject = 0)
        {
            Callback.ThrowIfFailed();
            throw new AmbleException(result, field, hostObject);
        }

        internal static string PascalCase(string name) => string.Concat(
            name.Split('_', StringSplitOptions.RemoveEmptyEntries)
                .Select(word => char.ToUpperInvariant(word[0]) + word[1..]));

        private static string Describe(Result result, string field)
        {
            string message = Native.ReadText(Native.amble_result_message(result));
            string name = Native.ReadText(Native.amble_result_name(result));
            return field.Length > 0 ? $"{field}: {message} ({name})" : $"{message} ({name})";
        }
    }
}
