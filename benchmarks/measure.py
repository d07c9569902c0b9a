"""What every benchmark shares: the clock and the row it reports."""

import math
import os
import subprocess
import sys
import time
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).parents[1]
EXAMPLES = ROOT / "examples"
SHARED = Path(os.environ.get("DSS_SHARED", ROOT.parent / "shared"))
DSS = (sys.executable, "-m", "dss")


@dataclass(frozen=True)
class Row:
    """One job, done by dss and by a peer in the same run. The target is the least `ratio` that we accept."""

    work: str
    ours: float
    peer_name: str
    peer: float
    target: float | None = None
    peak_mb: float | None = None
    peak_limit_mb: float | None = None
    skipped: str = ""
    """Why nothing was measured."""

    @property
    def ratio(self) -> float:
        return self.peer / self.ours

    @property
    def met(self) -> bool:
        return self.ratio >= (self.target or 0) and (self.peak_mb or 0) <= (self.peak_limit_mb or math.inf)


def seconds(job: Callable[[], object], repeat: int = 5, number: int = 1) -> float:
    """The processor time of one warm call: the best of `repeat` runs of `number` calls."""
    job()
    best = float("inf")
    for _ in range(repeat):
        start = time.process_time()
        for _ in range(number):
            job()
        best = min(best, time.process_time() - start)
    return best / number


def skipped(work: str, reason: object) -> Row:
    return Row(work, math.nan, "", math.nan, skipped=str(reason))


@dataclass(frozen=True)
class Usage:
    """What a new process took. `seconds` is processor time, its children's included."""

    seconds: float
    wall: float
    peak_mb: float
    out: str


# A process starts with the peak memory of its parent, so a small one stands between.
_LAUNCHER = """
import os, sys, time
start = time.perf_counter()
_, status, used = os.wait4(os.posix_spawnp(sys.argv[1], sys.argv[1:], os.environ), 0)
peak = used.ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)
print("\\n", used.ru_utime + used.ru_stime, time.perf_counter() - start, peak, file=sys.stderr)
sys.exit(bool(status))
"""


def process(command: Sequence[object], repeat: int = 1, env: Mapping[str, str] | None = None) -> Usage:
    """The quickest of `repeat` runs of a command, with `env` added to the environment."""
    runs = []
    for _ in range(repeat):
        launch = [sys.executable, "-ISc", _LAUNCHER, *map(str, command)]
        done = subprocess.run(launch, env={**os.environ, **(env or {})}, capture_output=True, text=True)
        assert done.returncode == 0, done.stderr
        runs.append(Usage(*map(float, done.stderr.split()[-3:]), done.stdout))
    return min(runs, key=lambda usage: usage.seconds)
