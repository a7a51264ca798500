"""How the C API's names and types are spelled in C#."""

import os.path
import re

from description import Api, Enumeration

SCALARS = {
    "void": "void",
    "char": "byte",
    "float": "float",
    "double": "double",
    "size_t": "nuint",
    "int8_t": "sbyte",
    "uint8_t": "byte",
    "int16_t": "short",
    "uint16_t": "ushort",
    "int32_t": "int",
    "uint32_t": "uint",
    "int64_t": "long",
    "uint64_t": "ulong",
    "double[9]": "Matrix3",
}

RENAMED = {"amble_event": "WorldEvent"}


def pascal_case(name: str) -> str:
    return "".join(word.capitalize() for word in name.split("_"))


def parameter_name(name: str) -> str:
    """Verbatim, since a name in C may be a keyword in C#."""
    return f"@{name}"


def type_name(c_name: str) -> str:
    return RENAMED.get(c_name) or pascal_case(c_name.removeprefix("amble_"))


def member_names(enumeration: Enumeration) -> list[str]:
    """Without the words that all begin with."""
    names = [value["name"].replace("AMBLE_ERROR_", "AMBLE_") for value in enumeration["values"]]
    shared = os.path.commonprefix(names).rfind("_") + 1
    return [pascal_case(name[shared:]) for name in names]


class Types:
    def __init__(self, api: Api) -> None:
        self.aliases = {alias["name"]: alias["type"] for alias in api["aliases"]}
        self.opaque = set(api["opaque"])
        self.callbacks = {callback["name"] for callback in api["callbacks"]}
        self.enumerations = {enumeration["name"] for enumeration in api["enumerations"]}
        self.structs = {struct["name"] for struct in api["structs"]}
        self.raw_structs: set[str] = set()
        # Those that a field has called for, by name: the element's type and the length.
        self.arrays: dict[str, tuple[str, int]] = {}

    def is_address(self, c_type: str) -> bool:
        return "*" in c_type or c_type in self.callbacks

    def spell(self, c_type: str) -> str:
        c_type = re.sub(r"\b(const|struct)\b| ", "", c_type)
        if c_type in SCALARS:
            return SCALARS[c_type]
        if array := re.fullmatch(r"(.+)\[(\d+)\]", c_type):
            return self.spell_array(self.spell(array[1]), int(array[2]))
        if c_type.endswith("*"):
            target = c_type[:-1]
            return "IntPtr" if target in self.opaque else f"{self.spell(target)}*"
        if c_type in self.callbacks:
            return "IntPtr"
        if c_type in self.aliases:
            return self.spell(self.aliases[c_type])
        if c_type in self.raw_structs:
            return c_type
        if c_type in self.structs or c_type in self.enumerations:
            return type_name(c_type)
        raise ValueError(f"no C# type for the C type {c_type}")

    def spell_array(self, element: str, length: int) -> str:
        element = "IntPtr" if element.endswith("*") else element
        name = f"{element[0].upper()}{element[1:]}Array{length}"
        self.arrays[name] = (element, length)
        return name
