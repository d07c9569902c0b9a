"""`dss diagnose` in a new process, beside one that only imports the libraries it stands on."""

import compileall
import json
import sys
import tempfile
from collections.abc import Sequence

from benchmarks.measure import DSS, EXAMPLES, ROOT, SHARED, Row, Usage, process, skipped

IMPORTS = "importing its libraries"
PANORAMICS = SHARED / "data" / "caries-panoramic"


def imports() -> float:
    """Also writes the bytecode that an install would have, which a checkout may lack."""
    for folder in ("dss", "plugins"):
        compileall.compile_dir(ROOT / folder, quiet=1)
    libraries = "import typer, pluggy, yaml, numpy, PIL.Image, ai_edge_litert.interpreter"
    return process([sys.executable, "-c", libraries], 7).seconds


def first_run(command: Sequence[object]) -> Usage:
    """A run that finds nothing cached but the bytecode which pip writes."""
    with tempfile.TemporaryDirectory() as empty:
        return process(command, env=dict.fromkeys(("HOME", "XDG_CACHE_HOME", "NUMBA_CACHE_DIR"), empty))


def run() -> list[Row]:
    floor = imports()
    rows = [*_both("symptoms only", [], floor, 1 / 2)]
    rows += _both("with a periapical", ["--image", EXAMPLES / "periapical.png", "--spacing", "0.05"], floor, 1 / 8)
    if panoramic := min(PANORAMICS.rglob("*.jpg"), default=None):
        return rows + _both("with a panoramic", ["--image", panoramic], floor, 1 / 5)
    return [*rows, skipped("dss diagnose, with a panoramic", "needs the shared data: set DSS_SHARED")]


def _both(name: str, options: Sequence[object], floor: float, target: float) -> list[Row]:
    command = [*DSS, "diagnose", "--symptoms", EXAMPLES / "symptoms.yaml", "--format", "json", *options]
    first, later = first_run(command), process(command, 3 if options else 7)
    report = json.loads(later.out)
    assert json.loads(first.out) == report
    assert report["findings"] or not options, report["abstentions"]
    return [
        Row(f"dss diagnose, {name}", later.seconds, IMPORTS, floor, target, later.peak_mb, 300),
        Row(f"dss diagnose, {name}, first run ever", first.seconds, IMPORTS, floor, None, first.peak_mb),
    ]
