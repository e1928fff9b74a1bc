"""Tests one pack on a list of programs: marks them, rewrites them and compares the results."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field, replace

from .catalog import Pack, count_matches
from .comparison import Comparison, TestInput, Verdict, compare_programs
from .execution import Executor
from .program import Program
from .rewriting import RULES_DIRECTORY, BatchResult, Rwc

BATCH_SIZE = 60


@dataclass(frozen=True)
class Trial:
    """What one binary did to one input."""

    test_input: TestInput
    rewritten: Program
    comparison: Comparison
    rewrite_count: int


@dataclass
class PackResults:
    trials: list[Trial] = field(default_factory=list)
    # Parallel to `trials`, or empty without a baseline.
    baseline_trials: list[Trial] = field(default_factory=list)
    summary_counts: Counter[str] = field(default_factory=Counter)

    def merge(self, other: PackResults) -> None:
        self.trials += other.trials
        self.baseline_trials += other.baseline_trials
        self.summary_counts.update(other.summary_counts)

    def get_tested_inputs(self) -> list[TestInput]:
        """Returns the inputs whose result was built. The baseline decides, so that all binaries get one sample."""
        untested = (Verdict.UNCHANGED, Verdict.EXCLUDED)
        trials = self.baseline_trials or self.trials
        return [trial.test_input for trial in trials if trial.comparison.verdict not in untested]


@dataclass(frozen=True)
class Campaign:
    rwc: Rwc
    baseline: Rwc | None
    executor: Executor
    thread_pool: ThreadPoolExecutor

    @property
    def preparing_rwc(self) -> Rwc:
        """The binary that marks programs and locates their parts."""
        return self.baseline or self.rwc

    def test_pack(self, pack: Pack, programs: Sequence[Program], max_changed_count: int) -> PackResults:
        """Stops after the batch in which the number of changed programs reaches `max_changed_count`."""
        results = PackResults()
        for start in range(0, len(programs), BATCH_SIZE):
            if len(results.get_tested_inputs()) >= max_changed_count:
                break
            results.merge(self.test_batch(pack, self.prepare_inputs(pack, programs[start : start + BATCH_SIZE])))
        return results

    def prepare_inputs(self, pack: Pack, programs: Sequence[Program]) -> list[TestInput]:
        inputs = [] if pack.markers else [TestInput(program, program) for program in programs]
        for marker in pack.markers:
            marked_programs = self.preparing_rwc.apply_rules(str(RULES_DIRECTORY / f"{marker}.rw"), programs).programs
            for program in programs:
                marked = marked_programs.get(program.name, program)
                inputs.append(TestInput(program, replace(marked, name=f"{program.name}.{marker}")))
        pattern = pack.candidate_pattern
        return [each for each in inputs if pattern is None or count_matches(pattern, each.marked) > 0]

    def test_batch(self, pack: Pack, inputs: list[TestInput]) -> PackResults:
        programs = [test_input.marked for test_input in inputs]
        binaries = [self.rwc, self.baseline] if self.baseline else [self.rwc]
        batches = list(self.thread_pool.map(lambda rwc: rwc.apply_rules(pack.rules, programs), binaries))
        results = PackResults(self.run_trials(pack, inputs, batches[0]), summary_counts=batches[0].summary_counts)
        if self.baseline:
            results.baseline_trials = self.run_trials(pack, inputs, batches[1])
        return results

    def run_trials(self, pack: Pack, inputs: list[TestInput], batch: BatchResult) -> list[Trial]:
        return list(self.thread_pool.map(lambda test_input: self.run_trial(pack, test_input, batch), inputs))

    def run_trial(self, pack: Pack, test_input: TestInput, batch: BatchResult) -> Trial:
        marked = test_input.marked
        if marked.name in batch.crashes:
            return Trial(test_input, marked, Comparison(Verdict.CRASH, batch.crashes[marked.name]), 0)
        rewritten = batch.programs[marked.name]
        comparison = compare_programs(self.executor, pack, test_input, rewritten)
        rewrite_count = 0 if comparison.verdict is Verdict.UNCHANGED else pack.count_rewrites(marked, rewritten)
        return Trial(test_input, rewritten, comparison, rewrite_count)
