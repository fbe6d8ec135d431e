"""Runs lockstep and Alive2 in turn on each pair of a folder, each in a process of its own."""

import json
import re
import statistics
from collections import Counter
from dataclasses import dataclass
from graphlib import CycleError, TopologicalSorter
from pathlib import Path

from bench.measure import measure

VERDICTS = ("valid", "bounded", "unknown", "invalid", "crashed")
DECIDED = {"valid", "invalid"}
SHOWN = 5
# Alive2 refuses most of what clang makes over these, so it is given a second try without them.
BEYOND_ALIVE2 = re.compile(r", !(tbaa|tbaa\.struct|noalias|alias\.scope) !\d+| noalias(?=[ ,)])| captures\([^n][^)]*\)")


@dataclass(frozen=True)
class Answer:
    verdict: str
    seconds: float
    reason: str = ""


def ask_lockstep(program: str, files: list[Path], timeout: int) -> Answer:
    flags = ["--json", "--no-cache", "--jobs=1", f"--timeout={timeout}"]
    run = measure([program, "check", *flags, *map(str, files)], 7 * timeout + 10)
    rows = [json.loads(line) for line in run.output.splitlines() if line.startswith("{")]
    if run.status not in (0, 1, 3) or not rows:
        return Answer("crashed", run.seconds, run.output.partition("\n")[0])
    worst = max(rows, key=lambda row: VERDICTS.index(row["verdict"]))
    return Answer(worst["verdict"], run.seconds, worst.get("reason", ""))


def loops(module: str) -> bool:
    order: TopologicalSorter[tuple[int, str]] = TopologicalSorter()
    function, block = 0, ""
    for line in module.splitlines():
        if line.startswith("define "):
            function, block = function + 1, ""
        elif label := re.match(r"([-\w.$]+):", line):
            block = label[1]
        order.add((function, block), *((function, name) for name in re.findall(r"label %([-\w.$]+)", line)))
    try:
        order.prepare()
    except CycleError:
        return True
    return False


def run_alive2(program: str, files: list[Path], timeout: int, unrolls: bool) -> Answer:
    flags = [f"--smt-to={1000 * timeout}", *(["--src-unroll=2", "--tgt-unroll=2"] if unrolls else [])]
    run = measure([program, *flags, *map(str, files)], timeout)
    counts = {kind: int(n) for n, kind in re.findall(r"^ +(\d+) (\S+) (?:transformations|errors)$", run.output, re.M)}
    if run.status is None:
        return Answer("unknown", run.seconds, "time limit")
    if counts.get("incorrect"):
        return Answer("invalid", run.seconds)
    if counts.get("correct") and sum(counts.values()) == counts["correct"]:
        return Answer("bounded" if unrolls else "valid", run.seconds)
    error = re.search(r"^ERROR: (.*)", run.output, re.MULTILINE)
    return Answer("unknown", run.seconds, error[1] if error else "no verdict")


def ask_alive2(program: str, files: list[Path], timeout: int, scratch: Path) -> Answer:
    """Only the second try is timed. What it refutes may be right with the annotations, so that does not count."""
    texts = [path.read_text(encoding="latin-1") for path in files]
    unrolls = any(map(loops, texts))
    answer = run_alive2(program, files, timeout, unrolls)
    if not answer.reason.startswith(("Unsupported metadata", "Unsupported attribute")):
        return answer
    copies = [scratch / f"plain{index}.ll" for index in range(len(texts))]
    for copy, text in zip(copies, texts):
        copy.write_text(BEYOND_ALIVE2.sub("", text), encoding="latin-1")
    second = run_alive2(program, copies, timeout, unrolls)
    return answer if second.verdict == "invalid" else second


def find_pairs(folder: Path) -> dict[str, list[Path]]:
    found: dict[str, list[Path]] = {}
    for path in sorted(folder.glob("*.ll")):
        if path.name.endswith(".src.ll"):
            name = path.name.removesuffix(".src.ll")
            found[name] = [path, folder / f"{name}.tgt.ll"]
        elif not path.name.endswith(".tgt.ll") and not path.with_suffix(".s").exists():
            found[path.stem] = [path]
    if not found:
        raise FileNotFoundError(f"there is no pair in '{folder}'")
    return found


def print_totals(answers: dict[str, dict[str, Answer]]) -> None:
    print(f"\n{'':10}" + "".join(f"{title:>10}" for title in (*VERDICTS, "median ms", "total s")))
    for tool, by_pair in answers.items():
        counts = Counter(answer.verdict for answer in by_pair.values())
        times = [answer.seconds for answer in by_pair.values()]
        cells = "".join(f"{counts[verdict]:10}" for verdict in VERDICTS)
        print(f"{tool:10}{cells}{1000 * statistics.median(times):10.1f}{sum(times):10.1f}")


def print_where_time_goes(ours: dict[str, Answer]) -> None:
    slowest = sorted(ours, key=lambda name: -ours[name].seconds)
    tenth = sum(ours[name].seconds for name in slowest[: max(1, len(slowest) // 10)])
    share = tenth / sum(answer.seconds for answer in ours.values())
    print(f"\nThe slowest tenth takes {share:.0%} of lockstep's time:")
    for name in slowest[:SHOWN]:
        print(f"{ours[name].seconds:8.3f} s  {name}: {ours[name].verdict}")
    reasons = Counter(re.sub(r" \(\S+:\d+\)", "", a.reason) for a in ours.values() if a.verdict == "unknown")
    if reasons:
        print("\nIts commonest reasons for unknown:")
    for reason, count in reasons.most_common(SHOWN):
        print(f"{count:8}  {reason}")


def print_ratios(ours: dict[str, Answer], theirs: dict[str, Answer]) -> None:
    agreed = [name for name, answer in ours.items() if answer.verdict in DECIDED & {theirs[name].verdict}]
    if agreed:
        ratio = statistics.geometric_mean(theirs[name].seconds / ours[name].seconds for name in agreed)
        print(f"\nOn the {len(agreed)} pairs that both decide, lockstep is {ratio:.1f} times as fast (geometric mean).")
    share = sum(answer.seconds for answer in ours.values()) / sum(answer.seconds for answer in theirs.values())
    print(f"In all it takes {share:.1%} of Alive2's time.")


def report(folder: Path, lockstep: str, alive2: str | None, timeout: int, scratch: Path) -> int:
    ours: dict[str, Answer] = {}
    theirs: dict[str, Answer] = {}
    faults = 0
    for name, files in find_pairs(folder).items():
        own = ours[name] = ask_lockstep(lockstep, files, timeout)
        if own.verdict == "crashed":
            faults += 1
            print(f"{name}: lockstep crashed: {own.reason}", flush=True)
        if alive2:
            peer = theirs[name] = ask_alive2(alive2, files, timeout, scratch)
            if {own.verdict, peer.verdict} == DECIDED:
                faults += 1
                print(f"{name}: lockstep says {own.verdict}, and Alive2 {peer.verdict}", flush=True)
    print_totals({"lockstep": ours, "Alive2": theirs} if theirs else {"lockstep": ours})
    print_where_time_goes(ours)
    if theirs:
        print_ratios(ours, theirs)
    return int(faults > 0)
