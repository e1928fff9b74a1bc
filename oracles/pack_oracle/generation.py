"""Generates seeded programs that print checksums of all that they compute."""

from __future__ import annotations

import random
from collections.abc import Sequence
from pathlib import Path

from .grammar import Expander, Grammar, parse_grammar
from .program import Program

GRAMMAR_DIRECTORY = Path(__file__).parent / "grammars"


def generate_programs(generator_names: Sequence[str], program_count: int, seed: int) -> list[Program]:
    """Returns `program_count` programs for each grammar `NAME.SUFFIX.grammar` whose NAME is in `generator_names`."""
    programs = []
    for name in generator_names:
        for path in sorted(GRAMMAR_DIRECTORY.glob(f"{name}.*.grammar")):
            grammar = parse_grammar(path.read_text())
            programs += [generate_program(grammar, path.stem, f"{seed}-{index}") for index in range(program_count)]
    return programs


def generate_program(grammar: Grammar, source_name: str, seed: str) -> Program:
    """Besides `program`, a grammar may define `flags`, and `hidden_flags` for those that rwc must not get."""
    expander = Expander(grammar, random.Random(f"{source_name} {seed}"))

    def expand_flags(nonterminal: str) -> tuple[str, ...]:
        return tuple(expander.expand_nonterminal(nonterminal).split()) if nonterminal in grammar else ()

    return Program(
        name=f"generated-{seed}-{source_name}",
        files={source_name: expander.expand_nonterminal("program") + "\n"},
        sources=(source_name,),
        flags=expand_flags("flags"),
        configurations=(expand_flags("hidden_flags"),),
        removable_statement=expander.expand_nonterminal("removable") if "removable" in grammar else None,
    )
