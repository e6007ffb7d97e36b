#!/usr/bin/env python3
"""Times every operator, topic of built-ins, format and query through each interface, and ranks them.

quoin-bench lists the jobs, from the registry. A job is a graph and an action:

    cook NODES    cooks each of those nodes, and times the last
    write NAME    writes the first output to memory, as a file of that name
    read NAME     reads that back
    bake          bakes the first output
    query NAME    builds a tree, or asks it a batch with a query for each point of the second output
    call NAME     makes a single call for each such point

Each interface has a runner, which takes a line of action, argument, graph file and the graph's three params. It answers
with the milliseconds and a check of the result, on which all must agree, or with an empty line if it cannot do the job.
"""

import argparse
import functools
import json
import math
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import NamedTuple

ROOT = Path(__file__).resolve().parents[2]
BENCH, QUOIN = ROOT / "build/quoin-bench", ROOT / "build/quoin"
CSHARP = (ROOT / "scripts/csharp", "bench/csharp/Bench.csproj", "jobs")
RUNNERS: dict[str, tuple[str | Path, ...]] = {
    "c": (BENCH, "--threads", "1", "--run-jobs"),
    "threads": (BENCH, "--threads", "2", "--run-jobs"),
    "dotnet": ("env", "RUNTIMES=.NET", *CSHARP),
    "mono": ("env", "RUNTIMES=Mono", *CSHARP),
    "node": ("node", ROOT / "web/bench/jobs.js"),
}
MOST_RUNS, SECONDS_PER_TIMING = 30, 0.25
LONG_MS = 3000  # a job that takes longer is run once


class Job(NamedTuple):
    name: str
    action: str
    argument: str
    graph: Path


class Subject(NamedTuple):
    title: str
    side: int
    shuffles: int
    mesh: str = ""


class Answer(NamedTuple):
    ms: float
    check: str | None
    elements: int = 0


SUBJECTS = [
    Subject("100", 10, 0),
    Subject("10k", 100, 0),
    Subject("10k-shuffled", 100, 1),
    Subject("1M", 1000, 0),
    Subject("1M-shuffled", 1000, 1),
]


def list_jobs(folder: Path) -> list[Job]:
    jobs = []
    for index, record in enumerate(subprocess.check_output([BENCH, "--list-jobs"], text=True).split("\f")[:-1]):
        head, graph = record.split("\n", 1)
        name, action, argument = head.split("\t")
        jobs.append(Job(name, action, argument, folder / f"{index}.quoin"))
        jobs[-1].graph.write_text(graph)
    return jobs


@functools.cache
def runner(interface: str) -> subprocess.Popen[str]:
    return subprocess.Popen(RUNNERS[interface], stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True)


def run(interface: str, job: Job, on: Subject) -> Answer | None:
    if interface == "cli":
        return run_command_line(job, on)
    process = runner(interface)
    assert process.stdin and process.stdout
    print(job.action, job.argument, job.graph, on.side, on.shuffles, on.mesh, sep="\t", file=process.stdin, flush=True)
    line = process.stdout.readline()
    if not line:
        sys.exit(f"{interface} ended at {job.name}, on {on.title}")
    fields = line.split()
    return Answer(float(fields[0]), fields[1], *map(int, fields[2:])) if fields else None


def run_command_line(job: Job, on: Subject) -> Answer | None:
    """The times are those of its profile, so they hold the first touch of all memory, and the disk."""

    def profile(*arguments: str | Path) -> dict[str, list[dict[str, str]]]:
        command: list[str | Path] = [QUOIN, "cook", "--threads", "1", "--profile", "1", "--json", *arguments]
        return dict(json.loads(subprocess.run(command, capture_output=True, check=False).stdout or "{}"))

    graph = (job.graph, f"--set=n={on.side}", f"--set=shuffles={on.shuffles}", f"--set=mesh={on.mesh}")
    rows: list[dict[str, str]] = []
    if job.action == "cook":
        rows = [node for node in profile(*graph).get("nodes", []) if node["op"] == job.name.split()[0]]
    elif job.action in ("write", "read"):
        path = job.graph.with_name(job.argument)
        rows = profile(*graph, "-o", path).get("outputs", [])
        if job.action == "read":
            rows = profile("-e", f"read(path: {json.dumps(str(path))})").get("nodes", [])
    return Answer(float(rows[-1]["ms"]), None) if rows else None


def best_of(interface: str, job: Job, on: Subject) -> Answer | None:
    answers: list[Answer] = []
    start = time.monotonic()
    while len(answers) < 2 or (len(answers) < MOST_RUNS and time.monotonic() - start < SECONDS_PER_TIMING):
        answer = run(interface, job, on)
        if not answer or answer.ms > LONG_MS:
            return answer
        answers.append(answer)
    return min(answers, key=lambda each: each.ms)


def measure(others: list[str], job: Job, on: Subject) -> dict[str, float]:
    """For C the nanoseconds per element, and for each other interface the time of C divided by its own."""
    native = best_of("c", job, on)
    if not native:
        return {}
    figures = {"c": native.ms * 1e6 / native.elements}
    for name in others:
        if (answer := best_of(name, job, on)) and answer.ms > 0:
            figures[name] = native.ms / answer.ms
            if answer.check not in (None, native.check):
                print(f"{job.name}, on {on.title}: {name} gives {answer.check}, not {native.check}", file=sys.stderr)
    print(job.name, on.title, *(f"{name}={value:.3g}" for name, value in figures.items()), sep="\t", file=sys.stderr)
    return figures


def print_table(title: str, subjects: list[Subject], rows: dict[str, list[float]], highest_first: bool) -> None:
    def line(name: str, cells: list[str]) -> None:
        print(f"{name:40}", *(f"{cell:>13}" for cell in cells))

    def known(values: list[float]) -> list[float]:
        return [value for value in values if not math.isnan(value)]

    rows = {name: values for name, values in rows.items() if known(values)}
    line(f"\n{title:40}", [subject.title[-13:] for subject in subjects])
    for name in sorted(rows, key=lambda name: known(rows[name])[-1], reverse=highest_first):
        line(name, [f"{value:.{2 if value < 10 else 0}f}" for value in rows[name]])
    line("median", [f"{statistics.median(known(list(column)) or [math.nan]):.2f}" for column in zip(*rows.values())])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("words", nargs="*", help="run only the jobs whose names hold one of these")
    parser.add_argument(
        "--through", nargs="+", default=[], choices=[*list(RUNNERS)[1:], "cli"], help="interfaces beside C"
    )
    parser.add_argument("--sizes", nargs="+", choices=[subject.title for subject in SUBJECTS])
    parser.add_argument("--meshes", nargs="+", type=Path, default=[], help="files to shuffle, in place of the sizes")
    options = parser.parse_args()
    subjects = [Subject(path.name, 100, 1, str(path.resolve())) for path in options.meshes]
    subjects = subjects or [subject for subject in SUBJECTS if not options.sizes or subject.title in options.sizes]
    with tempfile.TemporaryDirectory() as folder:
        jobs = [job for job in list_jobs(Path(folder)) if any(word in job.name for word in options.words or [""])]
        figures = {job.name: [measure(options.through, job, subject) for subject in subjects] for job in jobs}
    for name in ["c", *options.through]:
        rows = {job: [cell.get(name, math.nan) for cell in cells] for job, cells in figures.items()}
        print_table(
            "C, ns per element" if name == "c" else f"C's time over that of {name}", subjects, rows, name == "c"
        )


if __name__ == "__main__":
    main()
