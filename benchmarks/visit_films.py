"""A full-mouth series and a panoramic, sent to `dss serve` as the page sends them. It needs two idle cores."""

import os
import time
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import httpx

from benchmarks.measure import SHARED, Row, skipped
from benchmarks.service import serving
from dss.knowledge.base import SHIPPED

PERIAPICALS = 18
UPLOADS_AT_ONCE = 2
RUNS = 3
WORK = f"{PERIAPICALS} periapicals and a panoramic on two cores, by the wall clock"


def run() -> list[Row]:
    periapicals, panoramics = (
        sorted(SHARED.glob(f"data/caries-{kind}/images/*")) for kind in ("periapical", "panoramic")
    )
    cores = sorted(os.sched_getaffinity(0))
    if len(cores) < 2 or not panoramics:
        return [skipped(WORK, "needs two cores and the shared data: set DSS_SHARED")]
    films = [*periapicals[:PERIAPICALS], panoramics[0]]
    two, one = (_arrivals(films, cores[:count]) for count in (2, 1))
    return [
        Row(WORK, two[-1], "one core", one[-1], target=1.7),
        Row("The first film's marks among them", two[0], "a film's share of one core's time", one[-1] / len(films), 1),
    ]


def _arrivals(films: Sequence[Path], cores: Sequence[int]) -> list[float]:
    """The seconds after which each answer came, in the quickest run. The server inherits the cores."""
    os.sched_setaffinity(0, cores)
    with serving(SHIPPED) as server, httpx.Client(trust_env=False, timeout=300) as client:
        client.base_url = f"http://127.0.0.1:{server.port}"

        def upload(film: Path) -> float:
            held = client.post("/v1/images", files={"image": film.read_bytes()}).raise_for_status().json()["id"]
            answered = time.perf_counter()
            client.get(f"/v1/images/{held}/thumbnail").raise_for_status()
            return answered

        def drop() -> list[float]:
            start = time.perf_counter()
            with ThreadPoolExecutor(UPLOADS_AT_ONCE) as pool:
                return sorted(answered - start for answered in pool.map(upload, films))

        return min((drop() for _ in range(RUNS)), key=max)
