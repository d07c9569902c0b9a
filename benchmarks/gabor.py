"""The Gabor bank beside OpenCV, in the faster of its two ways, and scikit-image."""

from functools import partial

import numpy as np
from skimage.filters import gabor, gabor_kernel

from benchmarks.measure import Row, seconds
from dss_fracture_pnn.gabor import angles, gabor_bank

FREQUENCY, SIGMA = 0.125, 4.5
THETAS = angles(8)


def scikit_image(image):
    return [gabor(image, FREQUENCY, theta, sigma_x=SIGMA, sigma_y=SIGMA) for theta in THETAS]


def opencv_whole(cv2, kernels, image):
    convolve = partial(cv2.filter2D, image, -1, borderType=cv2.BORDER_REFLECT)
    return [(convolve(real), convolve(imaginary)) for real, imaginary in kernels]


def opencv_separable(cv2, factors, image):
    convolve = partial(cv2.sepFilter2D, image, -1, borderType=cv2.BORDER_REFLECT)
    return [
        (convolve(cos_x, cos_y) - convolve(sin_x, sin_y), convolve(sin_x, cos_y) + convolve(cos_x, sin_y))
        for (cos_x, sin_x), (cos_y, sin_y) in factors
    ]


def parts(kernel):
    return kernel.real.astype(np.float32), kernel.imag.astype(np.float32)


def opencv_ways():
    import cv2

    cv2.setNumThreads(1)
    # OpenCV correlates, so it takes the conjugate kernel.
    kernels = [gabor_kernel(FREQUENCY, theta, sigma_x=SIGMA, sigma_y=SIGMA).conj() for theta in THETAS]
    middles = [len(kernel) // 2 for kernel in kernels]
    factors = [(parts(k[m]), parts(k[:, m] / k[m, m])) for k, m in zip(kernels, middles, strict=True)]
    return partial(opencv_whole, cv2, [parts(kernel) for kernel in kernels]), partial(opencv_separable, cv2, factors)


def compare(shape, name, ways, repeat, target=None) -> Row:
    image = np.random.default_rng(0).random(shape, np.float32)
    ours = partial(gabor_bank, image, FREQUENCY, SIGMA)
    for way in ways:
        assert np.allclose(np.swapaxes(way(image), 0, 1), ours(), atol=1e-5)
    peer = min(seconds(partial(way, image), repeat) for way in ways)
    return Row(f"Gabor bank, 8 orientations, {shape[1]} x {shape[0]}", seconds(ours), name, peer, target)


def run() -> list[Row]:
    ways = opencv_ways()
    return [
        compare((120, 160), "OpenCV", ways, repeat=5, target=2),
        compare((750, 1000), "OpenCV", ways, repeat=3, target=2),
        compare((120, 160), "scikit-image", [scikit_image], repeat=1),
    ]
