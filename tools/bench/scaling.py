"""How time and memory grow with a function, with a module, and with the workers."""

import random
import statistics
from dataclasses import dataclass
from pathlib import Path

from bench.measure import measure, peak_megabytes

TURNS = 3
LIMIT_SECONDS = 60


def function_text(name: str, size: int, seed: int, is_changed: bool) -> str:
    """Random arithmetic, loads, stores and calls. A tenth of the way down, x - usub.sat(x, y) becomes umin(x, y)."""
    draws = random.Random(seed)
    values, lines = ["%a", "%b"], list[str]()
    for index in range(size):
        x, y, value = values[-1], draws.choice(values[-8:]), f"%v{index}"
        place = f"%at{index} = getelementptr inbounds i32, ptr %p, i64 {draws.randrange(16)}"
        forms = [
            [f"{value} = {draws.choice(['add', 'sub', 'xor', 'mul'])} i32 {x}, {y}"],
            [f"{value} = add i32 {x}, {draws.randrange(1, 100)}"],
            [f"%c{index} = icmp ult i32 {x}, %b", f"{value} = select i1 %c{index}, i32 {x}, i32 %a"],
            [place, f"%l{index} = load i32, ptr %at{index}", f"{value} = add i32 {x}, %l{index}"],
            [place, f"store i32 {x}, ptr %at{index}", f"{value} = xor i32 {x}, %a"],
            [f"{value} = call i32 @outside(i32 {x})"],
        ]
        form = draws.choices(forms, [8, 4, 2, 2, 2, 1])[0]
        if index == size // 10:
            short = [f"{value} = call i32 @llvm.umin.i32(i32 {x}, i32 %b)"]
            long = [f"%over = call i32 @llvm.usub.sat.i32(i32 {x}, i32 %b)", f"{value} = sub i32 {x}, %over"]
            form = short if is_changed else long
        lines += form
        values.append(value)
    body = "".join(f"  {line}\n" for line in lines)
    return f"define i32 @{name}(i32 noundef %a, i32 noundef %b, ptr noundef %p) {{\n{body}  ret i32 {values[-1]}\n}}\n"


@dataclass(frozen=True)
class Load:
    functions: int
    size: int
    workers: int = 1

    def command(self, lockstep: str, scratch: Path) -> list[str]:
        paths = [scratch / f"{self.functions}-{self.size}-{side}.ll" for side in ("before", "after")]
        for is_changed, path in enumerate(paths):
            functions = (function_text(f"f{n}", self.size, n, bool(is_changed)) for n in range(self.functions))
            path.write_text("declare i32 @outside(i32)\n" + "".join(functions))
        flags = ["--no-cache", f"--timeout={LIMIT_SECONDS}", f"--jobs={self.workers}"]
        return [lockstep, "check", *flags, *map(str, paths)]


COMPARISONS = (
    ("5 functions of 200 values, and of 2,000", Load(5, 200), Load(5, 2000)),
    ("5 functions of 2,000 values, and of 20,000", Load(5, 2000), Load(5, 20000)),
    ("a module of 50 functions, and of 500", Load(50, 40), Load(500, 40)),
    ("500 functions on two workers, and on one", Load(500, 40, 2), Load(500, 40, 1)),
)


def report(lockstep: str, scratch: Path) -> int:
    """Each time is a median, and the two loads of a row take turns."""
    print(f"{'':44}{'seconds':>24}{'ratio':>7}{'MB':>16}{'ratio':>7}")
    for title, *loads in COMPARISONS:
        commands = [load.command(lockstep, scratch) for load in loads]
        turns = [[measure(command, LIMIT_SECONDS) for command in commands] for _ in range(TURNS)]
        if any(run.status != 0 for turn in turns for run in turn):
            print(f"{title}: not proved")
            return 1
        seconds = [statistics.median(turn[side].seconds for turn in turns) for side in (0, 1)]
        megabytes = [peak_megabytes(command, LIMIT_SECONDS) for command in commands]
        print(
            f"{title:44}{seconds[0]:12.4f}{seconds[1]:12.4f}{seconds[1] / seconds[0]:7.2f}"
            f"{megabytes[0]:8.1f}{megabytes[1]:8.1f}{megabytes[1] / megabytes[0]:7.2f}",
            flush=True,
        )
    return 0
