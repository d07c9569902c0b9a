"""The other commands, each in a new process, on small and large inputs."""

import tempfile
from pathlib import Path

from benchmarks.charts import write_charts
from benchmarks.images import larger_film, larger_volume
from benchmarks.measure import DSS, EXAMPLES, Row, process
from benchmarks.startup import IMPORTS, first_run, imports

CHART = ("--symptoms", EXAMPLES / "symptoms.yaml")
FILM = (EXAMPLES / "periapical.png", "--spacing", "0.05")
VOLUME = EXAMPLES / "molar.nii.gz"


def run() -> list[Row]:
    floor = imports()
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        out = ("--jobs", 1, "--output", folder / "out.csv")
        film, spacing = larger_film(folder, 10)
        quick = {
            "--help": ["--help"],
            "template": ["template"],
            "plugins": ["plugins"],
            **{f"diagnose --format {f}": ["diagnose", *CHART, "--format", f] for f in ("text", "html", "fhir")},
            "batch, 10 rows": ["batch", write_charts(folder / "few.csv", 10), *out],
        }
        slow = {
            "diagnose --format html, periapical": ["diagnose", *CHART, "--format", "html", "--image", *FILM],
            "analyze --overlay, periapical": ["analyze", *FILM, "--overlay", folder / "overlay.png"],
            "analyze, periapical of 10 times the pixels": ["analyze", film, "--spacing", spacing],
            "analyze --mask, CBCT of a tooth": ["analyze", VOLUME, "--mask", folder / "mask.nii.gz"],
            "analyze, CBCT of 10 times the voxels": ["analyze", larger_volume(folder, 10)],
            "batch, 3,000 rows": ["batch", write_charts(folder / "some.csv", 3000), *out],
            "batch, 30,000 rows": ["batch", write_charts(folder / "many.csv", 30_000), *out],
            "batch --explain, 1,000 rows": ["batch", write_charts(folder / "told.csv", 1000), "--explain", *out],
        }
        compiling = ("analyze --mask, CBCT of a tooth", "batch --explain, 1,000 rows")
        for work in compiling:  # fills Numba's cache
            process([*DSS, *slow[work]])
        used = {work: process([*DSS, *words], 3 if work in quick else 1) for work, words in (quick | slow).items()}
        used |= {f"{work}, first run ever": first_run([*DSS, *slow[work]]) for work in compiling}
    return [Row(f"dss {work}", usage.seconds, IMPORTS, floor, peak_mb=usage.peak_mb) for work, usage in used.items()]
