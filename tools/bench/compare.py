"""Times each path natively, under libfaketime and under seedpin, and prints the ratios.

Usage: compare.py BUILD_FOLDER [PATTERN]
"""

import os
import re
import statistics
import subprocess
import sys
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

ROUNDS = 9


@dataclass(frozen=True)
class Setup:
    """A way to start a workload."""

    preload: str = ""
    variables: tuple[str, ...] = ()
    launcher: tuple[str, ...] = ()

    def measure(self, workloads: Path, name: str) -> float:
        target = "CHILD_PRELOAD" if name == "start the first process" else "LD_PRELOAD"
        preload = [f"{target}={self.preload}"] if self.preload else []
        # Which core the kernel picks for a new thread or process outweighs what is measured.
        one_core = [] if "threads" in name else ["taskset", "-c", str(max(os.sched_getaffinity(0)))]
        start = [*one_core, "env", *preload, *self.variables, *self.launcher]
        return float(subprocess.check_output([*start, workloads, name], stdin=subprocess.DEVNULL))


@dataclass(frozen=True)
class Target:
    text: str
    limit: Callable[[float, float], float]


def of_native(ratio: float) -> Target:
    return Target(f"{ratio}x native", lambda native, _: native * ratio)


def of_peer(ratio: float) -> Target:
    return Target(f"{ratio:.2g}x libfaketime", lambda _, peer: peer * ratio)


HALF_THE_OVERHEAD = Target("half libfaketime's overhead", lambda native, peer: (native + peer) / 2)

PATHS: dict[str, Target | None] = {
    "clock_gettime": of_native(0.4),
    "gettimeofday": of_native(0.4),
    "time": of_peer(0.15),
    "wall spin, not alone": None,
    "wall spin, 2 threads": None,
    "wall spin, 64 threads": None,
    "monotonic read": of_native(1.2),
    "rand": of_native(0.5),
    "rand, 2 threads": of_native(0.5),
    "rand, 64 threads": None,
    "getrandom, 2 threads": None,
    "getrandom, 64 threads": None,
    "getrandom, 16 B": of_peer(0.2),
    "getrandom, 1000 B": None,
    "getrandom, 1 MiB": of_peer(1 / 12),
    "/dev/urandom, 16 B": None,
    "/dev/urandom, 1 MiB": of_peer(1 / 12),
    "read": of_native(1.05),
    "write": of_native(1.05),
    "open, close": of_native(1.05),
    "stat": of_native(1.2),
    "open, read, close": None,
    "pipe write, read": None,
    "mutex lock, unlock": None,
    "start, join a thread": of_native(1.1),
    "start a process": HALF_THE_OVERHEAD,
    "start the first process": HALF_THE_OVERHEAD,
    "resident KiB": Target("native + 256", lambda native, _: native + 256),
}


def make_setups(build: Path) -> dict[str, Setup]:
    faketime = next(Path("/usr/lib").glob("*/faketime/libfaketime.so.1"), None)
    if faketime is None:
        sys.exit("libfaketime is not installed")
    pin = ("TEST_SEED=1", "TEST_EPOCH=1710000000")
    seeded = ("FAKERANDOM_SEED=0x12345678", "FAKETIME_DONT_FAKE_MONOTONIC=1")
    return {
        "native": Setup(),
        "offset": Setup(str(faketime), (*seeded, "FAKETIME=-1000d")),
        "frozen": Setup(str(faketime), (*seeded, "FAKETIME=2024-03-09 16:00:00")),
        "preload": Setup(str(build / "lib/libseedpin.so"), pin),
        "run": Setup("", pin, (str(build / "bin/seedpin"), "run", "--quiet", "--")),
    }


def compare(build: Path, setups: dict[str, Setup], name: str) -> str:
    """One row. The setups take turns, so that a slow spell of the machine hits them all."""
    workloads = build / "bench/workloads"
    rounds = [
        {key: way.measure(workloads, name) for key, way in setups.items()} for _ in range(ROUNDS)
    ]
    median = {key: statistics.median(times[key] for times in rounds) for key in setups}
    native, peer = median["native"], min(median["offset"], median["frozen"])
    # Under `seedpin run` no process is the first to have the library.
    ways = ["preload"] if name == "start the first process" else ["preload", "run"]
    own = max(median[way] for way in ways)
    run = f"{median['run']:.1f}" if "run" in ways else "-"
    target = PATHS[name]
    verdict = ""
    if target:
        verdict = f"{'met' if own <= target.limit(native, peer) else 'MISSED'}: {target.text}"
    return (
        f"{name:24}{native:11.1f}{peer:12.1f}{median['preload']:11.1f}{run:>12}"
        f"{own / native:9.3f}{own / peer:14.3f}  {verdict}"
    )


def main() -> None:
    build = Path(sys.argv[1]).resolve()
    pattern = sys.argv[2] if len(sys.argv) > 2 else ""
    setups = make_setups(build)
    print(f"Nanoseconds per call, median of {ROUNDS} rounds. Ratios use seedpin's slower column.")
    print(
        f"{'':24}{'native':>11}{'libfaketime':>12}{'LD_PRELOAD':>11}{'seedpin run':>12}"
        f"{'/ native':>9}{'/ libfaketime':>14}  target"
    )
    for name in PATHS:
        if re.search(pattern, name):
            print(compare(build, setups, name), flush=True)


if __name__ == "__main__":
    main()
