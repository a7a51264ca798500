"""Turns the API's description, on standard input, into C# declarations on standard output.

Plain data goes in the namespace Amble under C# names. Functions, callbacks and the structs that
hold addresses keep their C names, in Amble.Interop. The text suits any size of pointer.
"""

import json
import sys
from html import escape
from textwrap import indent

from csharp_names import Types, member_names, parameter_name, pascal_case, type_name
from description import Api, Constant, Enumeration, Field, Function, Struct

LIBRARIES = {"pool.h": "libamble-pool", "host.h": "libamble-host", "adapter.h": "libamble-host"}

# Each becomes a class that starts from the defaults, with a property for each plain field. The
# fields that are named here are left to the class's other part, in dotnet/Amble.
DEF_CLASSES: dict[str, set[str]] = {
    "amble_world_def": set(),
    "amble_body_def": {"shape"},
    "amble_character_def": set(),
    "amble_query_def": set(),
    "amble_net_def": set(),
    "amble_net_character_def": {"character"},
    "amble_host_def": set(),
    "amble_timed_move_def": set(),
}

# Plain data but for these fields, which the binding fills.
INTERNAL_FIELDS = {"amble_move_report": {"struct_size", "hit_capacity", "hit_size", "hits"}}

# For fields that are plain integers in C.
FIELD_TYPES = {
    "touched": "Touched",
    "mode": "Mode",
    "previous_mode": "Mode",
    "movement_mode": "Mode",
    "shape": "CharacterShape",
}


def document(comment: str) -> str:
    return f"/// <summary>{escape(comment, quote=False)}</summary>\n" if comment else ""


def block(heading: str, members: list[str]) -> str:
    return heading + "\n{\n" + indent("\n".join(members), "    ") + "\n}\n"


def write_enumeration(types: Types, enumeration: Enumeration) -> str:
    members = [
        f"{document(value['comment'])}{name} = {value['value']},"
        for name, value in zip(member_names(enumeration), enumeration["values"])
    ]
    heading = f"public enum {type_name(enumeration['name'])} : {types.spell(enumeration['type'])}"
    return document(enumeration["comment"]) + block(heading, members)


def field_type(types: Types, field: Field) -> str:
    if field["type"] == "amble_bool":
        return "bool"
    if field["type"] == "uint32_t" and field["name"] in FIELD_TYPES:
        return FIELD_TYPES[field["name"]]
    return types.spell(field["type"])


def write_field(types: Types, struct: Struct, field: Field) -> str:
    name, type = pascal_case(field["name"]), field_type(types, field)
    if field["name"].startswith("reserved"):
        return f"private {types.spell(field['type'])} _{field['name']};"
    if type == "bool":
        stored = f"_{field['name']}"
        accessors = f"readonly get => {stored} != 0; set => {stored} = value ? 1u : 0u;"
        comment = document(field["comment"])
        return f"private uint {stored};\n{comment}public bool {name} {{ {accessors} }}"
    if name == types.spell(struct["name"]):
        name = "Value"  # C# lets no member take its type's name
    access = "internal" if field["name"] in INTERNAL_FIELDS.get(struct["name"], ()) else "public"
    return f"{document(field['comment'])}{access} {type} {name};"


def handle_members(name: str) -> list[str]:
    return [
        "public readonly bool IsNull => Generation == 0;",
        f"public readonly bool Equals({name} other) => "
        "Index == other.Index && Generation == other.Generation;",
        f"public override readonly bool Equals(object? obj) => obj is {name} id && Equals(id);",
        "public override readonly int GetHashCode() => HashCode.Combine(Index, Generation);",
        'public override readonly string ToString() => $"{Index}:{Generation}";',
        f"public static bool operator ==({name} left, {name} right) => left.Equals(right);",
        f"public static bool operator !=({name} left, {name} right) => !left.Equals(right);",
    ]


def write_struct(types: Types, struct: Struct) -> str:
    name = types.spell(struct["name"])
    heading = f"[StructLayout(LayoutKind.Sequential)]\npublic unsafe partial struct {name}"
    members = [write_field(types, struct, field) for field in struct["fields"]]
    if [field["name"] for field in struct["fields"]] == ["index", "generation"]:
        heading += f" : IEquatable<{name}>"
        members += handle_members(name)
    return document(struct["comment"]) + block(heading, members)


