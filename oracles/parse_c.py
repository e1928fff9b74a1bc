#!/usr/bin/env python3
"""Compares rwc's parse of C files with clang's. See book/src/oracles.md.

    parse_c.py lua/src
    parse_c.py zlib --glob '**/*.c' -- -I. -DHAVE_UNISTD_H
    parse_c.py --generate 100 --seed 7

Each operator, cast, call, member access and control statement that clang finds outside macro uses must be a node of
rwc with the same kind, start and end. The flags after `--` go to clang, which runs in DIRECTORY. A file that clang
rejects is skipped. Exits with 1 if too many nodes differ, or if none was compared.
"""

from __future__ import annotations

import argparse
import json
import os
import re
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

from parse_c_generator import generate_program

ARITHMETIC_KINDS = {
    "+": "add", "-": "subtract", "*": "multiply", "/": "divide", "%": "remainder", "<<": "shift_left",
    ">>": "shift_right", "&": "bit_and", "|": "bit_or", "^": "bit_xor",
}  # fmt: skip
BINARY_KINDS = {
    **ARITHMETIC_KINDS,
    **{f"{operator}=": f"{kind}_assign" for operator, kind in ARITHMETIC_KINDS.items()},
    "==": "equal", "!=": "not_equal", "<": "less", "<=": "less_equal", ">": "greater", ">=": "greater_equal",
    "&&": "logical_and", "||": "logical_or", "=": "assign", ",": "comma",
}  # fmt: skip
PREFIX_KINDS = {
    "-": "negate", "+": "positive", "!": "logical_not", "~": "bit_not", "*": "dereference", "&": "address_of",
    "++": "pre_increment", "--": "pre_decrement",
}  # fmt: skip
POSTFIX_KINDS = {"++": "post_increment", "--": "post_decrement"}
MEMBER_KINDS = {False: "member", True: "arrow"}
EXPRESSION_KINDS = {
    "CStyleCastExpr": "cast", "ArraySubscriptExpr": "index", "ConditionalOperator": "conditional", "CallExpr": "call",
    "CompoundLiteralExpr": "compound_literal",
}  # fmt: skip
STATEMENT_KINDS = {
    "ReturnStmt": "return", "WhileStmt": "while_loop", "ForStmt": "for_loop", "DoStmt": "do_loop", "IfStmt": "branch",
    "SwitchStmt": "switch", "GotoStmt": "goto", "BreakStmt": "break", "ContinueStmt": "continue",
}  # fmt: skip
KIND_TABLES = (BINARY_KINDS, PREFIX_KINDS, POSTFIX_KINDS, MEMBER_KINDS, EXPRESSION_KINDS, STATEMENT_KINDS)
MAX_REPORTS_PER_FILE = 5
CLANG_TIMEOUT_SECONDS = 300

JsonObject = dict[str, Any]


class Node(NamedTuple):
    start_offset: int
    # clang ends a statement before its semicolon, so the end of a statement is not compared.
    end_offset: int | None
    kind: str


@dataclass
class Totals:
    file_count: int = 0
    skipped_file_count: int = 0
    node_count: int = 0
    missing_node_count: int = 0


def create_node(kind: str, start_offset: int, end_offset: int) -> Node:
    return Node(start_offset, None if kind in STATEMENT_KINDS.values() else end_offset, kind)


def get_rwc_kind(clang_node: JsonObject) -> str | None:
    clang_kind = clang_node.get("kind", "")
    if clang_kind in ("BinaryOperator", "CompoundAssignOperator"):
        return BINARY_KINDS[clang_node["opcode"]]
    if clang_kind == "UnaryOperator":
        return (POSTFIX_KINDS if clang_node["isPostfix"] else PREFIX_KINDS).get(clang_node["opcode"])
    # clang adds an unnamed access for each anonymous structure on the path to a member.
    if clang_kind == "MemberExpr" and clang_node["name"] and clang_node["inner"][0].get("name") != "":
        return MEMBER_KINDS[clang_node["isArrow"]]
    return EXPRESSION_KINDS.get(clang_kind) or STATEMENT_KINDS.get(clang_kind)


def is_written_in_main_file(location: JsonObject) -> bool:
    """A location in a macro's body or argument has no `offset` of its own, and one in a header has an includer."""
    return "offset" in location and "includedFrom" not in location


def collect_clang_nodes(path: Path, clang: str, flags: list[str]) -> set[Node] | None:
    """Returns None if clang rejects the file."""
    nodes: set[Node] = set()

    def record_node(clang_node: JsonObject) -> JsonObject | None:
        if "range" not in clang_node:
            return clang_node
        first_token = clang_node["range"]["begin"]
        last_token = clang_node["range"]["end"]
        kind = get_rwc_kind(clang_node)
        if kind and is_written_in_main_file(first_token) and is_written_in_main_file(last_token):
            nodes.add(create_node(kind, first_token["offset"], last_token["offset"] + last_token["tokLen"]))
        # The dump can have hundreds of megabytes, so a node keeps only what its parent needs.
        return {"name": clang_node.get("name")}

    command = [clang, "-fsyntax-only", "-w", "-Xclang", "-ast-dump=json", *flags, str(path)]
    process = subprocess.run(command, capture_output=True, timeout=CLANG_TIMEOUT_SECONDS)
    if process.returncode != 0:
        return None
    json.loads(process.stdout.decode(errors="replace"), object_hook=record_node)
    return nodes


