"""A tooth as a solid: the density at any point, from which both renderers draw.

Lengths are millimetres; x is mesial, y buccal and z occlusal, with z = 0 at the neck. Density is 0 for air and 1 for
dentine. Every surface is a signed distance, negative inside, which gives the share of a sample that it covers.
"""

from functools import partial
from math import sin, sqrt
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from dss import jit

Array = NDArray[np.float64]
Image = NDArray[np.float32]

STEP = 0.025
LEVELS = np.arange(-17.0, 10.0, STEP)
"""The heights at which a tooth's cross-section is tabulated."""
BOTTOM = float(LEVELS[0])
CHAMBER = 5
SOFT = 0.38
LAMINA = 0.3
SOCKET = 0.65
"""How far the ligament and lamina dura reach at most."""


class Solid(NamedTuple):
    """A capsule is (x0, y0, x1, y1, r0, r1): two discs and what lies between them. Tables have a row per level."""

    trunk: Array
    """Per level: half width, half depth, enamel, share of the roots in the outline, chamber half width and depth."""
    form: Array
    """Corner roundness, skew, root fusion, enamel density, chamber floor, pulp horn height, roof dip, taper."""
    table: Array
    """The chewing surface: height, cusp x, cusp y, slope in x, slope in y, buccal rise, enamel."""
    roots: Array
    """Per level, two capsules for each root."""
    tubes: Array
    """Per level, a capsule for each canal, isthmus, root filling and post."""
    contents: Array
    """Per tube: its label, and its density or 0 for pulp."""
    crack: Array
    """Per level: x, y, width, cosine and sine of the direction, bend, start along the line, root."""
    lesions: Array
    """Per lesion: side, mouth x, mouth z, slope, enamel, reach, two half heights, half breadth, loss, cavity."""
    fillings: Array
    """Per box: centre x, half width, half depth, floor, how deep below the surface it goes, density."""


# Nothing here allocates, and counting references to the tables would take a quarter of the time.
kernel = partial(jit, fastmath=True, error_model="numpy", _nrt=False)
inline = partial(kernel, forceinline=True)


@inline
def cover(distance: float, size: float) -> float:
    """The share of a sample `size` wide that lies inside a surface."""
    return min(max(0.5 - distance / size, 0.0), 1.0)


@inline
def _union(a: float, b: float, blend: float) -> float:
    overlap = max(blend - abs(a - b), 0.0)
    return min(a, b) - overlap * overlap / (4 * blend)


@inline
def _box(x: float, y: float, half_x: float, half_y: float, corner: float) -> float:
    u, v = abs(x) - half_x + corner, abs(y) - half_y + corner
    return sqrt(max(u, 0.0) ** 2 + max(v, 0.0) ** 2) + min(max(u, v), 0.0) - corner


@inline
def _capsule(table: Array, row: int, i: int, x: float, y: float) -> tuple[float, float]:
    """The distance to a capsule's spine, and its radius there."""
    u, v = x - table[row, i, 0], y - table[row, i, 1]
    du, dv = table[row, i, 2] - table[row, i, 0], table[row, i, 3] - table[row, i, 1]
    t = min(max((u * du + v * dv) / (du * du + dv * dv + 1e-9), 0.0), 1.0)
    return sqrt((u - t * du) ** 2 + (v - t * dv) ** 2), table[row, i, 4] + t * (table[row, i, 5] - table[row, i, 4])


