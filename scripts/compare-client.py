#!/usr/bin/env python3
"""Runs a client's own tests on the drop-in, reruns the failures on cuSPARSE, and lists those that only ours fails.

Exits with 1 if there are any, and with 2 if the comparison is incomplete or the drop-in never answered.
"""

from __future__ import annotations

import argparse
import ctypes
import faulthandler
import hashlib
import json
import os
import signal
import subprocess
import sys
import tempfile
import time
from collections import Counter
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any

TRACE = "libsparse: "
SKIP_STATUS = 77


@dataclass
class Result:
    outcome: str = "not run"  # Or "passed", "skipped", "failed", or "started" while it runs.
    answered: bool = False
    message: str = ""


@dataclass
class Run:
    """One pass over the tests with one library."""

    options: argparse.Namespace
    library: Path | None
    only: list[str] | None
    scratch: Path
    deadline: float
    results: dict[str, Result] = field(default_factory=dict)
    problems: set[str] = field(default_factory=set)

    def execute(self, command: list[str], seconds: float) -> tuple[int, str]:
        """Returns the exit status and output. Ends the command's children too, such as its MPI ranks."""
        preload = f"{self.library or ''} {os.environ.get('LD_PRELOAD', '')}".strip()
        env = os.environ | {"LD_PRELOAD": preload, "SPARSE_LOG": "1", "PYTHONHASHSEED": "0"}
        with tempfile.TemporaryFile("a+", errors="replace") as output:
            process = subprocess.Popen(
                command,
                cwd=self.options.folder,
                env=env,
                stdin=subprocess.DEVNULL,
                stdout=output,
                stderr=output,
                start_new_session=True,
            )
            try:
                process.wait(seconds)
            except subprocess.TimeoutExpired:
                print(f"Timeout after {seconds:.0f} s", file=output, flush=True)
                os.killpg(process.pid, signal.SIGTERM)
                with suppress(subprocess.TimeoutExpired):
                    process.wait(3)
            with suppress(ProcessLookupError):
                os.killpg(process.pid, signal.SIGKILL)
            status = process.wait()
            output.seek(0)
            return status, output.read().replace("\0", "")

    def program(self, name: str) -> None:
        if time.time() > self.deadline:
            self.results[name] = Result()
            return
        try:
            status, output = self.execute([str(self.options.folder / name)], self.options.timeout)
        except OSError as error:
            self.problems.add(f"cannot start {name}: {error.strerror}")
            return
        failed = status != 0 or any(text in output for text in self.options.failure_text)
        outcome = "skipped" if status == SKIP_STATUS else "failed" if failed else "passed"
        self.results[name] = Result(outcome, TRACE in output, f"exit status {status}\n{shorten(output)}")

    def pytest_worker(self, number: int) -> None:
        """Starts pytest, and again whenever a test ends the process."""
        command = [sys.executable, str(Path(__file__).resolve()), "--worker", str(self.scratch), str(number)]
        while True:
            before = len(read_journal(self.scratch, number))
            seconds = max(self.deadline - time.time(), 0) + self.options.timeout
            status, output = self.execute(command + self.options.arguments, seconds)
            journal = read_journal(self.scratch, number)
            for name, result in journal.items():
                if result.outcome == "started":
                    result = Result("failed", False, f"the process ended with status {status}\n{shorten(output)}")
                    write_journal(self.scratch, number, name, result)
                self.results[name] = result
            if (self.scratch / f"done-{number}").exists() or time.time() > self.deadline:
                return
            if len(journal) == before:
                self.problems.add(f"pytest ran no test, and ended with status {status}:\n{shorten(output)}")
                return

    def start(self) -> Run:
        jobs = min(self.options.jobs, len(self.only)) if self.only else self.options.jobs
        with ThreadPoolExecutor(jobs) as pool:
            if self.options.programs:
                programs = [p.name for p in self.options.folder.iterdir() if p.is_file() and os.access(p, os.X_OK)]
                list(pool.map(self.program, self.only or sorted(programs)))
                return self
            plan = {"jobs": jobs, "only": self.only, "deadline": self.deadline, "timeout": self.options.timeout}
            (self.scratch / "plan").write_text(json.dumps(plan))
            list(pool.map(self.pytest_worker, range(jobs)))
        for path in self.scratch.glob("collected-*"):
            collected = json.loads(path.read_text())
            self.results = dict.fromkeys(collected["tests"], Result()) | self.results
            self.problems.update(collected["errors"])
        return self


