"""Decides whether a rewritten program is equivalent to its original."""

from __future__ import annotations

import enum
from dataclasses import dataclass

from .catalog import Pack
from .exclusions import find_exclusion
from .execution import Executor, Result, RunLimits, Status
from .program import Language, Program

ORIGINAL_LIMITS = RunLimits(cpu_seconds=1)
# A rewrite may add calls or start threads in an inner loop.
RESULT_LIMITS = RunLimits(cpu_seconds=20)
FLAKINESS_LIMITS = RunLimits(cpu_seconds=2, repetition_count=8)
# These flags change the behaviour of a program only if it reads an uninitialised variable.
POISONING_FLAGS = {
    Language.C: ("-ftrivial-auto-var-init=pattern",),
    Language.FORTRAN: ("-finit-real=nan", "-fno-fast-math", "-finit-integer=-77777", "-finit-character=63"),
}


class Verdict(enum.Enum):
    UNCHANGED = "unchanged"
    EXCLUDED = "excluded"
    EQUIVALENT = "equivalent"
    BROKEN_BUILD = "broken build"
    CHANGED_BEHAVIOUR = "changed behaviour"
    CRASH = "rwc crashed"


@dataclass(frozen=True)
class TestInput:
    # The original is built in place of the marked program, because all packs share its cache entry.
    original: Program
    marked: Program


@dataclass(frozen=True)
class Comparison:
    verdict: Verdict
    # The reason for an exclusion, or the diagnostics of a failure.
    message: str = ""

    @property
    def is_failure(self) -> bool:
        return self.verdict in (Verdict.BROKEN_BUILD, Verdict.CHANGED_BEHAVIOUR, Verdict.CRASH)


def compare_programs(executor: Executor, pack: Pack, test_input: TestInput, rewritten: Program) -> Comparison:
    """Compares each configuration in which the original passes, and returns the first failure."""
    if rewritten.files == test_input.marked.files:
        return Comparison(Verdict.UNCHANGED)
    if reason := find_exclusion(pack.name, test_input.original):
        return Comparison(Verdict.EXCLUDED, reason)
    comparisons = []
    for configuration in rewritten.configurations:
        comparisons.append(compare_configuration(executor, pack, test_input, rewritten, configuration))
        if comparisons[-1].is_failure:
            return comparisons[-1]
    return next((each for each in comparisons if each.verdict is Verdict.EQUIVALENT), comparisons[0])


def compare_configuration(
    executor: Executor, pack: Pack, test_input: TestInput, rewritten: Program, configuration: tuple[str, ...]
) -> Comparison:
    expected = executor.execute(pack.configure_build(test_input.original), configuration, ORIGINAL_LIMITS)
    if expected.status is not Status.PASSED:
        return Comparison(Verdict.EXCLUDED, f"original: {expected.status.value}")
    result_build = pack.configure_result_build(pack.configure_build(rewritten))
    actual = executor.execute(result_build, configuration, RESULT_LIMITS)
    if is_same_behaviour(expected, actual):
        return Comparison(Verdict.EQUIVALENT)
    repeated = executor.execute(pack.configure_build(test_input.marked), configuration, FLAKINESS_LIMITS)
    if repeated.status is Status.BUILD_FAILED:
        return Comparison(Verdict.EXCLUDED, "the requests alone break the build")
    if actual.status is Status.BUILD_FAILED:
        return Comparison(Verdict.BROKEN_BUILD, actual.message)
    if not is_same_behaviour(expected, repeated) or len(expected.output_hashes) > 1:
        return Comparison(Verdict.EXCLUDED, "original: not deterministic")
    poisoned_configuration = configuration + POISONING_FLAGS[rewritten.language]
    poisoned = executor.execute(pack.configure_build(test_input.original), poisoned_configuration, ORIGINAL_LIMITS)
    if poisoned.status is not Status.BUILD_FAILED and not is_same_behaviour(expected, poisoned):
        return Comparison(Verdict.EXCLUDED, "original: reads uninitialised variables")
    if actual.status is Status.PASSED:
        message = f"output differs, configuration {configuration}\n{expected.message}\n-- became --\n{actual.message}"
        return Comparison(Verdict.CHANGED_BEHAVIOUR, message)
    return Comparison(Verdict.CHANGED_BEHAVIOUR, f"{actual.status.value}: {actual.message}")


def is_same_behaviour(expected: Result, actual: Result) -> bool:
    return actual.status is Status.PASSED and actual.output_hashes == expected.output_hashes
