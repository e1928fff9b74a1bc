"""Expands the grammars in grammars/ to random source text.

A line `name:` starts a nonterminal. A line `| text` starts one of its alternatives, and `3| text` one with weight 3.
Lines that are indented by two spaces continue the alternative. Other lines that start with `#` are comments.

In an alternative, `@name` expands a nonterminal. `@name{x}` also sets the argument, which nested expansions inherit.
`@@` is the argument, and `@#` a number that is unique to this expansion of the alternative.
"""

from __future__ import annotations

import itertools
import random
import re
from dataclasses import dataclass

NONTERMINAL_LINE = re.compile(r"(\w+):")
ALTERNATIVE_LINE = re.compile(r"(\d*)\| ?(.*)")
REFERENCE = re.compile(r"@([a-z_]+)(?:\{(\w+)\})?")


@dataclass
class Alternative:
    weight: int
    lines: list[str]


Grammar = dict[str, list[Alternative]]


def parse_grammar(text: str) -> Grammar:
    grammar: Grammar = {}
    alternatives: list[Alternative] = []
    for line_number, line in enumerate(text.splitlines(), 1):
        if match := NONTERMINAL_LINE.fullmatch(line):
            alternatives = grammar.setdefault(match[1], [])
        elif match := ALTERNATIVE_LINE.fullmatch(line):
            alternatives.append(Alternative(int(match[1] or 1), [match[2]]))
        elif line.startswith("  ") and alternatives:
            alternatives[-1].lines.append(line[2:])
        elif line and not line.startswith("#"):
            raise ValueError(f"line {line_number}: expected `name:`, `| text` or an indented line, found `{line}`")
    return grammar


class Expander:
    def __init__(self, grammar: Grammar, generator: random.Random) -> None:
        self.grammar = grammar
        self.generator = generator
        self.unique_numbers = itertools.count(100)

    def expand_nonterminal(self, name: str, argument: str = "") -> str:
        alternatives = self.grammar[name]
        [alternative] = self.generator.choices(alternatives, [each.weight for each in alternatives])
        text = "\n".join(alternative.lines).replace("@@", argument).replace("@#", str(next(self.unique_numbers)))
        return "\n".join(self.expand_line(line, argument) for line in text.split("\n"))

    def expand_line(self, line: str, argument: str) -> str:
        indentation = line[: len(line) - len(line.lstrip())]
        expanded = REFERENCE.sub(lambda match: self.expand_nonterminal(match[1], match[2] or argument), line)
        return expanded.replace("\n", "\n" + indentation)
