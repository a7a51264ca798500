"""The shape of the API's description, which describe.py writes as JSON.

Types are spelled as in C. A comment is the header's, on one line, or "" if it has none.
"""

from typing import TypedDict


class Variable(TypedDict):
    name: str
    type: str


class Field(Variable):
    comment: str
    offset: int  # bytes, on the description's target


class Struct(TypedDict):
    name: str
    comment: str
    size: int
    fields: list[Field]


class Constant(TypedDict):
    name: str
    comment: str
    value: float  # an int unless the header writes it with a point or an exponent


class Enumeration(TypedDict):
    """A typedef of an integer, and the enumerators that follow it."""

    name: str
    comment: str
    type: str
    values: list[Constant]


class Function(TypedDict):
    name: str
    comment: str
    header: str
    returns: str
    parameters: list[Variable]


class Api(TypedDict):
    target: str
    opaque: list[str]  # structs that are only pointed to
    aliases: list[Variable]  # other typedefs of plain types
    constants: list[Constant]  # macros, and the enumerators that have no type
    enumerations: list[Enumeration]
    structs: list[Struct]
    callbacks: list[Function]  # a field that spells out its own is named STRUCT_FIELD_fn
    functions: list[Function]