@inline
def _outline(s: Solid, row: int, x: float, y: float, z: float) -> tuple[float, float, int]:
    """The distances to the tooth's surface and to its dentine's, and the nearest root."""
    half_x, half_y, share = s.trunk[row, 0], s.trunk[row, 1], s.trunk[row, 3]
    side = _box(x, (y - s.form[1] * x) * (1 - s.form[7] * x), half_x, half_y, s.form[0] * min(half_x, half_y))
    if share > 0:
        roots, least, nearest = 99.0, 99.0, 0
        for i in range(s.roots.shape[1] // 2):
            a, radius_a = _capsule(s.roots, row, 2 * i, x, y)
            b, radius_b = _capsule(s.roots, row, 2 * i + 1, x, y)
            root = _union(a - radius_a, b - radius_b, 0.3)
            roots = _union(roots, root, s.form[2])
            if root < least:
                least, nearest = root, i
        side += share * (roots - side)
        return side, side, nearest
    across, along = sqrt((abs(x) - s.table[1]) ** 2 + 0.3), sqrt((abs(y) - s.table[2]) ** 2 + 0.3)
    top = 0.8 * (z - s.table[0] + s.table[3] * across + s.table[4] * along - s.table[5] * y)
    return -_union(-side, -top, 1.5), -_union(-side - s.trunk[row, 2], -top - s.table[6], 0.6), 0


@inline
def _chamber(s: Solid, row: int, x: float, y: float, z: float) -> float:
    half_x, half_y = s.trunk[row, 4], s.trunk[row, 5]
    u, v = x * (1 - 2 * s.form[7] * y), (y - s.form[1] * x) * (1 - 3 * s.form[7] * x)
    wall = _box(u, v, half_x, half_y, 0.85 * min(half_x, half_y))
    inward = 1 - 0.6 * min((x / half_x) ** 2, 1.0) - 0.4 * min((y / half_y) ** 2, 1.0)
    return -_union(
        -wall, -max(z - s.form[5] + s.form[6] * inward - 4 * s.form[7] * x, s.form[4] + 0.7 * inward - z), 0.7
    )


@inline
def _tube(s: Solid, row: int, i: int, x: float, y: float, size: float) -> tuple[float, bool]:
    """A tube's share of a sample, and whether the sample bears its label.

    A tube too thin for the grid is drawn wider and fainter, so that it keeps its area wherever it falls.
    """
    distance, radius = _capsule(s.tubes, row, i, x, y)
    drawn = max(radius, 0.75 * size)
    if radius <= 0 or distance > drawn + size:
        return 0.0, False
    length = sqrt((s.tubes[row, i, 2] - s.tubes[row, i, 0]) ** 2 + (s.tubes[row, i, 3] - s.tubes[row, i, 1]) ** 2)
    area = radius * (np.pi * radius + 2 * length)
    drawn_area = drawn * (np.pi * drawn + 2 * length) + np.pi * size * size / 12
    return cover(distance - drawn, size) * area / drawn_area, distance < max(radius, 0.6 * size)


@inline
def _crack(s: Solid, row: int, x: float, y: float, size: float) -> float:
    u, v = x - s.crack[row, 0], y - s.crack[row, 1]
    along = u * s.crack[row, 3] + v * s.crack[row, 4]
    across = v * s.crack[row, 3] - u * s.crack[row, 4] - s.crack[row, 5] * along * along
    half = s.crack[row, 2] / 2
    return (cover(across - half, size) - cover(across + half, size)) * cover(s.crack[row, 6] - along, size)


@inline
def _lesion(s: Solid, i: int, x: float, y: float, z: float, dentine: float, size: float) -> tuple[float, float]:
    """The share of a sample that is carious, and of its mineral that is lost.

    The lesion is a cone in enamel that spreads again in dentine, and fades towards its front.
    """
    inward = s.lesions[i, 1] - s.lesions[i, 0] * x
    enamel, reach = s.lesions[i, 4], s.lesions[i, 5]
    if inward > reach + size:
        return 0.0, 0.0
    up, aside = z - s.lesions[i, 2] - s.lesions[i, 3] * inward, (y / s.lesions[i, 8]) ** 2
    up *= 1 + 0.12 * sin(3 * inward + 2 * y + 40 * reach)
    cone = min(reach, 1.7 * enamel)
    edge = (sqrt((max(inward, 0.0) / cone) ** 2 + (up / s.lesions[i, 6]) ** 2 + aside) - 1) * cone
    share = cover(edge, size)
    if reach > enamel:
        spread = reach - enamel
        front = (max(inward - enamel, 0.0) / spread) ** 2 + (up / s.lesions[i, 7]) ** 2
        inner = (sqrt(sqrt(front * front + aside * aside)) - 1) * spread
        share = max(share, cover(inner, size) * dentine)
    cavity = cover(inward - s.lesions[i, 10] + 0.4 * up * up, 0.4) * (s.lesions[i, 10] > 0)
    return share, share * max(s.lesions[i, 9] * (1 - 0.2 * max(inward, 0.0) / reach), cavity)


@inline
def sample(s: Solid, x: float, y: float, z: float, size: float, void: float) -> tuple[float, float, int, int]:
    """Look at one point: the distance to the surface, the density within, the pulp label, and marks.

    `void` is the density of the pulp and of gaps. The marks are bits: 1 crack, 2 restoration, 4 and 8 the lesions.
    """
    row = min(max(int((z - BOTTOM) / STEP + 0.5), 0), len(s.trunk) - 1)
    distance, to_dentine, root = _outline(s, row, x, y, z)
    if distance > size / 2:
        return distance, 0.0, 0, 0
    dentine = min(cover(to_dentine, size) / max(cover(distance, size), 1e-6), 1.0)
    density = s.form[3] + dentine * (1 - s.form[3])
    label = marks = 0
    if z > -1.5:
        for i in range(len(s.lesions)):
            carious, loss = _lesion(s, i, x, y, z, dentine, size)
            density += loss * (0.5 * void - density)
            marks |= (4 << i) * (carious > 0.5)
    if s.crack[row, 2] > 0 and root == s.crack[row, 7]:
        share = _crack(s, row, x, y, size)
        density += share * (void - density)
        marks |= share * size > 0.45 * min(s.crack[row, 2], size)
    if z < s.form[5] + size:
        hollow = cover(_chamber(s, row, x, y, z), size) if z > s.form[4] - size else 0.0
        label = CHAMBER * (hollow > 0.5)
        solid = filler = 0.0
        if z < 0.5:
            for i in range(len(s.contents)):
                share, inside = _tube(s, row, i, x, y, size)
                if s.contents[i, 1] == 0:
                    hollow = max(hollow, share)
                elif share > 0:
                    filler, solid = filler + share * (s.contents[i, 1] - filler), solid + share * (1 - solid)
                if inside and label == 0:
                    label = int(s.contents[i, 0])
        density = (density + hollow * (void - density)) * (1 - solid) + filler
    for i in range(len(s.fillings)):
        if z > s.fillings[i, 3] - size:
            wall = _box(x - s.fillings[i, 0], y, s.fillings[i, 1], s.fillings[i, 2], 0.9)
            edge = -_union(-wall, z - s.fillings[i, 3], 0.8)
            share = cover(max(edge, -distance - s.fillings[i, 4]), size)
            density += share * (s.fillings[i, 5] - density)
            marks |= 2 * (share > 0.5)
    return distance, density, label, marks


@inline
def _moved(pose: Array, axis: int, i: float, j: float, k: float) -> float:
    return pose[axis, 0] * i + pose[axis, 1] * j + pose[axis, 2] * k + pose[axis, 3]


@kernel
def paint(
    s: Solid, pose: Array, size: float, void: float, crest: float, ligament: float, out: tuple[NDArray, ...]
) -> None:
    """Draw a tooth, with its socket below `crest`, over (density, pulp labels, marks); 16 marks the tooth itself.

    `pose` takes a voxel's (x, y, z, 1) to the tooth's frame.
    """
    density, labels, marked = out
    for k in range(density.shape[0]):
        for j in range(density.shape[1]):
            i = 0
            while i < density.shape[2]:
                x, y, z = _moved(pose, 0, i, j, k), _moved(pose, 1, i, j, k), _moved(pose, 2, i, j, k)
                distance, inner, label, marks = sample(s, x, y, z, size, void)
                margin = size + (SOCKET if z < crest else 0.0)
                if distance > margin:
                    i += 1 + int(0.7 * (distance - margin) / size)
                    continue
                around = density[k, j, i]
                if z < crest:
                    around += cover(distance - ligament - LAMINA, size) * max(0.95 - around, 0.0)
                    around += cover(distance - ligament, size) * (SOFT - around)
                density[k, j, i] = around + cover(distance, size) * (inner - around)
                if distance < 0:
                    labels[k, j, i], marked[k, j, i] = label, marks | 16
                i += 1


@kernel
def project(s: Solid, pose: Array, steps: int, void: float, ligament: float, paths: NDArray, marked: NDArray) -> None:
    """Cast a ray through each pixel, adding its paths through (tooth by density, socket, lamina dura).

    `pose` takes (column, row, step, 1) to the tooth's frame.
    """
    stride = sqrt(pose[0, 2] ** 2 + pose[1, 2] ** 2 + pose[2, 2] ** 2)
    size = 0.12
    for j in range(marked.shape[0]):
        for i in range(marked.shape[1]):
            # Neighbouring rays start a quarter step apart, so the detector's blur hides the steps.
            k = 0.5 * ((i + j) % 2) + 0.25 * (j % 2)
            tooth = socket = lamina = 0.0
            seen = 0
            while k < steps:
                x, y, z = _moved(pose, 0, i, j, k), _moved(pose, 1, i, j, k), _moved(pose, 2, i, j, k)
                distance, inner, _, marks = sample(s, x, y, z, size, void)
                hole = cover(distance - ligament, size)
                tooth += cover(distance, size) * inner
                socket += hole
                lamina += cover(distance - ligament - LAMINA, size) - hole
                if distance < 0:
                    seen |= marks | 16
                k += 1 + int(0.7 * max(distance - SOCKET, 0.0) / stride)
            paths[0, j, i] += tooth * stride
            paths[1, j, i] += socket * stride
            paths[2, j, i] += lamina * stride
            marked[j, i] = seen
