"""Moves parts of a program into macros, included files and `#if` branches.

A variant need not be equivalent to its program: it is built and run itself, and is excluded if it does not pass.
"""

from __future__ import annotations

import itertools
import random
import re
from collections.abc import Sequence
from dataclasses import replace
from pathlib import PurePath

from .parts import Part, PartKind, locate_parts, pick_parts
from .program import Language, Program
from .rewriting import Rwc

CONFIGURATION_MACRO = "ALTERNATIVE"
DEFINITIONS_HEADER = "hidden_macros.h"
LINES_PER_PART = 10
MAX_PART_COUNT = 12
# String literals and Fortran's dotted operators are matched too, so that no word inside them is taken for a name.
TOKEN = re.compile(r"""'[^']*'|"[^"]*"|\.\w+\.|\w+""")


def hide_programs(rwc: Rwc, programs: Sequence[Program], seed: int) -> list[Program]:
    programs = [program for program in programs if program.main_text.isascii()]
    parts = locate_parts(rwc, programs) if programs else {}
    return [Hider(program, seed).hide_parts(parts[program.name]) for program in programs if parts[program.name]]


class Hider:
    """Builds one variant of one program."""

    def __init__(self, program: Program, seed: int) -> None:
        self.program = program
        self.is_c = program.language is Language.C
        self.generator = random.Random(f"{seed} {program.name}")
        self.unique_numbers = itertools.count(1)
        self.definitions: list[str] = []
        self.new_files: dict[str, str] = {}

    def hide_parts(self, parts: list[Part]) -> Program:
        text = self.program.main_text
        max_count = min(MAX_PART_COUNT, 2 + text.count("\n") // LINES_PER_PART)
        for part in reversed(pick_parts(parts, self.generator.randint(1, max_count), self.generator)):
            text = self.hide_part(text, part)
        return self.build_variant(self.format_definitions() + text)

    def build_variant(self, text: str) -> Program:
        old_path = PurePath(self.program.sources[0])
        # gfortran preprocesses a source whose suffix is in upper case.
        new_path = str(old_path if self.is_c else old_path.with_suffix(old_path.suffix.upper()))
        files = {path: content for path, content in self.program.files.items() if path != str(old_path)}
        files |= {str(old_path.with_name(name)): content for name, content in self.new_files.items()}
        variant = replace(
            self.program,
            name=f"hidden-{self.program.name}",
            files={new_path: text, **files},
            sources=(new_path, *self.program.sources[1:]),
        )
        if CONFIGURATION_MACRO not in variant.full_text:
            return variant
        alternatives = tuple((*flags, f"-D{CONFIGURATION_MACRO}") for flags in variant.configurations)
        return replace(variant, configurations=variant.configurations + alternatives)

    def format_definitions(self) -> str:
        definitions = "".join(self.definitions)
        if self.generator.random() < 0.5:
            return definitions
        self.new_files[DEFINITIONS_HEADER] = definitions
        return f'#include "{DEFINITIONS_HEADER}"\n'

    def hide_part(self, text: str, part: Part) -> str:
        line_start = text.rfind("\n", 0, part.start) + 1
        prefix = text[line_start : part.start]
        suffix = text[part.end :].partition("\n")[0]
        code = text[part.start : part.end]
        occupies_lines = not prefix.strip() and not suffix.strip()
        if self.generator.random() < 0.5 or not (occupies_lines or self.is_c):
            return text[: part.start] + self.hide_in_macro(code, part.kind) + text[part.end :]
        indentation = prefix if occupies_lines else ""
        hide_lines = self.generator.choice([self.hide_in_file, self.hide_in_branches])
        lines = hide_lines(code, part.kind, indentation)
        if occupies_lines:
            return text[:line_start] + lines + text[part.end :]
        return f"{text[: part.start]}\n{lines}\n{text[part.end :]}"

    def hide_in_file(self, code: str, _kind: PartKind, indentation: str) -> str:
        name = f"hidden_{next(self.unique_numbers)}.{self.generator.choice(['inc', 'def', 'h'])}"
        self.new_files[name] = f"{indentation}{code}\n"
        if self.is_c or self.generator.random() < 0.5:
            return f'#include "{name}"'
        return f"{indentation}include '{name}'"

    def hide_in_branches(self, code: str, kind: PartKind, indentation: str) -> str:
        other_code = self.get_empty_statement() if self.is_removable(code, kind) else self.hide_in_macro(code, kind)
        return self.format_branches(indentation + code, indentation + other_code)

    def format_branches(self, first_branch: str, second_branch: str) -> str:
        condition = self.generator.choice(["#ifdef {}", "#ifndef {}", "#if defined({})", "#if !{}"])
        branches = self.generator.sample([first_branch, second_branch], 2)
        return f"{condition.format(CONFIGURATION_MACRO)}\n{branches[0]}\n#else\n{branches[1]}\n#endif"

    def is_removable(self, code: str, kind: PartKind) -> bool:
        pattern = self.program.removable_statement
        is_statement = kind in (PartKind.STATEMENT, PartKind.JUMP)
        return is_statement and pattern is not None and re.match(pattern, code) is not None

    def get_empty_statement(self) -> str:
        return ";" if self.is_c else "continue"

    def hide_in_macro(self, code: str, kind: PartKind) -> str:
        """Returns the code that replaces `code`."""
        body = code.replace("\n", " ")
        terminator = ""
        if self.is_c and body.endswith(";") and self.generator.random() < 0.7:
            body, terminator = body[:-1], ";"
        methods = [self.use_object_macro, self.use_function_macro, self.use_function_macro]
        if self.is_c:
            methods += [self.use_pasting_macro, self.use_macro_argument, self.use_macro_alias, self.use_variadic_macro]
        if self.is_removable(code, kind) and self.generator.random() < 0.3:
            return self.use_conditional_macro(body, "" if terminator else self.get_empty_statement()) + terminator
        return self.generator.choice(methods)(body) + terminator

    def define_macro(self, parameter_list: str, body: str) -> str:
        name = f"HID{next(self.unique_numbers)}"
        self.definitions.append(f"#define {name}{parameter_list} {body}\n")
        return name

    def use_object_macro(self, body: str) -> str:
        return self.define_macro("", body)

    def use_conditional_macro(self, body: str, other_body: str) -> str:
        name = f"HID{next(self.unique_numbers)}"
        self.definitions.append(self.format_branches(f"#define {name} {body}", f"#define {name} {other_body}") + "\n")
        return name

    def parameterise_body(self, body: str, parameter_use: str) -> tuple[str, str]:
        """Replaces some uses of one word of `body` by `parameter_use`. Returns that word and the new body."""
        words = [token for token in TOKEN.findall(body) if token.isidentifier()]
        word = self.generator.choice(words or ["0"])

        def replace_token(match: re.Match[str]) -> str:
            return parameter_use if match[0] == word and self.generator.random() < 0.8 else match[0]

        return word, TOKEN.sub(replace_token, body)

    def use_function_macro(self, body: str) -> str:
        argument, body = self.parameterise_body(body, "P_")
        return f"{self.define_macro('(P_)', body)}({argument})"

    def use_pasting_macro(self, body: str) -> str:
        word, body = self.parameterise_body(body, "P_##Q_")
        return f"{self.define_macro('(P_, Q_)', body)}({word[:1]}, {word[1:]})"

    def use_macro_argument(self, body: str) -> str:
        argument, body = self.parameterise_body(body, "P_")
        return f"{self.define_macro('(F_)', f'F_({argument})')}({self.define_macro('(P_)', body)})"

    def use_macro_alias(self, body: str) -> str:
        argument, body = self.parameterise_body(body, "P_")
        return f"{self.define_macro('', self.define_macro('(P_)', body))}({argument})"

    def use_variadic_macro(self, body: str) -> str:
        return f"{self.define_macro('(...)', '__VA_ARGS__')}({body})"
