"""The findings, drawn on the image, with the patient's sides above it and a key below."""

import io
from collections.abc import Callable

import numpy as np
from PIL import Image, PngImagePlugin

from dss import messages
from dss.host import DENTIST, Analysis, gather_evidence
from dss.model.evidence import Evidence, Film, FilmEvidence
from dss.model.finding import Finding
from dss.model.report import Mark
from dss.model.tooth import BY_FDI, NOTATION_NAMES
from dss.outputs import SOFTWARE
from dss.reports import wording
from dss.reports.drawing import Canvas, KeyRow, with_key
from dss.reports.letters import MOST_LETTERED, POSSIBLE, PROBABLE, TREATMENTS, is_disease, lesions_on, letters_of
from dss.scans import Scan

PRINTED_TEXT = 2.0
"""How much larger the labels are on a picture that is printed small."""

TOOTH, TAKEN, OTHER, HEAT = "#b5dcec", "#3ddc97", "#ffffff", "#ff3c1e"
COLOURS = {
    "caries": "#ff9f1c",
    "apical_lesion": "#ff6b8b",
    "bone_loss": "#f7e04a",
    "resorption": "#d4f75a",
    "root_fracture": "#ff5a36",
    "restoration": "#6f8fff",
    "crown": "#b98cff",
    "root_filling": "#22d3ee",
    "implant": "#f0a8f0",
    "missing_tooth": "#b0b0b0",
}


def overlay_png(
    analysis: Analysis,
    evidence: FilmEvidence | None = None,
    image: int = 0,
    probabilities: bool = False,
    notation: str = "",
) -> bytes:
    """Draw one image of a visit, whose index in `evidence` is `image`. Without `evidence`, draw it by itself."""
    scan, evidence = analysis.scan, evidence or gather_evidence([analysis], [analysis.scan.tooth])
    lesions = lesions_on(evidence, image)

    def describe(item: Evidence) -> str:
        words = wording.finding(Mark.of(item, False))
        words = f"{BY_FDI[item.tooth].written(notation)}: {words}" if item.tooth else messages.capitalised(words)
        return f"{words} ({item.finding.probability:.2f})" if probabilities and item.source != DENTIST else words

    # A plugin's own picture shows all that it found, so it is left out once the dentist has dismissed any of that.
    parts = [
        Image.fromarray(reading.picture)
        for name, reading in analysis.readings.items()
        if reading.picture is not None and sum(mark.plugin == name for mark in analysis.marks) == len(reading.findings)
    ]
    if scan.pixels.ndim == 2:
        canvas = Canvas(scan.pixels, analysis.crop)
        colours = _draw(canvas, analysis, evidence, image, notation)
        key = [*_lesion_rows(analysis, evidence, image, describe), *colours]
        parts = [canvas.under(*film_sides(evidence.films[image])), *([] if analysis.crop else parts)]
    else:
        key = [KeyRow(describe(item)) for item in lesions[:MOST_LETTERED]]
        parts = parts or [Canvas(scan.pixels[slice_shown(scan)]).under(*slice_sides(scan))]
    (about := PngImagePlugin.PngInfo()).add_text("Software", SOFTWARE)
    with_key(parts, key).save(stream := io.BytesIO(), "PNG", compress_level=1, pnginfo=about)
    return stream.getvalue()


def bare_picture(analysis: Analysis, evidence: FilmEvidence, image: int, notation: str) -> bytes:
    """The film with its lesions and tooth numbers, or a slice of a volume, as a JPEG. A document sets its own key."""
    scan = analysis.scan
    if scan.pixels.ndim == 2:
        canvas = Canvas(scan.pixels, analysis.crop, PRINTED_TEXT)
        _draw(canvas, analysis, evidence, image, notation, lesions_only=True)
    else:
        canvas = Canvas(scan.pixels[slice_shown(scan)], text=PRINTED_TEXT)
        if scan.at and scan.tooth:
            x, y = scan.at[:2]
            canvas.number(Finding("tooth", 1, (x, y, x, y)), BY_FDI[scan.tooth].number(notation), TAKEN)
    canvas.picture().save(stream := io.BytesIO(), "JPEG", quality=90, subsampling=0)
    return stream.getvalue()


def teeth_on(analysis: Analysis, evidence: FilmEvidence, image: int) -> list[Evidence]:
    return [item for item in evidence.evidence if item.image == image and item.finding in analysis.teeth]


def slice_shown(scan: Scan) -> int:
    return int(scan.at[2]) if scan.at else len(scan.pixels) // 2


