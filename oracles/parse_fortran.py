#!/usr/bin/env python3
"""Checks rwc's Fortran parser against gfortran. See book/src/oracles.md.

Rules parenthesize every nested operation and replace constructs with equivalent spellings, so the new text shows how
rwc parsed the old one. gfortran must compile both to the same assembly code. Exits with 1 if it does not, or if no
file changes.
"""

import argparse
import json
import os
import random
import re
import shutil
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

from parse_fortran_generator import generate_source

RULE_DIRECTORY = Path(__file__).resolve().parent / "parse_fortran_rules"
EXTENSIONS = {".f", ".for", ".f90", ".f95", ".f03", ".f08"}
TIMEOUT_SECONDS = 120
# Without -fno-protect-parens, gfortran keeps each pair of parentheses as an operation of its own.
COMPILER = ["gfortran", "-O0", "-fno-protect-parens", "-std=legacy", "-fcray-pointer", "-fcoarray=single",
            "-fopenmp", "-foffload=disable"]
# The values of these macros depend on the location or the time.
CONSTANT_MACROS = ["-D__LINE__=0", *(f'-D__{name}__=""' for name in ("FILE", "DATE", "TIME", "TIMESTAMP"))]
# I/O statements and run-time errors store their line number, which a continuation line would change.
LINE_MARKER = b'# 1 "source"\n'
MODULE_STATEMENT = re.compile(rb"(?im)^\s*module\s+(\w+)\s*(?:!.*)?$")
USE_STATEMENT = re.compile(rb"(?im)^\s*use(?:\s+|\s*::\s*)(\w+)")


@dataclass
class Source:
    original: Path
    copy: Path
    assembly: str | None = None


@dataclass
class Compiler:
    flags: list[str]
    module_directory: Path

    def compile_file(self, path: Path, include_directory: Path, keep_modules: bool = False) -> str | None:
        """Returns the assembly code of `path` with normalized label numbers, or None if it does not compile."""
        command = [*COMPILER, *self.flags, f"-I{include_directory}", f"-I{self.module_directory}"]
        with tempfile.TemporaryDirectory() as directory:
            text: bytes | None = path.read_bytes()
            if path.suffix != path.suffix.lower():
                text = run_compiler([*command, "-E", "-P", *CONSTANT_MACROS, str(path)], directory)
            if text is None:
                return None
            marked = Path(directory, "source" + path.suffix.lower())
            marked.write_bytes(b"".join(LINE_MARKER + line for line in text.splitlines(keepends=True)))
            assembly = run_compiler([*command, "-S", "-o", "-", marked.name], directory)
            for module in Path(directory).glob("*mod") if keep_modules else []:
                shutil.copy(module, self.module_directory)
        return None if assembly is None else normalize_assembly(assembly.decode("latin-1"))


def run_compiler(command: list[str], directory: str) -> bytes | None:
    try:
        result = subprocess.run(command, cwd=directory, capture_output=True, timeout=TIMEOUT_SECONDS)
    except subprocess.TimeoutExpired:
        return None
    return None if result.returncode else result.stdout


def normalize_assembly(assembly: str) -> str:
    """Removes what only marks source locations or repeats the code for offloading, and renumbers the labels."""
    assembly = re.sub(r"(?m)^\tnop\n|^\t\.section\t\.gnu\.offload_lto.*\n(?:\t\.(?:string|ascii)\t.*\n)*", "", assembly)
    numbers: dict[str, int] = {}
    return re.sub(r"(\.L[A-Z]*|\w\.)\d+", lambda it: f"{it[1]}{numbers.setdefault(it[0], len(numbers))}", assembly)


def list_sources(trees: list[Path]) -> list[Path]:
    paths = (path.resolve() for tree in trees for path in [tree, *tree.rglob("*")])
    return sorted(path for path in paths if path.suffix.lower() in EXTENSIONS and path.is_file())


def list_module_providers(sample: list[Path], paths: list[Path]) -> list[Path]:
    """Returns the files whose modules `sample` uses, each after the files that it needs itself."""
    providers: dict[bytes, Path] = {}
    for path in paths:
        providers.update((name.lower(), path) for name in MODULE_STATEMENT.findall(path.read_bytes()))
    ordered: list[Path] = []
    visited: set[Path] = set()

    def add_providers(path: Path) -> None:
        text = path.read_bytes().lower()
        for name in sorted(set(USE_STATEMENT.findall(text)) - set(MODULE_STATEMENT.findall(text))):
            if name in providers and providers[name] not in visited:
                visited.add(providers[name])
                add_providers(providers[name])
                ordered.append(providers[name])

    for path in sample:
        add_providers(path)
    return ordered


