"""Formats the table of results, and saves the programs that need attention."""

from __future__ import annotations

import shutil
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

from .campaign import PackResults, Trial
from .catalog import Pack, count_matches
from .comparison import Verdict

COLUMNS = ("Tried", "Excluded", "Changed", "Broken builds", "Changed behaviour", "Crashes", "Rewrites", "Declined")
BASELINE_COLUMNS = ("Baseline failures", "Lost")


@dataclass(frozen=True)
class Table:
    """Formats Markdown one row at a time, so that a long run shows its progress."""

    has_baseline: bool

    def format_header(self) -> str:
        columns = COLUMNS + (BASELINE_COLUMNS if self.has_baseline else ())
        return format_cells("Pack", columns) + "\n|---" + "|--:" * len(columns) + "|"

    def format_row(self, title: str, pack: Pack | None, results: PackResults) -> str:
        """`pack` is None for the totals, which have no shares because the packs count different constructs."""
        verdicts = Counter(trial.comparison.verdict for trial in results.trials)
        failure_counts = [verdicts[Verdict.BROKEN_BUILD], verdicts[Verdict.CHANGED_BEHAVIOUR]]
        changed_count = verdicts[Verdict.EQUIVALENT] + sum(failure_counts)
        cells: list[object] = [len(results.trials), verdicts[Verdict.EXCLUDED], changed_count, *failure_counts]
        cells.append(verdicts[Verdict.CRASH])
        cells.append(sum(trial.rewrite_count for trial in get_included_trials(results)))
        cells.append(format_declined_share(pack, results) if pack else "")
        if self.has_baseline:
            cells.append(sum(trial.comparison.is_failure for trial in results.baseline_trials))
            cells.append(format_lost_share(results) if pack else "")
        return format_cells(title, cells)


def format_cells(title: str, cells: Iterable[object]) -> str:
    return f"| {title} | " + " | ".join(map(str, cells)) + " |"


def format_share(part: int, whole: int) -> str:
    return f"{part / whole:.1%}" if whole else "-"


def get_included_trials(results: PackResults) -> list[Trial]:
    return [trial for trial in results.trials if trial.comparison.verdict is not Verdict.EXCLUDED]


def format_declined_share(pack: Pack, results: PackResults) -> str:
    if pack.candidate_pattern is None:
        counts = results.summary_counts
        return format_share(counts["refusal"] + counts["undecided"], counts.total())
    trials = get_included_trials(results)
    candidate_count = sum(count_matches(pack.candidate_pattern, trial.test_input.marked) for trial in trials)
    rewrite_count = sum(trial.rewrite_count for trial in trials)
    return format_share(max(0, candidate_count - rewrite_count), candidate_count)


def count_correct_rewrites(trial: Trial) -> int:
    return trial.rewrite_count if trial.comparison.verdict is Verdict.EQUIVALENT else 0


def find_losses(results: PackResults) -> list[tuple[Trial, Trial, int]]:
    """Returns each trial with fewer correct rewrites than the baseline's trial, that trial, and the difference."""
    pairs = zip(results.trials, results.baseline_trials)
    differences = [(new, old, count_correct_rewrites(old) - count_correct_rewrites(new)) for new, old in pairs]
    return [(new, old, lost_count) for new, old, lost_count in differences if lost_count > 0]


def format_lost_share(results: PackResults) -> str:
    lost_count = sum(count for _, _, count in find_losses(results))
    baseline_count = sum(map(count_correct_rewrites, results.baseline_trials))
    return f"{format_share(lost_count, baseline_count)} ({lost_count} of {baseline_count})"


def format_exclusions(results: PackResults) -> str:
    comparisons = [trial.comparison for trial in results.trials]
    reasons = Counter(each.message for each in comparisons if each.verdict is Verdict.EXCLUDED)
    return "\n".join(f"Excluded {count}: {reason}" for reason, count in reasons.most_common())


def format_failure(trial: Trial) -> str:
    return f"{trial.rewritten.name}: {trial.comparison.verdict.value}\n{trial.comparison.message}\n"


def save_programs(results: PackResults, output_directory: Path) -> None:
    """Replaces `broken/` and `lost/` in `output_directory` by the failures and the losses of `results`."""
    for name in ("broken", "lost"):
        shutil.rmtree(output_directory / name, ignore_errors=True)
    for trial in results.trials:
        if trial.comparison.is_failure:
            save_trial(trial, format_failure(trial), output_directory / "broken")
    for trial, baseline_trial, lost_count in find_losses(results):
        message = f"lost {lost_count} of {baseline_trial.rewrite_count} rewrites\n"
        directory = save_trial(trial, message, output_directory / "lost")
        baseline_trial.rewritten.write_files(directory / "baseline")


def save_trial(trial: Trial, message: str, parent_directory: Path) -> Path:
    directory = parent_directory / trial.rewritten.name
    trial.test_input.marked.write_files(directory / "input")
    trial.rewritten.write_files(directory / "result")
    (directory / "message.txt").write_text(message, encoding="utf-8")
    return directory


def describe_problems(pack: Pack, results: PackResults, *, is_saved: bool) -> list[str]:
    """Returns what makes the run fail. Failures that are saved in the output directory are only counted."""
    failures = [trial for trial in results.trials if trial.comparison.is_failure]
    if failures and is_saved:
        return [f"{pack.name}: failure count {len(failures)}; see {pack.name}/broken in the output directory"]
    if not failures and not any(map(count_correct_rewrites, results.trials)):
        return [f"{pack.name}: no passing program was rewritten, so the pack is untested"]
    return [f"{pack.name}: {format_failure(trial)}" for trial in failures]