class SourceText:
    """Converts between byte offsets and rwc's positions, whose columns count characters in a line of valid UTF-8."""

    def __init__(self, path: Path) -> None:
        self.text = path.read_bytes()
        first_offset = 3 if self.text.startswith(b"\xef\xbb\xbf") else 0
        self.line_offsets = [first_offset, *(match.end() for match in re.finditer(rb"\r\n|\r|\n", self.text))]

    def get_line(self, line: int) -> bytes:
        end_offset = self.line_offsets[line] if line < len(self.line_offsets) else len(self.text)
        return self.text[self.line_offsets[line - 1] : end_offset]

    def get_offset(self, line: int, column: int) -> int:
        try:
            return self.line_offsets[line - 1] + len(self.get_line(line).decode()[: column - 1].encode())
        except UnicodeDecodeError:
            return self.line_offsets[line - 1] + column - 1

    def get_position(self, offset: int) -> tuple[int, int]:
        line = sum(line_offset <= offset for line_offset in self.line_offsets)
        return line, offset - self.line_offsets[line - 1] + 1


def collect_rwc_nodes(path: Path, source: SourceText, rwc: str, flags: list[str]) -> set[Node]:
    arms = "; ".join(f'"{kind}"(...) => note "{kind}"' for table in KIND_TABLES for kind in table.values())
    include_flags = [flag for flag in flags if flag.startswith("-I") and flag != "-I"]
    command = [rwc, "check", "--format", "json", "--language", "c", "-e", arms, *include_flags, str(path)]
    process = subprocess.run(command, capture_output=True, text=True, errors="replace")
    if process.returncode > 1:
        sys.exit(f"{path}: rwc exited with status {process.returncode}:\n{process.stderr}")
    nodes = set()
    for finding in map(json.loads, process.stdout.splitlines()):
        start_offset = source.get_offset(finding["line"], finding["column"])
        end_offset = source.get_offset(finding["end_line"], finding["end_column"])
        nodes.add(create_node(finding["message"], start_offset, end_offset))
    return nodes


def compare_file(path: Path, options: argparse.Namespace, totals: Totals) -> None:
    expected_nodes = collect_clang_nodes(path, options.clang, options.flags)
    if expected_nodes is None:
        totals.skipped_file_count += 1
        return
    source = SourceText(path)
    missing_nodes = expected_nodes - collect_rwc_nodes(path, source, options.rwc, options.flags)
    totals.file_count += 1
    totals.node_count += len(expected_nodes)
    totals.missing_node_count += len(missing_nodes)
    for node in sorted(missing_nodes, key=lambda node: node.start_offset)[:MAX_REPORTS_PER_FILE]:
        line, column = source.get_position(node.start_offset)
        excerpt = source.get_line(line).decode(errors="replace").strip()
        print(f"{path}:{line}:{column}: rwc has no `{node.kind}` node: {excerpt}")


def list_files(options: argparse.Namespace, output_directory: Path) -> Iterator[Path]:
    if options.directory:
        paths = sorted(Path().glob(options.glob))
        count = min(len(paths), options.max_files or len(paths))
        yield from (paths[index * len(paths) // count] for index in range(count))
    for seed in range(options.seed, options.seed + options.generate):
        path = output_directory / f"seed_{seed}.c"
        path.write_text(generate_program(seed))
        yield path


def parse_executable(name: str) -> str:
    path = shutil.which(name)
    if path is None:
        raise argparse.ArgumentTypeError(f"`{name}` is not an executable file")
    return os.path.abspath(path)


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    add = parser.add_argument
    add("directory", nargs="?", type=Path, metavar="DIRECTORY", help="a source tree")
    add("--rwc", type=parse_executable, default="rwc", metavar="BINARY", help="the binary under test")
    add("--clang", type=parse_executable, default="clang", metavar="BINARY")
    add("--glob", default="*.c", help="the files to compare, relative to DIRECTORY")
    add("--max-files", type=int, metavar="COUNT", help="compare an evenly spaced sample of the files")
    add("--generate", type=int, default=0, metavar="COUNT", help="also compare this many random programs")
    add("--seed", type=int, default=1, help="the seed of the first random program")
    add("--tolerance", type=float, default=1e-4, metavar="FRACTION", help="the share of nodes that may differ")
    flags_index = sys.argv.index("--") if "--" in sys.argv else len(sys.argv)
    options = parser.parse_args(sys.argv[1:flags_index])
    options.flags = sys.argv[flags_index + 1 :]
    if options.directory is None and options.generate == 0:
        parser.error("give a DIRECTORY, or --generate")
    if options.directory and not options.directory.is_dir():
        parser.error(f"`{options.directory}` is not a directory")
    return options


def main() -> int:
    options = parse_arguments()
    os.chdir(options.directory or ".")
    # The decoder recurses once for each operator of a chain.
    sys.setrecursionlimit(20_000)
    totals = Totals()
    with tempfile.TemporaryDirectory() as output_directory:
        for path in list_files(options, Path(output_directory)):
            compare_file(path, options, totals)
    print(
        f"{totals.missing_node_count} of {totals.node_count} nodes differ from clang's, in {totals.file_count} files; "
        f"clang rejected {totals.skipped_file_count}"
    )
    return int(totals.node_count == 0 or totals.missing_node_count > options.tolerance * totals.node_count)


if __name__ == "__main__":
    sys.exit(main())
