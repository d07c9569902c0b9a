import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.special import logsumexp
from skimage.filters import gabor

from dss_fracture_pnn.gabor import angles, gabor_bank, valleys
from dss_fracture_pnn.paper import paper_features
from dss_fracture_pnn.pnn import PNN


@settings(max_examples=25)
@given(st.integers(9, 40), st.integers(9, 40), st.floats(0.05, 0.5), st.floats(0.6, 2.9), st.integers(1, 9))
def test_the_bank_agrees_with_scikit_image(height, width, frequency, sigma, orientations):
    image = np.random.default_rng(height).random((height, width))
    expected = [gabor(image, frequency, theta, sigma_x=sigma, sigma_y=sigma) for theta in angles(orientations)]
    assert np.allclose(gabor_bank(image, frequency, sigma, orientations), np.swapaxes(expected, 0, 1), atol=1e-5)


def test_a_dark_line_is_seen_by_the_filter_along_it_and_even_ground_by_none():
    image = np.full((41, 61), 7.0)
    image[:, 15] = 0
    dark, _ = valleys(image, 11, 2.8)
    assert dark[:, 20, 15].argmax() == 0
    assert abs(dark[:, 20, 45]).max() < 1e-5 < dark[0, 20, 15]


@settings(max_examples=25)
@given(st.sampled_from([1, 8, 8704]), st.floats(0.05, 5), st.integers(0, 99))
def test_log_densities_are_right_where_plain_exponentials_underflow(features, sigma, seed):
    rng = np.random.default_rng(seed)
    patterns, queries, labels = rng.random((30, features)), rng.random((4, features)), rng.permutation(30) < 11
    squared = ((queries[:, None] - patterns) ** 2).sum(axis=2)
    expected = [logsumexp(-squared[:, side] / sigma**2, axis=1, b=1 / side.sum()) for side in (~labels, labels)]
    densities, nearest = PNN(patterns, labels, sigma)(queries)
    assert np.allclose(densities.T, expected, rtol=1e-4, atol=1e-3)
    assert nearest == pytest.approx(np.sqrt(squared.min(axis=1)), abs=1e-3)


def test_a_hidden_pattern_has_no_say():
    patterns, labels = np.array([[0.0], [5], [1], [9]]), np.array([True, True, False, False])
    network = PNN(patterns, labels, 1)
    assert network(patterns[:1])[0].argmax() == 1
    densities, nearest = network(patterns[:1], np.arange(4) == 0)
    assert (densities.argmax(), nearest[0]) == (0, pytest.approx(1))


def test_the_papers_features_are_winning_orientations_of_seven_wavelet_bands():
    image = np.random.default_rng(0).random((160, 120))
    winners = paper_features(image) * 8 * np.sqrt(3 * 10 * 8 + 4 * 7 * 6)
    assert len(winners) == 408
    assert set(winners.round(6)) == set(range(8))