def copy_source(path: Path, directory: Path, index: int) -> Source:
    copy = directory / f"{index}_{path.name}"
    shutil.copyfile(path, copy)
    return Source(path, copy)


def apply_rules(options: argparse.Namespace, rules: Path, directory: Path, include_directories: set[Path]) -> str:
    """Returns rwc's summary. A refused edit is left out, which does not affect the comparison."""
    includes = [f"-I{path}" for path in sorted(include_directories)]
    command = [options.rwc, "apply", "--no-verify", f"-j{options.jobs}", *includes, str(rules), str(directory)]
    result = subprocess.run(command, capture_output=True, text=True, errors="replace")
    if result.returncode not in (0, 2):
        sys.exit(f"rwc exited with {result.returncode}:\n{result.stderr[-2000:]}")
    if options.output:
        (options.output / f"{rules.stem}.log").write_text(result.stderr)
    return result.stderr.strip().rpartition("\n")[2]


def count_unparsed_files(options: argparse.Namespace, directory: Path) -> int:
    result = subprocess.run([options.rwc, "parse", "--stats", str(directory)], capture_output=True, text=True)
    return int(json.loads(result.stdout)["files_with_unparsed"])


def check_sample(options: argparse.Namespace, sample: list[Path], providers: list[Path], scratch: Path) -> int:
    project = scratch / "project"
    compiler = Compiler(options.flag, scratch / "modules")
    project.mkdir()
    compiler.module_directory.mkdir()
    for path in providers:
        compiler.compile_file(path, path.parent, keep_modules=True)
    sources = [copy_source(path, project, index) for index, path in enumerate(dict.fromkeys(sample + providers))]

    def compile_copy(source: Source) -> str | None:
        return compiler.compile_file(source.copy, source.original.parent)

    with ThreadPoolExecutor(options.jobs) as pool:
        for source, assembly in zip(sources, pool.map(compile_copy, sources)):
            source.assembly = assembly
            if assembly is None:
                source.copy.unlink()
        valid = [source for source in sources if source.assembly is not None]
        if not valid:
            sys.exit(f"gfortran compiles none of the {len(sources)} files; pass the options that it needs with --flag")
        unparsed_count = count_unparsed_files(options, project)
        for rules in options.rules or sorted(RULE_DIRECTORY.glob("*.rw")):
            print(f"{rules.stem}: {apply_rules(options, rules, project, {it.original.parent for it in valid})}")
        changed = [source for source in valid if source.copy.read_bytes() != source.original.read_bytes()]
        results = list(zip(changed, pool.map(compile_copy, changed)))
    failures = [(source, assembly) for source, assembly in results if assembly != source.assembly]
    for source, assembly in failures:
        print(f"{source.original}: {'does not compile' if assembly is None else 'compiles to different code'}")
        if options.output:
            shutil.copy(source.copy, options.output)
    print(f"{len(sources)} files, {len(valid)} compile, {unparsed_count} with unparsed code, "
          f"{len(changed)} changed, {len(failures)} differ")
    return 1 if failures or not changed else 0


def parse_options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("trees", nargs="*", type=Path, metavar="TREE", help="a directory of sources, or one source")
    parser.add_argument("--rwc", default=os.environ.get("RWC", "rwc"), metavar="BINARY", help="the binary under test")
    parser.add_argument("--limit", type=int, metavar="N", help="check a sample of N files, and the modules that they use")
    parser.add_argument("--generated", type=int, default=0, metavar="N", help="also check N generated files")
    parser.add_argument("--seed", type=int, default=0, help="selects the sample and the generated files")
    parser.add_argument("--jobs", type=int, default=os.cpu_count(), metavar="N", help="concurrent processes")
    parser.add_argument("--flag", action="append", default=[], help="an option for gfortran, as in --flag=-DMPI")
    parser.add_argument("--rules", action="append", type=Path, metavar="FILE", help="replaces the default rule files")
    parser.add_argument("--output", type=Path, metavar="DIR", help="save rwc's messages and the files that differ")
    return parser.parse_args()


def main() -> int:
    options = parse_options()
    generator = random.Random(options.seed)
    paths = list_sources(options.trees)
    sample = sorted(generator.sample(paths, min(options.limit or len(paths), len(paths))))
    if options.output:
        options.output.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory() as scratch:
        for index in range(options.generated):
            extension, text = generate_source(generator)
            sample.append(Path(scratch, f"generated_{index}{extension}"))
            sample[-1].write_text(text)
        return check_sample(options, sample, list_module_providers(sample, paths), Path(scratch))


if __name__ == "__main__":
    sys.exit(main())