def shorten(text: str) -> str:
    """The start and end of a test's output, without the trace of calls that succeeded."""
    lines = [line[:240] for line in text.splitlines() if not line.startswith(TRACE) or "failed: " in line]
    return "\n".join(lines if len(lines) <= 40 else [*lines[:15], "...", *lines[-24:]])


def write_journal(scratch: Path, number: int, name: str, result: Result) -> None:
    with (scratch / f"journal-{number}").open("a") as journal:
        print(json.dumps([name, asdict(result)]), file=journal)


def read_journal(scratch: Path, number: int) -> dict[str, Result]:
    path = scratch / f"journal-{number}"
    lines = path.read_text().splitlines() if path.exists() else []
    return {name: Result(**result) for name, result in map(json.loads, lines)}


def context_error() -> int:
    """The error that the first device's primary context is stuck in, if this process has one."""
    try:
        cuda = ctypes.CDLL("libcuda.so.1", os.RTLD_NOLOAD)
    except OSError:
        return 0
    flags, active, context = ctypes.c_uint(), ctypes.c_int(), ctypes.c_void_p()
    if cuda.cuDevicePrimaryCtxGetState(0, ctypes.byref(flags), ctypes.byref(active)) or not active.value:
        return 0
    error: int = cuda.cuDevicePrimaryCtxRetain(ctypes.byref(context), 0) or cuda.cuCtxPushCurrent_v2(context)
    if not error:
        error = cuda.cuCtxSynchronize()
        cuda.cuCtxPopCurrent_v2(ctypes.byref(context))
        cuda.cuDevicePrimaryCtxRelease_v2(0)
    return error


class Worker:
    """A pytest plugin. Every worker collects all the tests, and runs those that it is the first to claim."""

    def __init__(self, scratch: Path, number: int) -> None:
        self.scratch, self.number = scratch, number
        self.plan = json.loads((scratch / "plan").read_text())
        self.stderr = os.dup(2)
        self.errors: list[str] = []
        self.reports: list[Any] = []

    def pytest_collectreport(self, report: Any) -> None:
        if report.failed:
            self.errors.append(f"cannot collect {report.nodeid}:\n{shorten(report.longreprtext)}")

    def pytest_runtest_logreport(self, report: Any) -> None:
        self.reports.append(report)

    def claim(self, items: list[Any]) -> Iterator[Any]:
        # Neighbouring tests compile the same kernels, so the workers start far apart.
        first = len(items) * self.number // self.plan["jobs"]
        finished = read_journal(self.scratch, self.number)
        for item in items[first:] + items[:first]:
            owner = self.scratch / hashlib.sha256(item.nodeid.encode()).hexdigest()
            with suppress(FileExistsError):
                owner.symlink_to(str(self.number))
            if os.readlink(owner) == str(self.number) and item.nodeid not in finished:
                yield item

    def run(self, item: Any, following: Any) -> None:
        write_journal(self.scratch, self.number, item.nodeid, Result("started"))
        self.reports.clear()
        faulthandler.dump_traceback_later(self.plan["timeout"], exit=True, file=self.stderr)
        item.ihook.pytest_runtest_protocol(item=item, nextitem=following)
        faulthandler.dump_traceback_later(self.plan["timeout"], exit=True, file=self.stderr)  # A failure cancels it.
        error = context_error()
        faulthandler.cancel_dump_traceback_later()

        stderr = self.reports[-1].capstderr
        failures = [report.longreprtext for report in self.reports if report.failed][:1]
        if error:
            failures.append(f"the test left CUDA error {error} in the context")
        passed = any(report.passed and report.when == "call" for report in self.reports)
        outcome = "failed" if failures else "passed" if passed else "skipped"
        answered = any(TRACE in report.capstderr for report in self.reports)
        message = shorten("\n".join([*failures, stderr])) if failures else ""
        write_journal(self.scratch, self.number, item.nodeid, Result(outcome, answered, message))
        if error:
            os._exit(1)

    def pytest_runtestloop(self, session: Any) -> bool:
        only = set(self.plan["only"] or [])
        items = [item for item in session.items if not only or item.nodeid in only]
        collected = {"tests": [item.nodeid for item in items], "errors": self.errors}
        (self.scratch / f"collected-{self.number}").write_text(json.dumps(collected))
        mine = self.claim(items)
        item = next(mine, None)
        while item is not None and time.time() < self.plan["deadline"]:
            following = next(mine, None)
            self.run(item, following)
            item = following
        (self.scratch / f"done-{self.number}").touch()
        return True


