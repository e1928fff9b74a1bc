#!/usr/bin/env python3
"""Fills fuzz/corpus from the project's own tests. Usage: fuzz/seed.py RWC"""

import hashlib
import re
import subprocess
import sys
import tomllib
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
TARGETS = {"c": "c", "h": "c", "cpp": "cpp", "f": "fixed_form", "f90": "free_form", "ir": "ir", "term": "term"}
LANGUAGES = {"fixed_form": "fortran", "free_form": "fortran"}
LONGEST_EXPORTED_SOURCE = 200


def add(target, text):
    folder = ROOT / "fuzz/corpus" / target
    folder.mkdir(parents=True, exist_ok=True)
    (folder / hashlib.sha1(text).hexdigest()).write_bytes(text)


def target_of(name):
    return TARGETS[name.rsplit(".", 1)[1].lower()]


def add_case(name, source, rules):
    pair = name.encode() + b"\n" + source + b"\n%%\n"
    add(target_of(name), source)
    add("apply", pair + rules)
    for format in ["json", "xaif"] if len(source) <= LONGEST_EXPORTED_SOURCE else []:
        command = [sys.argv[1], "export", "--format", format, "--stdin-path", name, "-"]
        if document := subprocess.run(command, input=source, capture_output=True).stdout:
            add("import", pair + with_derivatives(re.sub(rb"[0-9a-f]{16}-[0-9a-f]{16}", b"STAMP", document)))


def with_derivatives(document):
    """Before the first assignment of XAIF, adds a copy of it and a step of a differentiation engine."""
    found = re.search(rb"<xaif:Assignment .*LHS>(.*)</xaif:AssignmentLHS>.*RHS>(.*)</xaif:AssignmentRHS>.*", document)
    if not found:
        return document
    copy = re.sub(rb'statement_id="[^"]*"', b'statement_id="new"', found[0])
    step = b"<Sax><AX><A>%s</A><X>%s</X></AX><Y>%s</Y></Sax>" % (found[2], found[1], found[1])
    step = re.sub(rb"<(/?)([A-Z])", rb"<\1xaif:\2", b"<DerivativePropagator>%s</DerivativePropagator>" % step)
    return document.replace(found[0], copy + step + found[0])


for suite in ROOT.glob("tests/cases/*.toml"):
    for case in tomllib.loads(suite.read_text())["case"]:
        target = target_of(case["file"])
        one_rule = f"language {LANGUAGES.get(target, target)};\nrule r {{\n{case.get('rule')}\n}}\n"
        rules = (case.get("pack") or case.get("rules") or one_rule).encode()
        add("rules", rules)
        add_case(case["file"], case["input"].encode(), rules)

for file in ROOT.glob("rules/**/*.rw"):
    add("rules", file.read_bytes())
    for source in file.with_suffix(".tests").glob("*.in.*"):
        add_case(source.name, source.read_bytes(), f"std:{file.relative_to(ROOT / 'rules')}".encode())

add("flags", b"cc\n-Isrc\n-include\nconfig.h\n-DX=1\n-std=c11\n-fno-openmp\n-o\nt.o\n-fplugin=p.so\nt.c")
