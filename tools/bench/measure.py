"""The time and the memory of one whole process."""

import subprocess
import tempfile
import threading
import time
from dataclasses import dataclass


@dataclass(frozen=True)
class Measure:
    status: int | None  # None if it was stopped at the limit
    output: str
    seconds: float


def measure(command: list[str], limit: float) -> Measure:
    with tempfile.TemporaryFile("w+", errors="replace") as output:
        start = time.perf_counter()
        process = subprocess.Popen(command, stdin=subprocess.DEVNULL, stdout=output, stderr=output)
        alarm = threading.Timer(limit, process.kill)
        alarm.start()
        status = process.wait()
        seconds = time.perf_counter() - start
        alarm.cancel()
        output.seek(0)
        return Measure(status if seconds < limit else None, output.read(), seconds)


def peak_megabytes(command: list[str], limit: float) -> float:
    """Of its largest process. GNU time starts it, since a child of this one would inherit Python's peak."""
    return int(measure(["time", "--format=%M", *command], limit).output.split()[-1]) / 1024
