"""The `network` recipe on a periapical: a U-Net marks crack-like lines, and each tooth's clearest is a candidate."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import ArrayLike
from PIL import Image, ImageDraw
from scipy import ndimage, special

from dss import Abstain, Finding, Scan, TFLiteModel, Window, load_model
from dss_fracture_pnn.gabor import smooth
from dss_fracture_pnn.lines import Floats, Lines
from dss_fracture_pnn.masks import Mask, erode
from dss_fracture_pnn.store import network_file

SHAPE = (512, 512)
"""Every film is stretched to this, as the films that the network learnt from were."""
_LIGAMENT_PIXELS = 4
"""A tooth's outline is drawn in by this much, since the ligament is a dark line too."""
_DETAIL_SIGMA, _DETAIL_GAIN = 5, 12
_CLEAREST_PIXELS = (20, 200)


def standard_greys(film: Floats) -> Floats:
    """The film with most of its greys between 0 and 1."""
    low, high = np.percentile(film[::4, ::4], [5, 95])
    return ((film - low) / max(high - low, 1e-3)).astype(np.float32)


def network_input(grey: Floats) -> Floats:
    """Standard greys, and their fine detail."""
    return np.stack([grey - 0.5, np.arcsinh(_DETAIL_GAIN * (grey - smooth(grey, _DETAIL_SIGMA)))])


def tooth_mask(outline: ArrayLike) -> Mask:
    drawn = Image.new("1", SHAPE[::-1])
    ImageDraw.Draw(drawn).polygon(np.ravel(outline).tolist(), 1)
    return erode(np.array(drawn), _LIGAMENT_PIXELS)


def lines_by_tooth(scan: Scan, teeth: Sequence[Finding]) -> dict[Finding, Lines]:
    network, maps, found = load_model(network_file("periapical"), TFLiteModel), {}, {}
    for tooth in (tooth for tooth in teeth if len(tooth.outline) > 2):
        window = Window.of(box) if (box := tooth.details.get("film_box")) else Window.whole(scan.pixels)
        if window not in maps:
            maps[window] = network(network_input(standard_greys(window.cut(scan.pixels, SHAPE)))[None])[0][0, 0]
        mask = tooth_mask((np.array(tooth.outline) - window.box[:2]) / (window.width, window.height) * SHAPE[::-1])
        if mask.sum() > _CLEAREST_PIXELS[-1]:
            found[tooth] = _clearest_line(np.where(mask, maps[window], -np.inf), window)
    if not found:
        raise Abstain("no tooth was found")
    return found


def _clearest_line(odds: Floats, window: Window) -> Lines:
    ordered = np.sort(odds[np.isfinite(odds)])[::-1]
    pieces, _ = ndimage.label(odds >= min(ordered[_CLEAREST_PIXELS[0]], -1), np.ones((3, 3)))
    weights = np.bincount(pieces.ravel(), special.expit(odds).ravel())[1:]
    points = np.argwhere(pieces == weights.argmax() + 1)
    along = (points - points.mean(axis=0)) @ np.linalg.svd(points - points.mean(axis=0), full_matrices=False)[2][0]
    ends = window.locate(points[[along.argmin(), along.argmax()], ::-1] + 0.5, SHAPE)[:, ::-1]
    features = [np.log(weights.max()), *(ordered[:count].mean() for count in _CLEAREST_PIXELS), np.log1p(np.ptp(along))]
    return Lines.single(np.array(features), np.pad(ends, ((0, 0), (1, 0))))
