"""A self-checking program: its files, and how to build and run it."""

from __future__ import annotations

import enum
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path, PurePath

# Latin-1 maps each byte to one character, so sources in any encoding survive a round trip.
ENCODING = "latin-1"
FORTRAN_SUFFIXES = {".f", ".for", ".f90", ".f95", ".f03", ".f08"}


class Language(enum.Enum):
    C = "c"
    FORTRAN = "fortran"


def detect_language(path: str) -> Language | None:
    suffix = PurePath(path).suffix
    if suffix == ".c":
        return Language.C
    return Language.FORTRAN if suffix.lower() in FORTRAN_SUFFIXES else None


@dataclass(frozen=True)
class Program:
    """A program that passes if it exits with status 0."""

    name: str
    # The text of each source and included file, by relative path.
    files: Mapping[str, str]
    # The paths that are passed to the compiler. The first is the main source.
    sources: tuple[str, ...]
    # Compiler flags that rwc also gets, through a compilation database.
    flags: tuple[str, ...] = ()
    # Compiler flags that rwc does not get. The program is built once for each tuple.
    configurations: tuple[tuple[str, ...], ...] = ((),)
    environment: Mapping[str, str] = field(default_factory=dict)
    # A regular expression for the statements that can be removed without causing undefined behaviour.
    removable_statement: str | None = None

    @property
    def language(self) -> Language | None:
        return detect_language(self.sources[0])

    @property
    def compiler(self) -> str:
        has_fortran = any(detect_language(source) is Language.FORTRAN for source in self.sources)
        return "gfortran" if has_fortran else "gcc"

    @property
    def main_text(self) -> str:
        return self.files[self.sources[0]]

    @property
    def full_text(self) -> str:
        return "\n".join(self.files.values())

    def write_files(self, directory: Path) -> None:
        for relative_path, text in self.files.items():
            path = directory / relative_path
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(text.encode(ENCODING))


def read_source(path: Path) -> str:
    return path.read_bytes().decode(ENCODING)


def read_files(directory: Path) -> dict[str, str]:
    paths = sorted(path for path in directory.rglob("*") if path.is_file())
    return {str(path.relative_to(directory)): read_source(path) for path in paths}
