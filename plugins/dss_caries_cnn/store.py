"""The model files: a clinic's own where it has them, else those shipped."""

import json
from dataclasses import asdict, dataclass
from pathlib import Path

from dss import InputError, model_path, write_file

NAME = "caries-cnn"
SHIPPED = Path(__file__).with_name("models")
FORMAT = 1
FILES = ("gate.tflite", "teeth.tflite", "lesions.tflite", "second.tflite", "calibration.json")


def locate(name: str, folder: Path | None = None) -> Path:
    """The file in `folder` if one is given and holds it."""
    if folder is None:
        return model_path(NAME, SHIPPED / name)
    return folder / name if (folder / name).exists() else SHIPPED / name


@dataclass(frozen=True)
class Calibration:
    """Logistic weights on a lesion's features and then a constant. The defaults pass the network's own answer on."""

    lesion: tuple[float, ...] = (1, 0, 0, 0)
    deep: tuple[float, ...] = (1, 0, 0)

    @classmethod
    def load(cls, path: Path) -> "Calibration":
        stored = json.loads(path.read_text(encoding="utf-8"))
        if stored["format"] > FORMAT:
            raise InputError(f"{path}: is in format {stored['format']}, from a newer dss; this one reads {FORMAT}")
        return cls(tuple(stored["lesion"]), tuple(stored["deep"]))

    def save(self, path: Path) -> None:
        write_file(path, json.dumps({"format": FORMAT} | asdict(self), indent=2) + "\n")
