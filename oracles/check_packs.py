#!/usr/bin/env python3
"""Checks that programs still build and behave the same after each rewriting pack. See book/src/oracles.md.

Exits with 1 if a pack breaks a program, or changes none.
"""

from __future__ import annotations

import argparse
import hashlib
import os
import re
import shutil
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from pack_oracle import report
from pack_oracle.campaign import Campaign, PackResults
from pack_oracle.catalog import PACKS, Pack
from pack_oracle.execution import Executor
from pack_oracle.generation import generate_programs
from pack_oracle.hiding import hide_programs
from pack_oracle.program import Program
from pack_oracle.rewriting import Rwc
from pack_oracle.suites import load_programs


def parse_binary(name: str) -> Rwc:
    path = shutil.which(name)
    if path is None:
        raise argparse.ArgumentTypeError(f"`{name}` is not an executable file")
    return Rwc(os.path.abspath(path))


def parse_directory(name: str) -> Path:
    if not os.path.isdir(name):
        raise argparse.ArgumentTypeError(f"`{name}` is not a directory")
    return Path(name)


def parse_arguments() -> argparse.Namespace:
    cache_home = Path(os.environ.get("XDG_CACHE_HOME", Path.home() / ".cache"))
    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    add("trees", nargs="*", type=parse_directory, metavar="TREE", help="a directory of self-checking programs")
    add("--rwc", type=parse_binary, default="rwc", metavar="BINARY", help="the binary under test")
    add("--baseline", type=parse_binary, metavar="BINARY", help="report the correct rewrites lost since this binary")
    add("--pack", action="append", choices=[pack.name for pack in PACKS], help="only this pack; may be repeated")
    add("--match", type=re.compile, default="", metavar="REGEX", help="only programs whose name matches")
    add("--limit", type=int, default=sys.maxsize, metavar="N", help="stop a pack after N changed programs of the trees")
    add("--generated", type=int, default=20, metavar="N", help="programs from each generator (default: 20)")
    add("--hidden", type=int, default=20, metavar="N", help="hidden variants of each origin a pack (default: 20)")
    add("--seed", type=int, default=1, help="selects the sample, the generated programs and the hidden parts")
    add("--jobs", type=int, default=os.cpu_count(), metavar="N", help="concurrent processes (default: one a core)")
    add("--cache", type=Path, default=cache_home / "rwc-oracle", metavar="DIR", help="the cache of build results")
    add("--output", type=Path, metavar="DIR", help="save broken programs and lost rewrites in DIR/PACK")
    return parser.parse_args()


def shuffle_programs(programs: list[Program], seed: int) -> list[Program]:
    """Sorts by a hash, so that adding or removing one program does not change the rest of a sample."""
    return sorted(programs, key=lambda program: hashlib.sha256(f"{seed} {program.name}".encode()).digest())


def test_pack(
    campaign: Campaign, pack: Pack, tree_programs: list[Program], options: argparse.Namespace
) -> tuple[PackResults, PackResults]:
    """Returns the results for the programs as they are, and for the variants with hidden parts."""
    plain_results = PackResults()
    variants = []
    generated_programs = generate_programs(pack.generators, options.generated, options.seed)
    for programs, limit in ((tree_programs, options.limit), (generated_programs, sys.maxsize)):
        selected = [each for each in programs if pack.accepts_program(each) and options.match.search(each.name)]
        results = campaign.test_pack(pack, selected, limit)
        plain_results.merge(results)
        originals = {each.original.name: each.original for each in results.get_tested_inputs()}
        sample = shuffle_programs(list(originals.values()), options.seed)[: options.hidden]
        variants += hide_programs(campaign.preparing_rwc, sample, options.seed)
    return plain_results, campaign.test_pack(pack, variants, sys.maxsize)


def main() -> int:
    options = parse_arguments()
    programs = shuffle_programs([program for tree in options.trees for program in load_programs(tree)], options.seed)
    packs = [pack for pack in PACKS if options.pack is None or pack.name in options.pack]
    totals = PackResults()
    problems = []
    table = report.Table(has_baseline=options.baseline is not None)
    print(table.format_header())
    # Packs run concurrently too, so that one pack's builds fill the time in which another waits for rwc.
    with ThreadPoolExecutor(options.jobs) as thread_pool, ThreadPoolExecutor(options.jobs) as pack_pool:
        campaign = Campaign(options.rwc, options.baseline, Executor(options.cache), thread_pool)
        results_by_pack = pack_pool.map(lambda pack: test_pack(campaign, pack, programs, options), packs)
        for pack, (results, hidden_results) in zip(packs, results_by_pack):
            print(table.format_row(pack.name, pack, results))
            print(table.format_row(f"{pack.name}, hidden", pack, hidden_results), flush=True)
            results.merge(hidden_results)
            totals.merge(results)
            if options.output:
                report.save_programs(results, options.output / pack.name)
            problems += report.describe_problems(pack, results, is_saved=options.output is not None)
    print(table.format_row("all", None, totals), end="\n\n")
    print(report.format_exclusions(totals))
    for problem in problems:
        print(problem, file=sys.stderr)
    return 1 if problems else 0


if __name__ == "__main__":
    sys.exit(main())
