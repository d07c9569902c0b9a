import numpy as np
import pytest
from hypothesis import given
from hypothesis.extra.numpy import array_shapes, arrays
from PIL import Image

from dss_caries_fcm.clusters import fuzzy_c_means, memberships


@pytest.mark.parametrize("m", [1.5, 2.0])
def test_centres_and_labels_are_those_of_scikit_fuzzy(examples, m):
    cmeans = pytest.importorskip("skfuzzy.cluster").cmeans
    grey = np.asarray(Image.open(examples / "periapical.png"))[::6, ::6]
    theirs, shares, *_ = cmeans(grey.reshape(1, -1).astype(float), 4, m, error=1e-5, maxiter=1000, seed=0)
    order = np.argsort(theirs.ravel())
    ours = fuzzy_c_means(grey, 4, m)
    assert ours == pytest.approx(theirs.ravel()[order], abs=0.05)
    assert (memberships(grey.ravel().astype(float), ours, m).argmax(0) == shares[order].argmax(0)).all()


@given(arrays(np.uint8, array_shapes(min_dims=2, max_dims=2, max_side=12)))
def test_centres_are_repeatable_ordered_and_within_the_image(grey):
    centres = fuzzy_c_means(grey)
    assert (centres == fuzzy_c_means(grey[::-1].T)).all()
    assert (np.diff(centres) >= 0).all()
    assert grey.min() - 1e-6 <= centres[0] and centres[-1] <= grey.max() + 1e-6


@pytest.mark.parametrize("m", [1, 0.5, float("nan")])
def test_a_fuzziness_of_one_or_less_is_refused(m):
    with pytest.raises(ValueError, match="above 1"):
        fuzzy_c_means(np.zeros((4, 4), np.uint8), m=m)
