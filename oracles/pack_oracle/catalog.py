"""The packs under test: which programs each gets, how its result is built, and how its rewrites are counted."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, replace
from pathlib import Path

from .program import Language, Program, read_source

TRACE_RUNTIME = read_source(Path(__file__).parent / "runtime" / "trace.c")

LOOP = r"\b(for|while)\s*\(|^[ \t\d]*(\w+\s*:\s*)?do\b(?!\s*\{)"
REQUEST = r"(pragma |\$)rw (?!end)"
OPENMP_DIRECTIVE = r"(#\s*pragma\s+|^\s*[!c*]\$)omp\s+(?!end)"
OPENACC_DIRECTIVE = r"(#\s*pragma\s+|^\s*[!c*]\$)acc\s+(?!end)"


def count_matches(pattern: str, program: Program) -> int:
    return sum(1 for _ in re.finditer(pattern, program.full_text, re.I | re.M))


def count_added(pattern: str) -> Callable[[Program, Program], int]:
    return lambda before, after: max(0, count_matches(pattern, after) - count_matches(pattern, before))


def count_removed(pattern: str) -> Callable[[Program, Program], int]:
    return lambda before, after: max(0, count_matches(pattern, before) - count_matches(pattern, after))


def count_changed_lines(before: Program, after: Program) -> int:
    return (Counter(before.full_text.splitlines()) - Counter(after.full_text.splitlines())).total()


def count_tangents(_before: Program, after: Program) -> int:
    return len(set(re.findall(r"\w+_tangent\b", after.full_text.lower()))) or 1


def keep_build(program: Program) -> Program:
    return program


def replace_flag(program: Program, old_flag: str, new_flag: str) -> Program:
    return replace(program, flags=(*(flag for flag in program.flags if flag not in (old_flag, new_flag)), new_flag))


def enable_openmp(program: Program) -> Program:
    return program if "-fopenmp" in program.flags else replace(program, flags=(*program.flags, "-fopenmp"))


def link_libgomp(program: Program) -> Program:
    """A main source that the pack has declined still needs -fopenmp."""
    is_lowered = re.search(r"define\s+_OPENMP", program.main_text) is not None
    return replace_flag(program, "-fopenmp", "-lgomp") if is_lowered else program


def switch_to_openmp(program: Program) -> Program:
    has_openacc = count_matches(OPENACC_DIRECTIVE + r'|_Pragma\s*\(\s*("acc|#)', program) > 0
    return enable_openmp(program) if has_openacc else replace_flag(program, "-fopenacc", "-fopenmp")


def enable_tangent_check(program: Program) -> Program:
    return replace(program, flags=(*program.flags, "-DHAS_TANGENT"))


def define_kernel_macros(program: Program) -> Program:
    """The pack is for kernel code, whose headers always define ARRAY_SIZE."""
    return replace(program, flags=(*program.flags, "-DARRAY_SIZE(array)=(sizeof(array) / sizeof((array)[0]))"))


def link_trace_runtime(program: Program) -> Program:
    has_nonlocal_jumps = count_matches(r"longjmp|__label__|setcontext|__builtin_return\b", program) > 0
    runtime = "#define HAS_NONLOCAL_JUMPS\n" * has_nonlocal_jumps + TRACE_RUNTIME
    files = {**program.files, "trace_runtime.c": runtime}
    return replace(program, files=files, sources=(*program.sources, "trace_runtime.c"))


@dataclass(frozen=True)
class Pack:
    name: str
    # The rules argument of rwc.
    rules: str
    # The names of the generators whose programs the pack gets.
    generators: tuple[str, ...]
    # Rewrites are counted in the text, so that the count does not depend on how a version of the pack reports them.
    count_rewrites: Callable[[Program, Program], int] = count_changed_lines
    # Matches each construct that the pack could rewrite. Without it, rwc's summary gives the share declined.
    candidate_pattern: str | None = None
    # The files in rules/ that insert requests. Each yields one input for each program.
    markers: tuple[str, ...] = ()
    language: Language | None = None
    required_flag: str | None = None
    # Adapts the build of both the original and the result.
    configure_build: Callable[[Program], Program] = keep_build
    # Adapts the build of the result only.
    configure_result_build: Callable[[Program], Program] = keep_build

    def accepts_program(self, program: Program) -> bool:
        return self.language in (None, program.language) and self.required_flag in (None, *program.flags)


def define_request_pack(name: str, rules: str, *markers: str) -> Pack:
    return Pack(name, rules, ("loops",), count_removed(REQUEST), REQUEST, markers)


PACKS = (
    Pack(
        "parallelize",
        "std:openmp/parallelize",
        ("loops",),
        count_added(OPENMP_DIRECTIVE),
        LOOP,
        configure_build=enable_openmp,
    ),
    Pack(
        "default-none",
        "std:openmp/default-none",
        ("openmp",),
        count_added(r"default\s*\(none\)"),
        OPENMP_DIRECTIVE + r".*\b(parallel|teams|task|taskloop)\b",
        required_flag="-fopenmp",
    ),
    define_request_pack("unroll", "std:loops", "unroll"),
    define_request_pack("tile", "std:loops", "tile-loops", "tile-nests"),
    define_request_pack("interchange", "std:loops", "interchange"),
    define_request_pack("fuse", "std:loops", "fuse"),
    define_request_pack("outline", "std:outline", "outline-statements", "outline-constructs"),
    Pack(
        "lower",
        "std:openmp/lower",
        ("openmp",),
        count_removed(OPENMP_DIRECTIVE),
        OPENMP_DIRECTIVE,
        language=Language.C,
        required_flag="-fopenmp",
        configure_result_build=link_libgomp,
    ),
    Pack(
        "to-openmp",
        "std:openacc/to-openmp",
        ("openacc",),
        count_removed(OPENACC_DIRECTIVE),
        OPENACC_DIRECTIVE,
        required_flag="-fopenacc",
        configure_result_build=switch_to_openmp,
    ),
    Pack(
        "ad",
        "std:ad/forward",
        ("derivatives",),
        count_tangents,
        REQUEST,
        ("differentiate",),
        configure_result_build=enable_tangent_check,
    ),
    Pack(
        "implicit-none",
        "std:fortran/implicit-none",
        ("legacy-fortran",),
        count_added(r"implicit\s+none"),
        language=Language.FORTRAN,
    ),
    Pack("modernize", "std:fortran/modernize", ("legacy-fortran",), language=Language.FORTRAN),
    Pack(
        "trace",
        "std:instrument/trace",
        ("loops", "legacy-fortran"),
        count_added(r'rwc_trace_enter\s*\(\s*["&]'),
        configure_result_build=link_trace_runtime,
    ),
    Pack("algebra", "std:algebra", ("arithmetic",)),
    Pack("c", "std:c", ("libc",), language=Language.C),
    Pack("linux", "std:linux/*", ("kernel",), language=Language.C, configure_result_build=define_kernel_macros),
    Pack("cilk", "std:cilk/redundant-sync", ("cilk",), count_removed(r"\bcilk_sync\b"), r"\bcilk_sync\b"),
)
