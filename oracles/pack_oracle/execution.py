"""Builds and runs programs, and caches each result on disk by the hash of the sources and flags."""

from __future__ import annotations

import enum
import hashlib
import json
import shutil
import signal
import subprocess
import tempfile
from dataclasses import dataclass
from pathlib import Path

from .process import run_process
from .program import ENCODING, Program

THREAD_COUNTS = (1, 4)
THREADING_FLAGS = {"-fopenmp", "-lgomp"}
BUILD_CPU_SECONDS = 10
BUILD_TIMEOUT_SECONDS = 600
# The wall-clock timeout only detects deadlocks. The CPU limit detects endless loops, independently of the load.
RUN_TIMEOUT_SECONDS = 60
MAX_MESSAGE_LENGTH = 3000
RUN_ENVIRONMENT = {"OMP_WAIT_POLICY": "passive", "MALLOC_PERTURB_": "165", "GFORTRAN_ERROR_BACKTRACE": "0"}


class Status(enum.Enum):
    PASSED = "passed"
    BUILD_FAILED = "build failed"
    RUN_FAILED = "run failed"
    CPU_LIMIT_EXCEEDED = "CPU limit exceeded"
    TIMED_OUT = "timed out"


@dataclass(frozen=True)
class Result:
    status: Status
    # The command and its diagnostics after a failure, or else the start of the standard output.
    message: str
    # The distinct hashes of the standard output, over all runs.
    output_hashes: tuple[str, ...] = ()


@dataclass(frozen=True)
class RunLimits:
    cpu_seconds: int
    repetition_count: int = 1


class Executor:
    def __init__(self, cache_directory: Path) -> None:
        self.cache_directory = cache_directory
        self.compiler_version = subprocess.check_output(["gcc", "--version"], text=True)
        # gold links a small program in half the time of the default linker.
        self.linker_flags = ["-fuse-ld=gold"] if shutil.which("ld.gold") else []

    def execute(self, program: Program, configuration: tuple[str, ...], limits: RunLimits) -> Result:
        command = [program.compiler, "-O0", "-w", "-pipe", *program.sources, *program.flags, *configuration, "-lm"]
        inputs = [self.compiler_version, command, program.files, program.environment, vars(limits)]
        key = hash_bytes(json.dumps(inputs, sort_keys=True).encode())
        cache_path = self.cache_directory / key[:2] / key
        if cache_path.exists():
            status, message, output_hashes = json.loads(cache_path.read_text())
            return Result(Status(status), message, tuple(output_hashes))
        with tempfile.TemporaryDirectory(prefix="rwc-oracle-") as directory:
            program.write_files(Path(directory))
            result = self.build(command, Path(directory)) or run_executable(program, command, Path(directory), limits)
        if result.status is not Status.TIMED_OUT:
            write_atomically(cache_path, json.dumps([result.status.value, result.message, result.output_hashes]))
        return result

    def build(self, command: list[str], directory: Path) -> Result | None:
        """Returns the failure, or None if `directory` now contains a.out."""
        limited_command = ["sh", "-c", f'ulimit -t {BUILD_CPU_SECONDS}; exec "$@"', "sh", *command, *self.linker_flags]
        process = run_process(limited_command, directory, BUILD_TIMEOUT_SECONDS, {"LC_ALL": "C"})
        if process is None:
            return Result(Status.TIMED_OUT, " ".join(command))
        if process.returncode != 0:
            return Result(Status.BUILD_FAILED, f"{' '.join(command)}\n{decode_message(process.stderr)}")
        return None


def run_executable(program: Program, build_command: list[str], directory: Path, limits: RunLimits) -> Result:
    thread_counts = THREAD_COUNTS if THREADING_FLAGS.intersection(build_command) else THREAD_COUNTS[:1]
    script = f"ulimit -c 0; ulimit -S -t {limits.cpu_seconds}; ulimit -f 200000; exec ./a.out > stdout.log"
    outputs = []
    for thread_count in thread_counts * limits.repetition_count:
        environment = {**RUN_ENVIRONMENT, "OMP_NUM_THREADS": str(thread_count), **program.environment}
        process = run_process(["sh", "-c", script], directory, RUN_TIMEOUT_SECONDS, environment)
        description = f"{' '.join(build_command)} && OMP_NUM_THREADS={thread_count} ./a.out"
        if process is None:
            return Result(Status.TIMED_OUT, description)
        if process.returncode == -signal.SIGXCPU:
            return Result(Status.CPU_LIMIT_EXCEEDED, description)
        outputs.append((directory / "stdout.log").read_bytes())
        if process.returncode != 0:
            diagnostics = decode_message(process.stderr + outputs[-1])
            return Result(Status.RUN_FAILED, f"{description}\nexit status {process.returncode}\n{diagnostics}")
    return Result(Status.PASSED, decode_message(outputs[-1]), tuple(sorted(set(map(hash_bytes, outputs)))))


def hash_bytes(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()[:32]


def decode_message(content: bytes) -> str:
    return content[:MAX_MESSAGE_LENGTH].decode(ENCODING)


def write_atomically(path: Path, text: str) -> None:
    """Concurrent runs may share a cache, so no reader may see a partial entry."""
    path.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.NamedTemporaryFile("w", dir=path.parent, delete=False) as file:
        file.write(text)
    Path(file.name).replace(path)
