#!/usr/bin/env python3
"""Times Quoin beside its peers, in one run, and prints the ratios as a Markdown table.

compare.py [CASE...]. The peers come from peers/setup, which is run first; it needs root, micromamba and npm.
"""

import subprocess
import sys
from pathlib import Path
from typing import NamedTuple

HERE = Path(__file__).resolve().parent
QUOIN = HERE.parent / "build" / "quoin-bench"
WITHOUT_PEER = {"wrangle_compile"}


class Row(NamedTuple):
    case: str
    who: str
    threads: int
    ms: float


def timed(*command: str | Path) -> list[Row]:
    """Shows each raw row, with its result counts, on standard error."""
    text = subprocess.run(command, stdout=subprocess.PIPE, text=True, check=True).stdout
    print(text, end="", file=sys.stderr)
    fields = [line.split("\t") for line in text.splitlines() if "\t" in line]
    return [Row(case, who, int(threads), float(ms)) for case, who, threads, ms, _ in fields]


def fastest(rows: list[Row], threads: int) -> Row:
    return min((row for row in rows if row.threads <= threads), key=lambda row: row.ms)


def compare_binding(case: str) -> str:
    """Here C is the baseline, and each C# runtime gets a row."""
    native = fastest(timed(QUOIN, case), 2)
    rows = timed(HERE.parent / "scripts" / "csharp", "bench/csharp/Bench.csproj", case)
    return "\n".join(f"| {case}, {r.who} | C | {native.ms:.4g} | {r.ms:.3g} | {native.ms / r.ms:.2f} | |" for r in rows)


def compare_web() -> str:
    """C on one thread is the baseline, and each example gets a row."""
    pairs = zip(timed(QUOIN, "--threads", "1", "web_examples"), timed("node", HERE.parent / "web/bench/examples.js"))
    return "\n".join(f"| {c.case}, in Node | C | {c.ms:.4g} | {js.ms:.3g} | | {c.ms / js.ms:.2f} |" for c, js in pairs)


def compare(case: str) -> str:
    if case == "web_examples":
        return compare_web()
    if case.startswith("binding_"):
        return compare_binding(case)
    rows = timed(QUOIN, "--threads", "1", case) + timed(QUOIN, "--threads", "2", case)
    ours = [row for row in rows if row.who == "quoin"]
    if case in WITHOUT_PEER:
        return f"| {case} | | | {fastest(ours, 2).ms:.3g} | | |"
    theirs = [row for row in rows if row.who != "quoin"] or timed(HERE / "peers" / "run", case)
    theirs = [row for row in theirs if row.case == case]
    peer, quoin = fastest(theirs, 2), fastest(ours, 2)
    alone = fastest(theirs, 1).ms / fastest(ours, 1).ms
    return f"| {case} | {peer.who} | {peer.ms:.4g} | {quoin.ms:.3g} | {peer.ms / quoin.ms:.1f} | {alone:.1f} |"


def main() -> None:
    subprocess.run([HERE / "peers" / "setup"], check=True)
    cases = sys.argv[1:] or subprocess.check_output([QUOIN, "--list"], text=True).split()
    table = [compare(case) for case in cases]
    print("| Case | Fastest peer | Peer ms | Quoin ms | Ratio | Ratio, one thread |")
    print("| --- | --- | ---: | ---: | ---: | ---: |")
    print("\n".join(table))


if __name__ == "__main__":
    main()
