"""Made-up charts to time things on."""

import csv
import random
from pathlib import Path

FINDINGS = {
    "tooth": ["FDI 16", "FDI 21", "FDI 36", "FDI 45"],
    "cold": ["normal", "exaggerated", "lingering", "no_response"],
    "percussion": ["none", "mild", "tender", "severe"],
    "palpation": ["none", "tender"],
    "caries": ["none", "shallow", "deep", "pulp"],
    "apical_radiolucency": ["no", "yes"],
    "spontaneous_pain": ["none", "mild", "moderate", "severe"],
    "bite_pain": ["no", "yes"],
    "swelling": ["none", "none", "none", "localised"],
    "age": [str(age) for age in range(18, 90)],
}


def charts(count: int, blank: float = 0.15) -> list[dict[str, str]]:
    """Each finding is left out with the chance `blank`."""
    draw = random.Random(0)
    return [{k: draw.choice(values) for k, values in FINDINGS.items() if draw.random() >= blank} for _ in range(count)]


def write_charts(path: Path, count: int) -> Path:
    with path.open("w", newline="") as stream:
        writer = csv.DictWriter(stream, list(FINDINGS))
        writer.writeheader()
        writer.writerows(charts(count))
    return path
