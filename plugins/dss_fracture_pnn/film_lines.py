"""Dark lines that run along a root on a periapical. Bands across the tooth stand in for sections."""

import numpy as np
import pywt
from scipy import ndimage

from dss import Abstain, Scan
from dss_fracture_pnn.gabor import smooth, valleys
from dss_fracture_pnn.lines import PIXEL, STEP, Floats, Lines, Vector, strongest

SENSOR = 38.0
"""The long side of a film whose spacing is not known, in millimetres."""
HALF_HEIGHT, HALF_WIDTH = 140, 70
"""The pixels taken round the tooth."""
BAND = round(STEP / PIXEL)
PER_BAND = 4
DELAY = 1.18
"""The pixels by which one level of db3 shifts an image."""


def film_lines(scan: Scan) -> Lines:
    strip, origin, basis = _upright_strip(scan)
    low, high = np.percentile(strip, [5, 95])
    if high <= low:
        raise Abstain("no tooth was found")
    strip = (strip - low) / (high - low)
    along = [0, 1, -1]  # The filters within 23 degrees of the tooth's axis.
    fine, edge = (_bands(bank[along].max(axis=0)) for bank in valleys(strip, 0.7 / PIXEL, 0.25 / PIXEL))
    broad = _bands(valleys(strip, 1.6 / PIXEL, 0.5 / PIXEL)[0][0])
    grey, body = _bands(strip), _bands(smooth(strip, 1.2 / PIXEL))

    columns = np.arange(20, 2 * HALF_WIDTH - 20)
    # The root is the dense band nearest the middle; its ligament lies down the slope on either side.
    middles = columns[(body[:, columns] - 0.3 * (columns / HALF_WIDTH - 1) ** 2).argmax(axis=1)]
    off_root = np.maximum(abs(columns - middles[:, None]) * PIXEL - 2.5, 0)
    hairline = fine - edge - 0.3 * abs(broad)
    scores = hairline[:, columns] - 0.02 * off_root
    x = columns[np.concatenate([strongest(band, columns[:, None], PER_BAND, 4) for band in scores])]
    y = np.repeat(np.arange(len(scores)), PER_BAND)
    features = [np.arcsinh(band[y, x] / 0.004) for band in (hairline, fine, edge, broad)]
    for reach in (3, 6, 12, 20):
        features += [*np.arcsinh(np.sort([grey[y, x - reach], grey[y, x + reach]] - grey[y, x], axis=0) / 0.03)]
    features += [grey[y, x], body[y, middles[y]] - body[y, x], abs(x - middles[y])]
    ends = origin + np.stack([np.column_stack([(y + side) * BAND, x]) for side in (0, 1)], axis=1) @ basis.T
    starts, downwards = np.column_stack([0 * x, x]), np.tile([1.0, 0.0], (len(x), 1))
    return Lines(np.column_stack(features), y, starts, downwards, np.pad(ends, ((0, 0), (0, 0), (1, 0))))


def _bands(image: Floats) -> Floats:
    return image.reshape(-1, BAND, image.shape[1]).mean(axis=1)


def _upright_strip(scan: Scan) -> tuple[Floats, Vector, Vector]:
    """The tooth at `scan.at`, or the middle one, standing upright; `origin + basis @ pixel` is in the film."""
    shape = np.array(scan.pixels.shape)
    spacing = np.array(scan.spacing or (SENSOR / shape.max(),) * 2)
    levels = max(int(np.log2(1.01 * PIXEL / spacing.max())), 0)
    image = scan.pixels
    for _ in range(levels):  # Drop only the detail that is finer than a crack's shadow.
        image = pywt.dwt2(image, "db3", mode="periodization")[0]
    slopes = np.reshape(np.gradient(smooth(image, 3), *spacing), (2, -1))
    down, right = np.linalg.eigh(slopes @ slopes.T)[1][:, 0]
    basis = np.array([[down, -right], [right, down]]) * PIXEL / spacing[:, None]
    origin = (shape - 1) / 2 - basis @ (HALF_HEIGHT, HALF_WIDTH)
    if scan.at is not None:
        origin += basis[:, 1] * (np.linalg.solve(basis, scan.at[::-1] - origin)[1] - HALF_WIDTH)
    scale, size = 2**levels, (2 * HALF_HEIGHT, 2 * HALF_WIDTH)
    offset = (origin + DELAY * (scale - 1)) / scale
    return ndimage.affine_transform(image, basis / scale, offset, size, order=1, mode="nearest"), origin, basis
