"""Finds and changes the names that C text declares outside its functions."""

from __future__ import annotations

import re
from dataclasses import dataclass, field

TOKEN = re.compile(
    r"""(?P<skipped>/\*.*?\*/ | //[^\n]* | \\\n | ^[ \t]*\#[ \t]*(?:include|pragma|error)[^\n]*)
      | "(?:\\.|[^"\\])*" | '(?:\\.|[^'\\])*' | \.?\d[\w.]* | \w+ | -> | \n | \S""",
    re.DOTALL | re.MULTILINE | re.VERBOSE,
)
TAG_KEYWORDS = {"struct", "union", "enum"}
NOT_NAMES = TAG_KEYWORDS | set(
    "alignas bool char const double extern float inline int long restrict short signed sizeof "
    "static static_assert typedef unsigned void volatile".split()
)


@dataclass
class Token:
    text: str
    start: int
    is_local: bool = False  # a member or a parameter, whose name means nothing outside

    @property
    def is_name(self) -> bool:
        return self.text[:1].isalpha() and self.text not in NOT_NAMES


@dataclass
class Scope:
    kind: str  # "file", "struct", "union", "enum", or "block" for code and initialisers
    brackets: list[str] = field(default_factory=list)
    in_initialiser: bool = False


class CText:
    """Text whose macros are not expanded, so a name that only a macro declares is missed."""

    def __init__(self, text: str) -> None:
        self.text = text
        self.declared: set[str] = set()
        self.macros: set[str] = set()
        self.defined_tags: set[str] = set()
        self.forward_tags = set(re.findall(r"^(?:typedef )?struct (\w+)(?: \1)?;", text, re.M))
        self.tokens: list[Token] = []
        self._scan(self._split_off_directives())
        self.declared -= self.forward_tags - self.defined_tags
        self.used = {token.text for token in self.tokens if token.is_name and not token.is_local}

    def renamed(self, new_names: dict[str, str]) -> str:
        pieces, end = [], 0
        for token in self.tokens:
            if token.text in new_names and not token.is_local:
                pieces += [self.text[end : token.start], new_names[token.text]]
                end = token.start + len(token.text)
        return "".join(pieces) + self.text[end:]

    def _split_off_directives(self) -> list[Token]:
        """Fills in `tokens` and `macros`, and returns the tokens that are code."""
        code: list[Token] = []
        line: list[Token] = []
        for match in TOKEN.finditer(self.text + "\n"):
            if match["skipped"]:
                continue
            if match[0] != "\n":
                before = [token.text for token in self.tokens[-4:]]
                is_member = before[-1:] in (["."], ["->"]) or before[:2] + before[3:] == [
                    "offsetof", "(", ","]
                line.append(Token(match[0], match.start(), is_member))
                self.tokens.append(line[-1])
                continue
            if line and line[0].text != "#":
                code += line
            elif len(line) > 2 and line[1].text == "define":
                self.macros.add(line[2].text)
            line = []
        self.declared |= self.macros
        return code

    def _scan(self, code: list[Token]) -> None:
        scopes = [Scope("file")]
        parameters: set[str] = set()
        texts = [";", ";"] + [token.text for token in code] + [";"]
        for at, token in enumerate(code):
            earlier, before, text, after = texts[at : at + 4]
            scope = scopes[-1]
            at_file_scope = all(outer.kind != "block" for outer in scopes)
            if text == "{":
                scopes.append(Scope(next(iter({before, earlier} & TAG_KEYWORDS), "block")))
            elif text == "}":
                scopes.pop()
            elif text in ("(", "["):
                scope.brackets.append(text)
            elif text in (")", "]"):
                scope.brackets.pop()
            elif text in ("=", ",", ";") and not scope.brackets:
                scope.in_initialiser = text == "="
            elif not token.is_name:
                pass
            elif before in TAG_KEYWORDS:
                if after == "{" and at_file_scope:
                    self.defined_tags.add(text)
                    self.declared.add(text)
            elif text in parameters:
                token.is_local = True
            elif scope.kind == "enum":
                if before in ("{", ",") and after != "(" and not scope.brackets and at_file_scope:
                    self.declared.add(text)
            elif scope.kind != "block" and not scope.in_initialiser:
                follows_type = before in ("*", "}") or before.isidentifier()
                if scope.brackets == ["("] and (earlier, before, after) == ("(", "*", ")") or (
                    not scope.brackets and (follows_type or before in (",", ")")) and after in "([=;,:"
                ):
                    token.is_local = scope.kind != "file"
                    self.declared |= set() if token.is_local else {text}
                elif scope.kind == "file" and scope.brackets == ["("]:
                    # A check may turn a parameter's name into the text of an error.
                    if follows_type and before != "const" and after in ",)[":
                        token.is_local = True
                        parameters.add(text)
            if text in (";", "}") and len(scopes) == 1:
                parameters.clear()
