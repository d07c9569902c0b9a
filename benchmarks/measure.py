"""What every benchmark shares: the clock and the row it reports."""

import time
from collections.abc import Callable
from dataclasses import dataclass


@dataclass(frozen=True)
class Row:
    """One job, done by dss and by a peer in the same run. The target is the least `ratio` that we accept."""

    work: str
    ours: float
    peer_name: str
    peer: float
    target: float | None = None
    peak_mb: float | None = None

    @property
    def ratio(self) -> float:
        return self.peer / self.ours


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
