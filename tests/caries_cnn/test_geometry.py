from itertools import product

import numpy as np
import pytest

from dss_caries_cnn.lesions import spots
from dss_caries_cnn.teeth import UNNUMBERED, in_order, separate


@pytest.mark.parametrize("seed", range(5))
def test_ordered_numbering_equals_a_sum_over_every_seating(seed):
    votes = np.random.default_rng(seed).dirichlet(np.full(5, 0.4), 4)
    expected, total = np.zeros_like(votes), 0
    for seating in product([None, *range(5)], repeat=4):
        seated = [(tooth, place) for tooth, place in enumerate(seating) if place is not None]
        if (np.diff([place for _, place in seated]) > 0).all():
            weight = np.prod([votes[pair] for pair in seated]) * UNNUMBERED ** seating.count(None)
            total += weight
            for pair in seated:
                expected[pair] += weight
    assert in_order(votes) == pytest.approx(expected / total)


def test_teeth_joined_by_a_weak_bridge_are_separated():
    core = np.zeros((40, 40), np.float32)
    core[5:35, 5:35] = 0.95
    core[5:35, 18:22] = 0.6
    teeth = separate(core, core, 20)
    assert {teeth[20, 10], teeth[20, 30]} == {1, 2}
    assert teeth[0, 0] == 0


@pytest.mark.parametrize(("start", "teeth"), [(12, [1, 2]), (6, [1]), (18, [2])])
def test_a_lesion_goes_to_the_tooth_it_lies_on_or_to_both(start, teeth):
    owners = np.ones((40, 40), np.int32)
    owners[:, 20:] = 2
    chance = np.zeros((40, 40), np.float32)
    chance[10:20, start : start + 16] = 0.9
    assert [spot.tooth for spot in spots(chance, owners)] == teeth
