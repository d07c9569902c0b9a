"""The picture of a film's findings."""

import io
import itertools

import numpy as np
import pytest
from PIL import Image, ImageDraw

import dss
from dss.host import gather_evidence
from dss.model.finding import STANDARD_KINDS
from dss.reports.overlay import overlay_png


@pytest.fixture
def written(monkeypatch):
    """The text that is drawn, with the picture and the box of each piece."""
    pieces, text = [], ImageDraw.ImageDraw.text

    def record(draw, xy, words, fill, font, anchor, **options):
        pieces.append((words, draw, draw.textbbox(xy, words, font, anchor)))
        text(draw, xy, words, fill, font, anchor, **options)

    monkeypatch.setattr(ImageDraw.ImageDraw, "text", record)
    return pieces


def pixels_of(png):
    return np.asarray(Image.open(io.BytesIO(png)))


def test_crowded_marks_of_every_kind_have_letters_a_key_and_no_overlapping_labels(films, written):
    teeth = films.row("????????", numbers=[f"4{n}" for n in range(8, 0, -1)])
    kinds = [kind for kind in STANDARD_KINDS if kind != "tooth"]
    marks = [
        films.lesion(tooth, kind, across, 0.4 + across / 2)
        for tooth in teeth[2:4]
        for kind in kinds
        for across in (0.5, 0.9)
    ]
    host = dss.Host({"all": films.seeing(*teeth, *marks, kinds=STANDARD_KINDS)})
    overlay_png(host.analyze(dss.Scan(films.pixels(800), "panoramic")))
    for (_, one, a), (_, other, b) in itertools.combinations(written, 2):
        assert one is not other or a[2] <= b[0] or b[2] <= a[0] or a[3] <= b[1] or b[3] <= a[1]
    words = [piece[0] for piece in written]
    assert sorted(word for word in words if word.isdigit()) == sorted(tooth.tooth for tooth in teeth)
    assert sorted(word for word in words if word.startswith("(")) == ["(45)", "(46)"]
    assert [kind for kind in kinds if kind.replace("_", " ") not in " ".join(words).lower()] == []


def test_a_lesion_has_one_mark_and_a_negative_is_worded_as_one(films, written):
    teeth = films.row("???")
    plugins = {
        "one": films.seeing(*teeth, films.lesion(teeth[1]), films.lesion(teeth[1], "root_fracture", probability=0.03)),
        "two": films.seeing(dss.Finding("caries", 0.7, (172, 42, 192, 62))),
    }
    analysis = dss.Host(plugins).analyze(dss.Scan(films.pixels(), "periapical"))
    overlay_png(analysis, gather_evidence([analysis], ["46"]))
    assert [words for words, *_ in written if "FDI 46" in words] == [
        "FDI 46: caries",
        "FDI 46: no root fracture seen",
    ]


def test_a_dismissed_mark_leaves_no_trace(films):
    teeth, scan = films.row("???"), dss.Scan(films.pixels(), "periapical")
    marked = films.plugin(lambda scan: dss.Reading([*teeth, films.lesion(teeth[1])], heat=np.ones((9, 9), np.float32)))
    analysis, clean = (dss.Host({"seer": plugin}).analyze(scan) for plugin in (marked, films.seeing(*teeth)))
    assert overlay_png(analysis.without({3})) == overlay_png(clean) != overlay_png(analysis)


def test_a_plugins_picture_goes_with_its_dismissed_mark(films):
    red = np.full((50, 50, 3), (255, 0, 0), np.uint8)
    plugin = films.plugin(lambda scan: dss.Reading([dss.Finding("root_fracture", 0.9, (1, 1, 5, 5))], picture=red))
    analysis = dss.Host({"cracks": plugin}).analyze(dss.Scan(np.zeros((9, 9, 9), np.float32), "cbct"))
    assert [
        (pixels_of(overlay_png(each)) == red[0, 0]).all(axis=2).any() for each in (analysis, analysis.without({0}))
    ] == [True, False]


@pytest.mark.parametrize(("mirrored", "first", "source"), [(False, "right", "assumed"), (True, "left", "as stated")])
def test_the_picture_says_which_side_is_the_patients_right(films, written, mirrored, first, source):
    overlay_png(films.periapical("???", mirrored=mirrored))
    left, middle, _ = sorted((box, words) for words, _, box in written if words.startswith(("Patient's", "sides")))
    assert (left[1], source in middle[1]) == (f"Patient's {first}", True)
