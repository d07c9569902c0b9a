"""Reading one scan with one set of models."""

from dataclasses import replace
from functools import cache, cached_property
from pathlib import Path

from dss import Abstain, Modality, Reading, Scan, TFLiteModel
from dss_caries_cnn import gate
from dss_caries_cnn.findings import report
from dss_caries_cnn.pixels import unframed
from dss_caries_cnn.store import FILES, Calibration, locate
from dss_caries_cnn.survey import Readers, Survey, survey_intraoral, survey_panoramic

FEWEST_PIXELS = {"panoramic": 480, "periapical": 128, "bitewing": 128}
"""Along the longer side; below it a lesion is a pixel or two."""


class Reader:
    """Each network is loaded when it is first needed."""

    def __init__(self, gate: Path, teeth: Path, lesions: Path, second: Path, calibration: Path) -> None:
        self.calibration = Calibration.load(calibration)
        self._paths = gate, teeth, lesions, second

    @cached_property
    def _gate(self) -> TFLiteModel:
        return TFLiteModel(self._paths[0])

    @cached_property
    def _teeth(self) -> TFLiteModel:
        return TFLiteModel(self._paths[1])

    @cached_property
    def _readers(self) -> Readers:
        return TFLiteModel(self._paths[2]), TFLiteModel(self._paths[3])

    def recognize(self, scan: Scan) -> Modality | None:
        return gate.recognize(self._gate, scan.pixels) if scan.pixels.ndim == 2 else None

    def survey(self, scan: Scan) -> Survey:
        """Raises `Abstain` unless the scan is a usable dental radiograph, whatever its file says."""
        seen = self.recognize(scan)
        if seen is None:
            raise Abstain("the image does not look like an upright panoramic, a periapical or a bitewing radiograph")
        if scan.modality != "unknown" and (scan.modality == "panoramic") != (seen == "panoramic"):
            raise Abstain(f"the image is stated to be a {scan.modality} but looks like a {seen}")
        rows, columns = unframed(scan.pixels)
        pixels = scan.pixels[rows, columns]
        if max(pixels.shape) < FEWEST_PIXELS[seen]:
            raise Abstain(f"the image is too small: a {seen} needs {FEWEST_PIXELS[seen]} pixels on its longer side")
        if seen == "panoramic":
            survey = survey_panoramic(self._teeth, self._readers, pixels)
        else:
            survey = survey_intraoral(self._readers, pixels)
        if survey is None or not survey.teeth.any():
            raise Abstain("no teeth were found in the image")
        window = replace(survey.window, x=survey.window.x + columns.start, y=survey.window.y + rows.start)
        return replace(survey, window=window)

    def read(self, scan: Scan) -> Reading:
        return report(self.survey(scan), scan, self.calibration)


def open_reader(folder: Path | None = None) -> Reader:
    """The reader of the models in use, or of those in `folder`. It is kept until a file changes."""
    paths = tuple(locate(name, folder) for name in FILES)
    return _kept(paths, tuple(path.stat().st_mtime_ns for path in paths))


@cache
def _kept(paths: tuple[Path, ...], _changed: tuple[int, ...]) -> Reader:
    return Reader(*paths)