def write_def_class(types: Types, struct: Struct) -> str:
    raw, name = struct["name"], type_name(struct["name"])
    members = [
        f"internal {raw} Raw;",
        document("Starts with the defaults.")
        + f"public {name}() {{ fixed ({raw}* raw = &Raw) "
        + f"Native.{raw}_init(raw, (nuint)sizeof({raw})); }}",
    ]
    for field in struct["fields"]:
        is_plumbing = field["name"].startswith(("struct_size", "reserved"))
        if is_plumbing or types.is_address(field["type"]) or field["name"] in DEF_CLASSES[raw]:
            continue
        member = pascal_case(field["name"])
        accessors = f"get => Raw.{member}; set => Raw.{member} = value;"
        declaration = f"public {field_type(types, field)} {member} {{ {accessors} }}"
        members.append(document(field["comment"]) + declaration)
    heading = f"public sealed unsafe partial class {name}"
    return document(struct["comment"]) + block(heading, members)


def write_array(name: str, element: str, length: int) -> str:
    fields = ", ".join(f"_{i}" for i in range(length))
    check = f"(uint)index < {length} ? index : throw new IndexOutOfRangeException()"
    accessors = [
        f"readonly get {{ fixed ({element}* first = &_0) return first[Check(index)]; }}",
        f"set {{ fixed ({element}* first = &_0) first[Check(index)] = value; }}",
    ]
    members = [
        f"public const int Length = {length};",
        f"private {element} {fields};",
        block(f"public {element} this[int index]", accessors),
        f"private static int Check(int index) => {check};",
    ]
    return block(f"[StructLayout(LayoutKind.Sequential)]\npublic unsafe struct {name}", members)


def write_constant(constant: Constant) -> str:
    value = constant["value"]
    type = "double" if isinstance(value, float) else "int" if value < 2**31 else "uint"
    return f"{document(constant['comment'])}public const {type} {constant['name']} = {value};"


def signature(types: Types, function: Function) -> str:
    parameters = ", ".join(
        f"{types.spell(each['type'])} {parameter_name(each['name'])}"
        for each in function["parameters"]
    )
    return f"{types.spell(function['returns'])} {function['name']}({parameters});"


def write_callback(types: Types, callback: Function) -> str:
    return (
        f"{document(callback['comment'])}[UnmanagedFunctionPointer(CallingConvention.Cdecl)]\n"
        f"public unsafe delegate {signature(types, callback)}\n"
    )


def write_function(types: Types, function: Function) -> str:
    library = LIBRARIES.get(function["header"], "libamble")
    options = "CallingConvention = CallingConvention.Cdecl, ExactSpelling = true"
    return (
        f'{document(function["comment"])}[DllImport("{library}", {options})]\n'
        f"public static extern {signature(types, function)}\n"
    )


def is_raw(types: Types, struct: Struct) -> bool:
    return struct["name"] not in INTERNAL_FIELDS and any(
        field["name"] == "struct_size" or types.is_address(field["type"])
        for field in struct["fields"]
    )


def write_declarations(api: Api) -> str:
    types = Types(api)
    structs = api["structs"]
    types.raw_structs = {struct["name"] for struct in structs if is_raw(types, struct)}
    native = [write_constant(constant) for constant in api["constants"]]
    native += [write_function(types, function) for function in api["functions"]]
    raw = [write_struct(types, each) for each in structs if each["name"] in types.raw_structs]
    raw += [write_callback(types, callback) for callback in api["callbacks"]]
    raw.append(block("public static unsafe partial class Native", native))
    plain = [write_enumeration(types, enumeration) for enumeration in api["enumerations"]]
    plain += [write_struct(types, each) for each in structs if not is_raw(types, each)]
    plain += [write_def_class(types, each) for each in structs if each["name"] in DEF_CLASSES]
    plain += [write_array(name, *shape) for name, shape in types.arrays.items()]
    return "\n".join(
        [
            "// <auto-generated> From the C headers, by bindings/write_csharp.py. </auto-generated>",
            "#nullable enable",
            "#pragma warning disable CS0169, CS0649 // C reads and writes these fields",
            "using System;\nusing System.Runtime.InteropServices;\nusing Amble.Interop;\n",
            block("namespace Amble", plain),
            block("namespace Amble.Interop", raw),
        ]
    )


if __name__ == "__main__":
    sys.stdout.write(write_declarations(json.load(sys.stdin)))