def _draw(
    canvas: Canvas, analysis: Analysis, evidence: FilmEvidence, image: int, notation: str, lesions_only: bool = False
) -> list[KeyRow]:
    """Draw the findings, and return the key to their colours. Disease also gets a letter."""
    film, teeth, lesions = evidence.films[image], teeth_on(analysis, evidence, image), lesions_on(evidence, image)
    treatments = [e for e in lesions if e.finding.probability >= POSSIBLE and e.finding.kind in TREATMENTS]
    disease = [item for item in lesions if is_disease(item.finding)]
    outlined = [item for item in teeth if item.finding in film.taken or not lesions_only]
    treatments = [] if lesions_only else treatments
    colours, numbers = [], messages.KEY_TOOTH.format(notation=NOTATION_NAMES[notation or "fdi"])
    for item in disease:
        if (reading := analysis.readings.get(item.source)) and reading.heat is not None:
            canvas.tint(item.finding, reading.heat, HEAT)
            colours.append(KeyRow(messages.KEY_TINT, HEAT))
    for item in sorted(outlined, key=lambda item: item.finding in film.taken):
        taken = item.finding in film.taken
        canvas.outline(item.finding, TAKEN if taken else TOOTH, 2 if taken else 1)
        colours.append(KeyRow(messages.KEY_EXAMINED, TAKEN) if taken else KeyRow(numbers, TOOTH))
    for item in treatments:
        kind, dashed = messages.in_words(item.finding.kind), item.finding.probability < PROBABLE
        canvas.outline(item.finding, colour_of(item), 1, dashed)
        colours.append(
            KeyRow(messages.LIKELIHOODS[2][1].format(kind=kind) if dashed else kind, colour_of(item), "", dashed)
        )
    for item in disease:
        canvas.outline(item.finding, colour_of(item), 2, item.finding.probability < PROBABLE)
        canvas.keep_clear(item.finding)

    for item in (*teeth, *(each for each in treatments if each.finding.kind == "missing_tooth")):
        if item.tooth:
            number = BY_FDI[item.tooth].number(notation)
            canvas.number(
                item.finding,
                number if item.finding.kind == "tooth" else f"({number})",  # a gap's may lie on a drifted neighbour
                TAKEN if item.finding in film.taken else COLOURS.get(item.finding.kind, TOOTH),
            )
    for item, letter in letters_of(analysis, evidence, image).items():
        canvas.letter(item.finding, letter, colour_of(item))
    return list(dict.fromkeys(colours))


def _lesion_rows(
    analysis: Analysis, evidence: FilmEvidence, image: int, describe: Callable[[Evidence], str]
) -> list[KeyRow]:
    """The key to the letters, and then the findings that are too unlikely to draw."""
    lesions = lesions_on(evidence, image)
    disease = [item for item in lesions if is_disease(item.finding)]
    rows = [
        KeyRow(describe(item), colour_of(item), letter)
        for item, letter in letters_of(analysis, evidence, image).items()
    ]
    if unlettered := len(disease) - len(rows):
        rows.append(KeyRow(messages.KEY_UNLETTERED.format(count=unlettered)))
    rows += [KeyRow(describe(item)) for item in lesions if item.finding.probability < POSSIBLE][:MOST_LETTERED]
    if not disease:
        rows.append(KeyRow(messages.KEY_NOTHING_MARKED if analysis.readings else messages.KEY_NOT_READ))
    return rows + [KeyRow(f"{messages.capitalised(note)}.") for note in analysis.notes]


def colour_of(item: Evidence) -> str:
    return COLOURS.get(item.finding.kind, OTHER)


def film_sides(film: Film) -> tuple[str, str, str]:
    if not film.patient_right:
        return "", messages.SIDES_UNKNOWN, ""
    left, right = messages.PATIENTS_SIDES[:: 1 if film.patient_right == "left" else -1]
    return left, messages.SIDES_KNOWN[film.side_stated], right


def slice_sides(scan: Scan) -> tuple[str, str, str]:
    """A volume's affine leads to the patient's right, front and head."""
    if not scan.grid or not scan.grid.placed:
        return "", messages.SIDES_UNKNOWN, ""
    across = scan.grid.affine[:3, 0] * (-1 if scan.mirrored else 1, 1, 1)
    axis = int(np.abs(across).argmax())
    ends = (messages.PATIENTS_SIDES, messages.FRONT_AND_BACK, messages.HEAD_AND_FOOT)[axis]
    left, right = ends[:: 1 if across[axis] < 0 else -1]
    return left, messages.SIDES_KNOWN[True], right
