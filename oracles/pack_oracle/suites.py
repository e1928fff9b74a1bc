"""Loads the programs of a source tree, with the DejaGnu directives that GCC's test suites use."""

from __future__ import annotations

import os
import re
from collections.abc import Iterator
from pathlib import Path

from .program import Language, Program, detect_language, read_source

INCLUDE_LINE = re.compile(r"""^[ \t]*#?[ \t]*include[ \t]*["']([^"'\n]+)["']""", re.I | re.M)
OPTIONS_DIRECTIVE = re.compile(r'\{\s*dg-(?:additional-)?options\s+(?:\{\s*)?("[^"]*"|[^\s}]+)(.*)')
SOURCES_DIRECTIVE = re.compile(r'\{\s*dg-additional-sources\s+("[^"]*"|[^\s}]+)')
ENVIRONMENT_DIRECTIVE = re.compile(r'\{\s*dg-set-target-env-var\s+(\w+)\s+"?([^"}]*?)"?\s*\}')
NOT_A_RUN_TEST = re.compile(r"dg-do\s+(compile|link|assemble|preprocess)|dg-shouldfail")
HOST_SELECTOR = re.compile(r"target[\s{]+(c\b|lp64|.*(x86_64|\*-\*-linux))")

# These flags select optimisations, diagnostics or dumps. A Fortran standard is dropped too, because the packs
# document that they write Fortran 2003 and 2008.
IGNORED_FLAG = re.compile(r"-(O|W(?!l,)|w$|g|pedantic|fdump|fopt-info|flto|foffload|std=f|save-temps|-param)")

# The flags that GCC's test drivers add, by the prefix of an enclosing directory's name. The first match applies.
DIRECTORY_FLAGS = {
    "libgomp.oacc": ("-fopenacc", "-DACC_DEVICE_TYPE_host=1", "-DACC_MEM_SHARED=1"),
    "libgomp.": ("-fopenmp",),
    "coarray": ("-fcoarray=single",),
}


def load_programs(root: Path) -> Iterator[Program]:
    """Yields a program for each C or Fortran file below `root` that may be a run test."""
    for path in sorted(root.resolve().rglob("*")):
        if detect_language(path.name) is not None and path.is_file() and is_run_test(path):
            yield load_program(path, root.resolve())


def is_run_test(path: Path) -> bool:
    text = read_source(path)
    if NOT_A_RUN_TEST.search(text):
        return False
    if any(part.endswith(".dg") for part in path.parts):
        return re.search(r"dg-do\s+run", text) is not None
    if detect_language(path.name) is Language.C:
        return re.search(r"\bmain\s*\(", text) is not None
    return True


def load_program(path: Path, root: Path) -> Program:
    text = read_source(path)
    additional_names = [name for names in SOURCES_DIRECTIVE.findall(text) for name in names.strip('"').split()]
    sources = [path] + [path.parent / name for name in additional_names if (path.parent / name).is_file()]
    files = read_with_includes(sources)
    common_directory = os.path.commonpath([file.parent for file in files])
    return Program(
        name="-".join(path.relative_to(root.parent).parts),
        files={os.path.relpath(file, common_directory): content for file, content in files.items()},
        sources=tuple(os.path.relpath(source, common_directory) for source in sources),
        flags=get_directory_flags(path) + parse_options(text),
        environment=dict(ENVIRONMENT_DIRECTIVE.findall(text)),
    )


def read_with_includes(sources: list[Path]) -> dict[Path, str]:
    files: dict[Path, str] = {}
    pending = list(sources)
    while pending:
        path = Path(os.path.normpath(pending.pop()))
        if path not in files and path.is_file():
            files[path] = read_source(path)
            pending += [path.parent / name for name in INCLUDE_LINE.findall(files[path]) if not os.path.isabs(name)]
    return files


def get_directory_flags(path: Path) -> tuple[str, ...]:
    for prefix, flags in DIRECTORY_FLAGS.items():
        if any(directory.name.startswith(prefix) for directory in path.parents):
            return flags
    return ()


def parse_options(text: str) -> tuple[str, ...]:
    flags: list[str] = []
    for options, selector in OPTIONS_DIRECTIVE.findall(text):
        if "target" not in selector or HOST_SELECTOR.search(selector):
            flags += re.sub(r"--param\s+", "--param=", options.strip('"')).split()
    return tuple(flag for flag in flags if not IGNORED_FLAG.match(flag))