def work(scratch: str, number: str, *arguments: str) -> int:
    import pytest

    sys.path[0] = os.getcwd()  # As `python -m pytest` has it.
    fixed = ["--capture=fd", "--tb=short", "--no-summary", "-qq", "-p", "no:cacheprovider", "-p", "no:xdist"]
    return int(pytest.main([*arguments, *fixed], plugins=[Worker(Path(scratch), int(number))]))


def run_tests(options: argparse.Namespace, library: Path | None, only: list[str] | None) -> Run:
    with tempfile.TemporaryDirectory() as scratch:
        return Run(options, library, only, Path(scratch), time.time() + options.time_limit).start()


def compare(options: argparse.Namespace) -> int:
    ours = run_tests(options, options.drop_in, None)
    counts = Counter(result.outcome for result in ours.results.values())
    answered = sum(result.answered for result in ours.results.values())
    failed = sorted(name for name, result in ours.results.items() if result.outcome == "failed")
    print(f"The drop-in answered in {answered} of {len(ours.results)} tests, and {len(failed)} failed.", flush=True)

    problems = ours.problems
    theirs = dict.fromkeys(failed, Result())
    if failed:
        rerun = run_tests(options, options.cusparse, failed)
        theirs |= rerun.results
        problems |= rerun.problems
    both = [name for name in failed if theirs[name].outcome == "failed"]
    only_ours = [name for name in failed if theirs[name].outcome != "failed"]
    if not answered:
        problems.add("the drop-in never answered")
    if not counts["passed"]:
        problems.add("no test passed")
    if counts["not run"]:
        problems.add(f"{counts['not run']} tests were not run")
    if any(result.outcome == "not run" for result in theirs.values()):
        problems.add("not every failure was rerun on cuSPARSE")
    if any(result.answered for result in theirs.values()):
        problems.add("the drop-in answered in the place of cuSPARSE too")

    for name in only_ours:
        print(f"only ours: {name} ({theirs[name].outcome} on cuSPARSE)")
    print(
        f"{counts['passed']} passed, {counts['skipped']} skipped, {len(both)} fail on both, "
        f"{len(only_ours)} fail only on ours",
        flush=True,
    )
    for problem in sorted(problems):
        print(f"compare-client: {problem}", file=sys.stderr)
    if options.log:
        for title, names in ("only ours", only_ours), ("both", both):
            for name in names:
                print(f"== {title}: {name}\n{ours.results[name].message}\n", file=options.log)
                if title == "both":  # It may have failed there for another reason.
                    print(f"-- on cuSPARSE:\n{theirs[name].message}\n", file=options.log)
        options.log.close()
    return 2 if problems else 1 if only_ours else 0


def existing(text: str) -> Path:
    if not text or not Path(text).exists():
        raise argparse.ArgumentTypeError(f"'{text}' does not exist")
    return Path(text).absolute()


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    built = str(Path(__file__).resolve().parents[1] / "build/cuda/lib/compat/libcusparse.so.12")
    add = parser.add_argument
    add("--drop-in", type=existing, default=built, metavar="LIBRARY", help="ours [the cuda target's]")
    add("--cusparse", type=existing, metavar="LIBRARY", help="NVIDIA's [whichever the client loads]")
    add("--programs", action="store_true", help="the tests are the folder's executables: status 0 passes, 77 skips")
    add("--failure-text", action="append", default=[], metavar="TEXT", help="a program that prints this has failed")
    add("-j", "--jobs", type=int, default=4, help="tests at a time [4]")
    add("--timeout", type=float, default=120, metavar="SECONDS", help="a test that takes longer has failed [120]")
    add("--time-limit", type=float, default=86400, metavar="SECONDS", help="for each library; no test starts later")
    add("--log", type=argparse.FileType("w"), metavar="FILE", help="for the failures' messages on each library")
    add("folder", type=existing, help="where the tests are, and are run")
    add("arguments", nargs=argparse.REMAINDER, help="for pytest")
    options = parser.parse_args()
    if not options.folder.is_dir():
        parser.error(f"{options.folder} is not a folder")
    if min(options.jobs, options.timeout, options.time_limit) <= 0:
        parser.error("--jobs, --timeout and --time-limit must be positive")
    if options.programs and options.arguments:
        parser.error("--programs takes nothing after the folder")
    return compare(options)


if __name__ == "__main__":
    sys.exit(work(*sys.argv[2:]) if sys.argv[1:2] == ["--worker"] else main())
