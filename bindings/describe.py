"""Prints the description of the C API as JSON. Every binding's declarations are made from it.

    describe.py TARGET [HEADER]...

It covers include/amble and the headers that are named. TARGET is a triple of clang's, such as
wasm32, and decides only sizes and offsets. AMBLE_CLANG names another clang.
"""

from __future__ import annotations

import json
import os
import re
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from description import Api, Constant, Field, Function, Struct, Variable
from header import Header

Node = dict[str, Any]

INCLUDE = Path(__file__).resolve().parent.parent / "include"


def descendants(node: Node, kind: str) -> Iterator[Node]:
    if node.get("kind") == kind:
        yield node
    else:
        for child in node.get("inner", []):
            yield from descendants(child, kind)


def type_of(node: Node) -> str:
    return str(node["type"]["qualType"])


def value_of(enumerator: Node) -> int:
    for constant in descendants(enumerator, "ConstantExpr"):
        return int(constant["value"])
    sys.exit(f"{enumerator['name']} needs a number")


class Reader:
    def __init__(self, target: str, paths: list[Path]) -> None:
        self.headers = [Header(path) for path in paths]
        self.api = Api(
            target=target,
            opaque=[],
            aliases=[],
            constants=[],
            enumerations=[],
            structs=[],
            callbacks=[],
            functions=[],
        )

    def parse(self, more_source: str = "") -> list[Node]:
        paths = [header.path for header in self.headers]
        command = [os.environ.get("AMBLE_CLANG", "clang"), f"--target={self.api['target']}"]
        command += [f"-I{folder}" for folder in sorted({path.parent.parent for path in paths})]
        command += ["-ffreestanding", "-fsyntax-only", "-Xclang", "-ast-dump=json", "-xc", "-"]
        source = "".join(f'#include "{path}"\n' for path in paths) + more_source
        tree = subprocess.run(command, input=source.encode(), stdout=subprocess.PIPE, check=True)
        return list(json.loads(tree.stdout)["inner"])

    def locate(self, node: Node) -> tuple[Header, int]:
        """The tree names a file only where it changes, so this seeks the name at its offset."""
        offset = node["loc"].get("spellingLoc", node["loc"])["offset"]
        for header in self.headers:
            if header.text.startswith(node["name"], offset):
                return header, offset
        sys.exit(f"{node['name']} is declared in a header that was not named")

    def comment(self, node: Node) -> str:
        header, offset = self.locate(node)
        return header.comment(offset)

    def function(self, node: Node, name: str, parameters: list[Variable]) -> Function:
        return Function(
            name=name,
            comment=self.comment(node),
            header=self.locate(node)[0].path.name,
            returns=type_of(node).split("(")[0].strip(),
            parameters=parameters,
        )

    def add_function(self, node: Node) -> None:
        parameters = descendants(node, "ParmVarDecl")
        listed = [Variable(name=each["name"], type=type_of(each)) for each in parameters]
        self.api["functions"].append(self.function(node, node["name"], listed))

    def add_callback(self, node: Node, name: str) -> None:
        header, offset = self.locate(node)
        types = type_of(node).split("(*)(")[1].removesuffix(")").split(", ")
        pairs = zip(header.parameter_names(offset), types)
        listed = [Variable(name=each, type=type) for each, type in pairs if type != "void"]
        self.api["callbacks"].append(self.function(node, name, listed))

    def add_struct(self, node: Node) -> None:
        fields = []
        for field in descendants(node, "FieldDecl"):
            name, type = field["name"], type_of(field)
            if "(*)" in type:
                type = f"{node['name']}_{name}_fn"
                self.add_callback(field, type)
            fields.append(Field(name=name, type=type, comment=self.comment(field), offset=0))
        struct = Struct(name=node["name"], comment=self.comment(node), size=0, fields=fields)
        self.api["structs"].append(struct)

    def enumerators(self, node: Node) -> list[Constant]:
        return [
            Constant(name=each["name"], comment=self.comment(each), value=value_of(each))
            for each in descendants(node, "EnumConstantDecl")
        ]

    def add_typedef(self, node: Node, enum: Node | None) -> None:
        name, type = node["name"], type_of(node)
        if "(*)" in type:
            self.add_callback(node, name)
        elif enum:
            comment, values = self.comment(node), self.enumerators(enum)
            self.api["enumerations"].append(
                {"name": name, "comment": comment, "type": type, "values": values}
            )
        elif not type.startswith("struct "):
            self.api["aliases"].append(Variable(name=name, type=type))

    def add_declarations(self) -> None:
        nodes = self.parse()
        typed: Node | None = None
        followers: list[Node] = [*nodes[1:], {}]
        for node, following in zip(nodes, followers):
            kind = node["kind"]
            if kind == "EnumDecl" and node is not typed:
                self.api["constants"] += self.enumerators(node)
            elif not node.get("name", "").startswith("amble_"):
                continue
            elif kind == "FunctionDecl":
                self.add_function(node)
            elif kind == "RecordDecl" and node.get("completeDefinition"):
                self.add_struct(node)
            elif kind == "RecordDecl":
                self.api["opaque"].append(node["name"])
            elif kind == "TypedefDecl":
                is_integer = re.fullmatch(r"u?int32_t", type_of(node))
                typed = following if is_integer and following.get("kind") == "EnumDecl" else None
                self.add_typedef(node, typed)
        complete = {struct["name"] for struct in self.api["structs"]}
        self.api["opaque"] = sorted(set(self.api["opaque"]) - complete)

    def evaluate(self, expressions: list[str]) -> dict[str, int]:
        """Has the compiler work out each integer, as the value of one more enum."""
        enums = "".join(f"enum {{ probe_{i} = {each} }};\n" for i, each in enumerate(expressions))
        answers = self.parse(enums)[-len(expressions) :]
        return {question: value_of(answer) for question, answer in zip(expressions, answers)}

    def add_macros(self) -> None:
        macros = [(header, *macro) for header in self.headers for macro in header.macros()]
        real = re.compile(r"-?\d+(\.\d*(e[-+]?\d+)?|e[-+]?\d+)")
        integers = self.evaluate([name for _, name, text, _ in macros if not real.fullmatch(text)])
        for header, name, text, offset in macros:
            value = integers[name] if name in integers else float(text)
            comment = header.comment(offset)
            self.api["constants"].append(Constant(name=name, comment=comment, value=value))

    def measure_structs(self) -> None:
        structs = self.api["structs"]
        sizes = {f"sizeof({struct['name']})": struct for struct in structs}
        offsets = {
            f"offsetof({struct['name']}, {field['name']})": field
            for struct in structs
            for field in struct["fields"]
        }
        answers = self.evaluate([*sizes, *offsets])
        for question, struct in sizes.items():
            struct["size"] = answers[question]
        for question, field in offsets.items():
            field["offset"] = answers[question]


def describe(target: str, more_headers: list[Path]) -> Api:
    reader = Reader(target, [*sorted(INCLUDE.glob("amble/*.h")), *more_headers])
    reader.add_declarations()
    reader.add_macros()
    reader.measure_structs()
    return reader.api


if __name__ == "__main__":
    if len(sys.argv) < 2:
        sys.exit(__doc__)
    headers = [Path(argument).resolve() for argument in sys.argv[2:]]
    print(json.dumps(describe(sys.argv[1], headers), indent=1))
