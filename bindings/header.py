"""The text of a public header: what the compiler's syntax tree leaves out."""

import re
from pathlib import Path

COMMENT = r"/\*((?:(?!\*/).)*)\*/"


def _flatten(comment: str) -> str:
    return " ".join(re.sub(r"\n\s*\*", " ", comment).split())


class Header:
    def __init__(self, path: Path) -> None:
        self.path = path
        # Clang counts bytes, so each is kept as one character.
        self.text = path.read_bytes().decode("latin-1")

    def macros(self) -> list[tuple[str, str, int]]:
        """The name, text and offset of each macro that stands for a number."""
        found = re.finditer(r"^#define (AMBLE_\w+) +([-(\d].*?)\s*(?:/\*.*)?$", self.text, re.M)
        return [(match[1], match[2], match.start(1)) for match in found]

    def parameter_names(self, offset: int) -> list[str]:
        """Those of the function pointer whose name is at the offset."""
        declaration = self.text[offset : self.text.index(";", offset)]
        parameters = declaration[declaration.index("(") + 1 : declaration.rindex(")")]
        return re.findall(r"(\w+)(?:\[\d*\])?\s*(?:,|$)", parameters)

    def comment(self, offset: int) -> str:
        """For the name at the offset: the comments above and beside it, or else its paragraph's."""
        listed = re.match(r'\w+, \d+,[\s\\]*"([^"]*)"', self.text[offset:])
        if listed:  # a row of a table such as AMBLE_RESULTS, which carries its own message
            return listed[1]
        line_start = self.text.rfind("\n", 0, offset) + 1
        before = self.text[:line_start]
        paragraph = re.split(r"\n\s*\n|\{\s*\n", before)[-1]
        above = re.search(rf"^[ \t]*{COMMENT}\s*\Z", paragraph, re.M | re.S)
        beside = re.match(rf"[^\n]*?{COMMENT}", self.text[offset:], re.S)
        own = [match for match in (above, beside) if match]
        opening = re.match(rf"\s*{COMMENT}", paragraph, re.S)
        comments = own or ([opening] if opening else [])
        text = " ".join(_flatten(match[1]) for match in comments)
        return text.encode("latin-1").decode()
