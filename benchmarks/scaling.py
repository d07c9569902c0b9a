"""Ten times the rules, cases, pixels or voxels, beside ten runs of the small job."""

import random
import tempfile
from collections.abc import Callable
from functools import partial
from pathlib import Path

import numpy as np

import dss
from benchmarks.charts import write_charts
from benchmarks.images import larger_film, larger_volume
from benchmarks.measure import Row, seconds
from dss.batch import run_batch
from dss.knowledge.base import parse_cached, parse_rules

TARGET = 10 / 12
INPUTS, TERMS = 8, 4

Job = Callable[[], object]


def run() -> list[Row]:
    dss.compile_now()
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        jobs: dict[str, Callable[[int], Job]] = {
            "Load 6,650 random rules, and answer": _loading,
            "6,650 random rules, 10,000 cases": _rules,
            "665 rules, 1,000,000 cases": _cases,
            "A table of 5,000 charts": partial(_table, folder),
            "A periapical of 10 times the pixels": lambda times: _image(*larger_film(folder, times)),
            "A CBCT of 10 times the voxels": lambda times: _image(larger_volume(folder, times), None),
        }
        return [
            Row(work, seconds(make(10), 1), "10 runs at a tenth", 10 * seconds(make(1), 2), TARGET)
            for work, make in jobs.items()
        ]


def _files(times: int) -> dict[str, str]:
    """The shipped rules and one more block. Its rules are random, so the engine finds little to merge."""
    draw = random.Random(0)
    terms = ", ".join(f"t{n}: bell of width 17 at {40 * n}" for n in range(TERMS))
    lines = ["version: 1", "inputs:"]
    lines += [f"  x{n}: {{from: age, range: [0, 120], terms: {{{terms}}}}}" for n in range(INPUTS)]
    lines += ["outputs:", "  y: {terms: {low: falls from 0 to 1, high: rises from 0 to 1}}", "rules:"]
    for number in range(665 * times):
        row = " | ".join(f"t{draw.randrange(TERMS)}" for _ in range(INPUTS))
        lines.append(f"  {number}: {row} -> {draw.choice(['low', 'high'])}")
    return {**dss.load_rules().texts, "random.yaml": "\n".join(lines)}


def _loading(times: int) -> Job:
    files = _files(times)

    def load() -> object:
        parse_cached.cache_clear()
        return parse_rules(files)["random"].evaluate(np.full(INPUTS, 50))

    return load


def _rules(times: int) -> Job:
    x = np.random.default_rng(0).uniform(0, 120, (10_000, INPUTS))
    return partial(parse_rules(_files(times))["random"].evaluate, x)


def _cases(times: int) -> Job:
    return partial(dss.load_rules()["pulpitis"].evaluate, np.random.default_rng(0).random((100_000 * times, 8)))


def _table(folder: Path, times: int) -> Job:
    return partial(run_batch, write_charts(folder / "cases.csv", 500 * times), folder / "out.csv", jobs=1)


def _image(path: Path, spacing: float | None) -> Job:
    def analyze() -> None:
        analysis = dss.analyze(path, spacing=spacing)
        assert analysis.marks and "failed" not in str(analysis.abstentions), analysis.abstentions

    return analyze
