from itertools import product
from types import SimpleNamespace

import numpy as np
import pytest
from scipy import ndimage

from dss_caries_cnn.arch import UNNUMBERED, in_order
from dss_caries_cnn.layout import find_films
from dss_caries_cnn.lesions import find_caries
from dss_caries_cnn.regions import components
from dss_caries_cnn.teeth import separate


@pytest.mark.parametrize("seed", range(5))
def test_ordered_numbering_equals_a_sum_over_every_assignment(seed):
    votes = np.random.default_rng(seed).dirichlet(np.full(5, 0.4), 4)
    expected, total = np.zeros_like(votes), 0
    for assignment in product([None, *range(5)], repeat=4):
        pairs = [(tooth, slot) for tooth, slot in enumerate(assignment) if slot is not None]
        if (np.diff([slot for _, slot in pairs]) > 0).all():
            weight = np.prod([votes[pair] for pair in pairs]) * UNNUMBERED ** assignment.count(None)
            total += weight
            for pair in pairs:
                expected[pair] += weight
    assert in_order(votes) == pytest.approx(expected / total)


@pytest.mark.parametrize("density", [0, 0.2, 0.5, 0.6, 0.9, 1])
def test_components_are_those_of_scipy(density):
    mask = np.random.default_rng(0).random((60, 90)) < density
    assert (components(mask) == ndimage.label(mask)[0]).all()


def test_teeth_joined_by_a_weak_bridge_are_separated():
    core = np.zeros((40, 40), np.float32)
    core[5:35, 5:35] = 0.95
    core[5:35, 18:22] = 0.5
    teeth = separate(core, core, 20)
    assert {teeth[20, 10], teeth[20, 30]} == {1, 2}
    assert teeth[0, 0] == 0


@pytest.mark.parametrize(
    ("start", "opposed", "teeth"),
    [(12, False, [0, 1]), (6, False, [0]), (18, False, [1]), (12, True, []), (6, True, [0])],
)
def test_a_lesion_goes_to_the_tooth_it_lies_on_or_to_two_neighbours_but_never_across_the_bite(start, opposed, teeth):
    axes = [(-1, 0), (1, 0)] if opposed else [(0, 1), (0, 1)]
    pair = [SimpleNamespace(axis=np.array(axis)) for axis in axes]
    owners = np.ones((40, 40), np.int32)
    owners[:, 20:] = 2
    chance = np.zeros((40, 40), np.float32)
    chance[10:20, start : start + 16] = 0.9
    assert [lesion.tooth for lesion in find_caries(chance, owners, pair)] == teeth


def test_two_large_cavities_that_meet_across_the_bite_are_both_kept():
    pair = [SimpleNamespace(axis=np.array(axis)) for axis in [(0, -1), (0, 1)]]
    owners = np.ones((60, 40), np.int32)
    owners[30:] = 2
    chance = np.zeros((60, 40), np.float32)
    chance[10:50, 8:32] = 0.9
    assert [lesion.tooth for lesion in find_caries(chance, owners, pair)] == [0, 1]


@pytest.mark.parametrize("seed", range(20))
def test_each_film_of_a_mount_is_found_to_the_pixel(seed):
    rng = np.random.default_rng(seed)
    (rows, columns), gap, cell = rng.integers(1, 5, 2), rng.integers(3, 60), 240
    mount = np.full((rows * (cell + gap) + gap, columns * (cell + gap) + gap), rng.choice([0, 0.2, 1]), np.float32)
    boxes = set()
    for row, column in product(range(rows), range(columns)):
        height, width = rng.permutation([cell, 170])
        y, x = gap + row * (cell + gap), gap + column * (cell + gap)
        mount[y : y + height, x : x + width] = rng.random((height, width))
        boxes.add((x, y, x + width, y + height))
    assert set(find_films(mount)) == boxes


def test_the_black_gap_of_a_bitewing_does_not_split_it():
    bitewing = np.random.default_rng(0).random((300, 400), np.float32)
    bitewing[140:160] = 0
    assert find_films(bitewing) == [(0, 0, 400, 300)]
