"""Makes pairs from C: one function, before and after one pass of LLVM's -O2.

Each function is cut out with its callees and optimized by itself, which keeps opt's dumps small.
"""

import random
import re
import shlex
import subprocess
from dataclasses import dataclass
from pathlib import Path

STEPS_OF_A_FUNCTION = 3
DUMP = re.compile(r"^(?:; )?\*\*\* IR Dump (Before|After) (\w+) on (.*?) \*\*\*\n", re.MULTILINE)


@dataclass(frozen=True)
class Step:
    pass_name: str
    before: str
    after: str


def instruction_count(module: str, function: str) -> int:
    head = re.search(rf"^define .*@{re.escape(function)}\(", module, re.MULTILINE)
    if not head:
        return 0
    return module.count("\n  ", head.start(), module.index("\n}", head.start()))


@dataclass(frozen=True)
class Maker:
    llvm: str
    cflags: str
    max_instructions: int
    writes_assembly: bool

    def tool(self, name: str, flags: list[str], module: str = "") -> subprocess.CompletedProcess[str]:
        command = [f"{name}-{self.llvm}", "-o", "-", *flags]
        return subprocess.run(command, input=module, capture_output=True, encoding="latin-1", check=True)

    def front_end(self, source: Path) -> str:
        flags = ["-O2", "-w", "-S", "-emit-llvm", "-Xclang", "-disable-llvm-passes", *shlex.split(self.cflags)]
        return self.tool("clang", [*flags, "-x", "c", str(source.absolute())]).stdout

    def extract(self, module: str, function: str, *flags: str) -> str:
        return self.tool("llvm-extract", ["-S", f"--func={function}", "--keep-const-init", *flags], module).stdout

    def steps(self, module: str, function: str) -> list[Step]:
        """Those of function and loop passes on that function."""
        flags = ["-disable-output", "-O2", "-print-changed=quiet", "-print-before-changed", "-print-module-scope"]
        done = self.tool("opt", [*flags, f"-filter-print-funcs={function}"], module)
        _, *fields = DUMP.split(done.stderr)
        dumps = list(zip(fields[0::4], fields[1::4], fields[2::4], fields[3::4]))
        steps = [
            Step(name.removesuffix("Pass"), before, after.partition("\n*** IR ")[0])
            for (_, _, _, before), (moment, name, unit, after) in zip(dumps, dumps[1:])
            if moment == "After" and not unit.startswith(("(", "["))
        ]
        return [s for s in steps if 0 < instruction_count(s.before, function) <= self.max_instructions]

    def write_assembly(self, module: str, function: str, stem: str) -> None:
        if 0 < instruction_count(module, function) <= self.max_instructions:
            alone = self.extract(module, function)
            Path(f"{stem}.ll").write_text(alone, encoding="latin-1")
            assembly = self.tool("llc", ["-O2", "-relocation-model=pic"], alone).stdout
            Path(f"{stem}.s").write_text(assembly, encoding="latin-1")

    def make(self, sources: list[Path], folder: Path, count: int, seed: int) -> int:
        """Returns how many pairs were written, which is fewer than `count` if the sources have no more."""
        draws = random.Random(seed)
        folder.mkdir(parents=True, exist_ok=True)
        functions = [
            (f"{number}-{source.stem}", module, name)
            for number, source in enumerate(sources)
            for module in [self.front_end(source)]
            for name in re.findall(r"^define (?!available_externally).*?@([\w.]+)\(", module, re.MULTILINE)
        ]
        draws.shuffle(functions)
        made = 0
        for unit, module, name in functions:
            if made == count:
                break
            with_callees = self.extract(module, name, "--recursive")
            steps = self.steps(with_callees, name)
            stem = f"{folder / unit}-{name}"
            for index in draws.sample(range(len(steps)), min(len(steps), STEPS_OF_A_FUNCTION, count - made)):
                step = steps[index]
                for side, text in (("src", step.before), ("tgt", step.after)):
                    path = Path(f"{stem}-{index}-{step.pass_name}.{side}.ll")
                    path.write_text(self.extract(text, name), encoding="latin-1")
                made += 1
            if self.writes_assembly:
                self.write_assembly(self.tool("opt", ["-S", "-O2"], with_callees).stdout, name, stem)
        return made
