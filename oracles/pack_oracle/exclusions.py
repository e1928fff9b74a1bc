"""Classes of programs whose behaviour no source-to-source rewrite can preserve."""

from __future__ import annotations

import re
from dataclasses import dataclass

from .program import Program


@dataclass(frozen=True)
class Exclusion:
    reason: str
    # A regular expression that is searched for in the program's flags and text.
    pattern: str
    # The names of the packs that the exclusion applies to. None means all packs.
    pack_names: tuple[str, ...] | None = None


EXCLUSIONS = (
    Exclusion("depends on line numbers", r"__LINE__|__builtin_LINE|^\s*#\s*line\b"),
    Exclusion("inspects stack frames", r"__builtin_(return_address|frame_address|apply)", ("outline", "trace")),
    Exclusion("counts function calls", r"-finstrument-functions", ("outline", "trace")),
)


def find_exclusion(pack_name: str, program: Program) -> str | None:
    """Returns the reason why `program` cannot test the pack, if there is one."""
    text = "\n".join([*program.flags, program.full_text])
    for exclusion in EXCLUSIONS:
        is_applicable = exclusion.pack_names is None or pack_name in exclusion.pack_names
        if is_applicable and re.search(exclusion.pattern, text, re.I | re.M):
            return exclusion.reason
    return None
