"""Tracing, on maps that are drawn here in place of the network's."""

from types import SimpleNamespace

import numpy as np
import pytest

from dss_canal_unet.naming import name_canals
from dss_canal_unet.segment import STEPS, Segmentation
from dss_canal_unet.tracing import complete, find_tracks, track

HEIGHT, ROW, COLUMN = np.indices((80, 96, 96)) * STEPS[:, None, None, None]
APEX, FLOOR, NECK = 2, 14, 16
BODY = HEIGHT >= APEX


def canal(row, column, bottom=APEX, top=FLOOR):
    return np.exp(-((ROW - row) ** 2 + (COLUMN - column) ** 2) / 0.1) * (bottom <= HEIGHT) * (top >= HEIGHT)


def traced(centreline, pulp, outlined=BODY):
    sections = SimpleNamespace(neck=round(NECK / STEPS[0]), inside=BODY, image=np.float32(1 - centreline))
    maps = np.float32(np.maximum(centreline, pulp)), np.float32(centreline)
    tooth = Segmentation(sections, BODY, *maps, outlined, sections.image)
    return complete(find_tracks(tooth), BODY)


def chamber(probability=1.0):
    return probability * (HEIGHT >= FLOOR) * (np.hypot(ROW - 6, COLUMN - 6) < 4)


def test_a_canal_that_is_hidden_below_the_floor_is_measured_from_the_floor():
    canals = traced(canal(3, 6) + canal(9, 6) + canal(6, 9, top=8), chamber())
    assert [each.length_mm for each in canals] == pytest.approx([FLOOR - APEX] * 3, abs=0.3)


def test_a_short_track_that_lies_mostly_outside_the_outline_is_no_canal():
    centreline = canal(3, 6) + canal(9, 6) + 0.5 * canal(6, 10, 5, 8)
    assert len(traced(centreline, chamber())) == 3
    assert len(traced(centreline, chamber(), BODY & ((COLUMN < 9) | (HEIGHT < 6)))) == 2


def test_the_floor_of_a_faint_chamber_is_found():
    canals = traced(canal(3, 6, top=NECK) + canal(9, 6, top=NECK), chamber(0.4))
    assert [each.path[-1, 0] for each in canals] == pytest.approx([FLOOR] * 2)


def test_an_isthmus_is_not_taken_for_the_chamber():
    isthmus = (HEIGHT < 12) * (abs(COLUMN - 6) < 0.1) * (abs(ROW - 6) < 3)
    apart = chamber() * (abs(ROW - 6) < 2)
    assert min(each.path[-1, 0] for each in traced(canal(3, 6) + canal(9, 6), isthmus + apart)) >= FLOOR - 0.25


@pytest.mark.parametrize(("orifice", "names"), [((8, 6), ["B", "L"]), ((6, 8), ["1", "2"])])
def test_two_canals_are_buccal_and_lingual_only_if_their_orifices_are(orifice, names):
    canals = [
        track(np.array([(APEX, *low), (10, *low), (FLOOR, *top)]), 9) for low, top in [((6, 6),) * 2, ((8, 6), orifice)]
    ]
    sides = {"buccal": np.array([-1, 0]), "mesial": np.array([0, 1])}
    sections = SimpleNamespace(direction=sides.get, tooth=SimpleNamespace(details={"jaw": "lower"}))
    assert list(name_canals(canals, sections)) == names
