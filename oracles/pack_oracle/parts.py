"""Locates the expressions, statements, declarations and jumps of programs, and picks some at random."""

from __future__ import annotations

import enum
import itertools
import random
import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import PurePath
from typing import Any

from .program import Language, Program
from .rewriting import RULES_DIRECTORY, Rwc

# A part with a comment, a directive or a continuation line cannot become the body of a macro.
UNMOVABLE_TEXT = {Language.C: re.compile(r"#|//|/\*|\\\n"), Language.FORTRAN: re.compile(r"[#!&;\n]")}
LOOP_HEADING = {Language.C: re.compile(r"for\s*\([^()\n]*\)"), Language.FORTRAN: re.compile(r".*")}
DIRECTIVE_LINE = re.compile(r"\s*(#|[!cC*]\$)")
# The packs analyse loops and directives most, so the parts inside them are picked more often.
NESTED_WEIGHT = 5


class PartKind(enum.Enum):
    EXPRESSION = "expression"
    STATEMENT = "statement"
    DECLARATION = "declaration"
    JUMP = "jump"
    LOOP_HEADING = "loop"


@dataclass(frozen=True)
class Part:
    kind: PartKind
    # Offsets in the main source.
    start: int
    end: int
    weight: int


def locate_parts(rwc: Rwc, programs: Sequence[Program]) -> dict[str, list[Part]]:
    """Returns the parts of each main source, by program name. The sources must be ASCII, so that columns are bytes."""
    records_by_path = defaultdict(list)
    for record in rwc.collect_findings(str(RULES_DIRECTORY / "parts.rw"), programs):
        if record["level"] == "note":
            records_by_path[PurePath(record["file"])].append(record)
    return {each.name: parse_parts(each, records_by_path[PurePath(each.name, each.sources[0])]) for each in programs}


def parse_parts(program: Program, records: list[dict[str, Any]]) -> list[Part]:
    text = program.main_text
    lines = text.split("\n")
    line_offsets = [0, *itertools.accumulate(len(line) + 1 for line in lines)]
    parts = []
    for record in records:
        kind_name, nesting = record["message"].split()
        kind = PartKind(kind_name)
        start = line_offsets[record["line"] - 1] + record["column"] - 1
        end = line_offsets[record["end_line"] - 1] + record["end_column"] - 1
        if kind is PartKind.LOOP_HEADING:
            heading = LOOP_HEADING[program.language].match(text, start)
            end = heading.end() if heading else start
        is_in_directive = DIRECTIVE_LINE.match(lines[record["line"] - 1]) is not None
        if start < end and not is_in_directive and not UNMOVABLE_TEXT[program.language].search(text, start, end):
            parts.append(Part(kind, start, end, NESTED_WEIGHT if nesting == "nested" else 1))
    return parts


def pick_parts(parts: list[Part], max_count: int, generator: random.Random) -> list[Part]:
    """Returns disjoint parts in source order. The kind is drawn first, so that expressions do not dominate."""
    picked = []
    while parts and len(picked) < max_count:
        kind = generator.choice([kind for kind in PartKind if any(part.kind is kind for part in parts)])
        candidates = [part for part in parts if part.kind is kind]
        [choice] = generator.choices(candidates, [part.weight for part in candidates])
        picked.append(choice)
        parts = [part for part in parts if part.end <= choice.start or choice.end <= part.start]
    return sorted(picked, key=lambda part: part.start)
