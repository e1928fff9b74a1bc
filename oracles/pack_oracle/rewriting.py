"""Runs rwc on a batch of programs, each in a directory of its own."""

from __future__ import annotations

import json
import re
import tempfile
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from .process import run_process
from .program import Program, read_files

RULES_DIRECTORY = Path(__file__).resolve().parent / "rules"
RWC_TIMEOUT_SECONDS = 1800
SUMMARY_COUNT = re.compile(r"(\d+) (rewrite|refusal|undecided)")
INTERNAL_ERROR = re.compile(r"panicked at|internal error")


class RwcError(Exception):
    """rwc crashed, timed out or rejected its arguments."""


@dataclass
class BatchResult:
    # The result for each program, by name. A program on which rwc crashed is in `crashes` instead.
    programs: dict[str, Program] = field(default_factory=dict)
    crashes: dict[str, str] = field(default_factory=dict)
    # The numbers of rewrites, refusals and undecided matches in rwc's summary line.
    summary_counts: Counter[str] = field(default_factory=Counter)

    def merge(self, other: BatchResult) -> None:
        self.programs.update(other.programs)
        self.crashes.update(other.crashes)
        self.summary_counts.update(other.summary_counts)


@dataclass(frozen=True)
class Rwc:
    binary: str

    def apply_rules(self, rules: str, programs: Sequence[Program]) -> BatchResult:
        """Programs without flags run apart from the others, so that they test rwc without a compilation database."""
        result = BatchResult()
        result.merge(self.bisect_crashes(rules, [program for program in programs if program.flags]))
        result.merge(self.bisect_crashes(rules, [program for program in programs if not program.flags]))
        return result

    def bisect_crashes(self, rules: str, programs: Sequence[Program]) -> BatchResult:
        if not programs:
            return BatchResult()
        try:
            return self.apply_to_batch(rules, programs)
        except RwcError as error:
            if len(programs) == 1:
                return BatchResult(crashes={programs[0].name: str(error)})
        middle = len(programs) // 2
        result = self.bisect_crashes(rules, programs[:middle])
        result.merge(self.bisect_crashes(rules, programs[middle:]))
        return result

    def apply_to_batch(self, rules: str, programs: Sequence[Program]) -> BatchResult:
        result = BatchResult()
        with tempfile.TemporaryDirectory(prefix="rwc-oracle-") as directory:
            write_batch(programs, Path(directory))
            _, summary = self.run_command(["apply", rules], Path(directory))
            for program in programs:
                result.programs[program.name] = replace(program, files=read_files(Path(directory, program.name)))
        result.summary_counts.update({noun: int(count) for count, noun in SUMMARY_COUNT.findall(summary)})
        return result

    def collect_findings(self, rules: str, programs: Sequence[Program]) -> list[dict[str, Any]]:
        """Returns the JSON records of `rwc check`. Each `file` starts with the name of its program."""
        with tempfile.TemporaryDirectory(prefix="rwc-oracle-") as directory:
            write_batch(programs, Path(directory))
            stdout, _ = self.run_command(["check", "--format", "json", rules], Path(directory))
        return [json.loads(line) for line in stdout.splitlines()]

    def run_command(self, arguments: list[str], directory: Path) -> tuple[bytes, str]:
        """Returns the standard output and the summary line."""
        # Verification would hide a wrong edit that the compiler rejects.
        command = [self.binary, *arguments, ".", "--no-verify", "--no-config", "--no-ignore", "--allow-empty", "-j1"]
        process = run_process(command, directory, RWC_TIMEOUT_SECONDS)
        if process is None:
            raise RwcError(f"`{' '.join(command)}` exceeded the timeout of {RWC_TIMEOUT_SECONDS} s")
        stderr = process.stderr.decode(errors="replace")
        summary = stderr.rstrip().rpartition("\n")[2]
        has_summary = re.match(r"\d+ files?\b", summary) is not None
        if process.returncode not in (0, 1, 2) or INTERNAL_ERROR.search(stderr) or not has_summary:
            raise RwcError(f"`{' '.join(command)}` exited with status {process.returncode}:\n{stderr[-3000:]}")
        return process.stdout, summary


def write_batch(programs: Sequence[Program], directory: Path) -> None:
    database = []
    for program in programs:
        program.write_files(directory / program.name)
        database += [
            {
                "directory": str(directory / program.name),
                "file": source,
                "arguments": [program.compiler, *program.flags, "-c", source],
            }
            for source in program.sources
            if program.flags
        ]
    if database:
        (directory / "compile_commands.json").write_text(json.dumps(database))
