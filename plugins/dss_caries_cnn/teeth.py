"""Separating the teeth of a film, and telling each one's jaw, type and number."""

from dataclasses import dataclass, replace
from functools import cached_property
from itertools import combinations

import numpy as np
from numpy.typing import NDArray

from dss_caries_cnn.arch import FDI_NUMBERS, JAW_SLOTS, Arch, assign_slots
from dss_caries_cnn.outputs import POSITIONS, TOOTH_TYPES, Map
from dss_caries_cnn.pixels import Pixels, quantiles
from dss_caries_cnn.predictions import MAP_TOOTH_SIZE, FilmPredictions
from dss_caries_cnn.regions import Labels, Mask, Region, components, grow, regions

CORE_LEVELS = (0.8, 0.6, 0.4)
"""Neighbours that touch are joined by a weak bridge, which the higher levels break."""
SMALLEST_CORE, SMALLEST_IMPLANT = 30, 80
RIM = 45
"""How far a tooth reaches beyond its core, in the maps' pixels. A molar's thin roots have no core of their own."""
ROOT_ONLY, CROWN_ONLY = 0.35, 0.55
"""The coronal shares of the two pieces of a tooth that was cut in two."""
BARE_ROOT = 0.1
"""A piece with less is one root of a molar, and joins a piece of any kind."""
JOINT, IN_LINE = 4, 0.7
IMPLANT_SHARE, MADE_SHARE = 0.2, 0.7
ARCH_SHARE = 0.5
"""The numbering network's say in where a panoramic's teeth lie."""
POSITION_POWER = 0.5
"""The film network's say in a tooth's number. It sees the tooth closely, but only a third of the arch."""
VOTE_FLOOR = 0.01
SURE_VOTE, NEIGHBOUR_CELLS, OPPOSITE_CELLS = 0.8, 340, 100
"""A piece holds a second tooth, of its own jaw or the other, if this many pixels vote so surely for another number."""
SURE_NUMBER = 0.7
SURE_AFTER_GAP, GAP = 0.95, 5
"""A molar drifts into the gap before it, so there its number must be surer. The gap is in the maps' pixels."""
APEX_PEAK, APEX_CLEARANCE, TIP_LENGTH = 0.6, 3, 2
"""An apex shows if its map reaches this level, and the film goes on this many pixels round the tip of the root."""
TYPE_POWER = 1.5
"""A mean over a tooth's pixels is less sure than it deserves to be."""
CANINE, SECOND_PREMOLAR, FIRST_MOLAR = 2, 4, 5
SUCCESSOR_ASIDE, SUCCESSOR_BEYOND, SMALLEST_SUCCESSOR, FEWEST_SUCCESSORS = 12, (15, 65), 250, 2
"""Where a tooth's centre lies from that of the primary tooth that it replaces, its area, and how many show a child."""
SLOT_POSITIONS = np.array(FDI_NUMBERS) % 10 - 1


@dataclass(frozen=True, eq=False)
class Tooth:
    """A tooth or an implant, in the pixels of the maps."""

    region: Region
    probability: float
    implant: bool
    upper: float
    """The probability that it is in the upper jaw."""
    positions: NDArray[np.floating]
    """The probability of each position in its quadrant."""
    axis: NDArray[np.float64]
    """The unit (x, y) from its crown towards its root."""
    apex: NDArray[np.float64] | None
    """The (x, y) of its root's tip, or None where the film does not show it."""
    slots: NDArray[np.float64] | None = None
    """The probability of each of `FDI_NUMBERS`, on a whole panoramic."""
    number_in_doubt: bool = False
    """For a reason that the networks' votes do not reflect."""

    @cached_property
    def number(self) -> str | None:
        if self.slots is not None and self.slots.max() >= SURE_NUMBER and not self.number_in_doubt:
            return str(FDI_NUMBERS[self.slots.argmax()])
        return None

    @property
    def position(self) -> int:
        """Its likeliest place in the quadrant, from 0 at the midline."""
        return int(self.positions.argmax())

    @property
    def quadrant(self) -> int | None:
        return None if self.slots is None else FDI_NUMBERS[self.slots.argmax()] // 10

    @property
    def types(self) -> dict[str, float]:
        odds = np.array([self.positions[list(positions)].sum() for positions in TOOTH_TYPES.values()]) ** TYPE_POWER
        return dict(zip(TOOTH_TYPES, (odds / odds.sum()).tolist(), strict=True))


def separate(body: Pixels, core: Pixels, smallest: float) -> Labels:
    """Give each pixel of a tooth's body to the nearest core of at least `smallest` pixels."""
    labels = np.zeros(body.shape, np.int32)
    for level in CORE_LEVELS:
        labels = grow(labels, core > level, sum(body.shape))
        new = components((core > level) & (labels == 0), smallest)
        labels = np.where(new > 0, new + labels.max(), labels)
    return grow(labels, body > 0.5, RIM)


def _join_crowns_to_roots(labels: Labels, maps: Pixels) -> Labels:
    """A metal crown's margin, a cavity or a furcation can cut a core in two. Join each root to its crown."""
    pieces = list(regions(labels))
    coronal = np.array([maps[Map.CORONAL][piece.cells].mean() for piece in pieces])
    joined = np.arange(len(pieces) + 1, dtype=np.int32)
    for root in np.flatnonzero(coronal < ROOT_ONLY):
        axis = _axis(pieces[root], maps)
        least = BARE_ROOT if coronal[root] < BARE_ROOT else CROWN_ONLY
        # The pieces that lie just beyond the root's coronal end.
        columns, rows = (pieces[root].points - JOINT * axis).astype(int).clip(0, np.array(labels.shape[::-1]) - 1).T
        around = np.bincount(labels[rows, columns], minlength=len(joined))[1:] * (coronal > least)
        if around.max() >= JOINT**2:
            offset = pieces[root].points.mean(0) - pieces[around.argmax()].points.mean(0)
            if offset @ axis > IN_LINE * np.hypot(*offset):
                joined[root + 1] = around.argmax() + 1
    return joined[joined][labels]


def _split_by_votes(labels: Labels, predictions: FilmPredictions, arch: Arch) -> Labels:
    """Teeth that overlap, side by side or across the bite, share a core. Their numbers tell them apart."""
    grid = predictions.window.seen_in(arch.window, arch.votes.shape[1:])
    sure = grid.cut(np.where(arch.votes.max(0) > SURE_VOTE, arch.votes.argmax(0) + 1, 0), labels.shape, labels=True)
    counts = np.zeros((labels.max() + 1, len(FDI_NUMBERS) + 1), int)
    np.add.at(counts, (labels[labels > 0], sure[labels > 0].astype(int)), 1)
    counts, split = counts[:, 1:], labels.copy()
    same_jaw = np.arange(len(FDI_NUMBERS)) // JAW_SLOTS == counts.argmax(1)[:, None] // JAW_SLOTS
    held = counts >= np.where(same_jaw, NEIGHBOUR_CELLS, OPPOSITE_CELLS)
    for piece in np.flatnonzero(held.sum(1) > 1):
        seeds = np.zeros_like(labels)
        for slot in np.flatnonzero(held[piece]):
            holder = counts[:, slot].argmax()  # the rest of that tooth may be a piece of its own
            label = holder if counts[holder].argmax() == slot else len(counts) + slot
            seeds[(labels == piece) & (grid.cut(arch.votes[slot], labels.shape) > 0.5)] = label
        split = np.where(labels == piece, grow(seeds, labels == piece, sum(labels.shape)), split)
    return split


def _axis(region: Region, maps: Pixels) -> NDArray[np.float64]:
    coronal = maps[Map.CORONAL][region.cells] - maps[Map.APEX][region.cells]
    axis = (coronal.mean() - coronal) @ region.points
    return axis / max(float(np.hypot(*axis)), 1e-9)


def find_teeth(predictions: FilmPredictions, film_shape: tuple[int, ...]) -> list[Tooth]:
    maps, arch = predictions.maps, predictions.arch
    body, core = maps[Map.TOOTH], maps[Map.CORE]
    if arch:
        seen = predictions.window.seen_in(arch.window, arch.body.shape)
        body = (1 - ARCH_SHARE) * body + ARCH_SHARE * seen.cut(arch.body, body.shape)
        core = (1 - ARCH_SHARE) * core + ARCH_SHARE * seen.cut(arch.core, core.shape)
    natural = maps[Map.IMPLANT] < 0.5
    implants = components(~natural, SMALLEST_IMPLANT)
    on_implant = grow(implants, np.ones_like(natural), JOINT) > 0
    teeth = []
    labels = _join_crowns_to_roots(separate(body, core, SMALLEST_CORE), maps)
    for region in regions(_split_by_votes(labels, predictions, arch) if arch else labels):
        if not _is_implant_crown(region, maps, on_implant):
            teeth.append(_describe(predictions, film_shape, region, body, implant=False))
    teeth += [_describe(predictions, film_shape, r, maps[Map.IMPLANT], implant=True) for r in regions(implants)]
    return teeth


def _is_implant_crown(region: Region, maps: Pixels, on_implant: Mask) -> bool:
    """Whether it is an implant, or touches one and has next to nothing of a tooth's own substance."""
    if not on_implant[region.cells].any():
        return False
    implant, made = (maps[channel][region.cells] > 0.5 for channel in (Map.IMPLANT, Map.RESTORATION))
    return bool(implant.mean() > IMPLANT_SHARE or (implant | made).mean() > MADE_SHARE)


def _describe(
    predictions: FilmPredictions, film_shape: tuple[int, ...], region: Region, body: Pixels, implant: bool
) -> Tooth:
    maps, points = predictions.maps, region.points
    upper, *positions = maps[Map.UPPER :, *region.cells].mean(1)
    axis = _axis(region, maps)
    along = points @ axis
    tip = points[along >= along.max() - TIP_LENGTH].mean(0)
    beyond = predictions.window.locate(tip + np.array([[-1], [1]]) * APEX_CLEARANCE, body.shape)
    shown = ((beyond > 0) & (beyond < film_shape[::-1])).all()
    shown &= predictions.arch is not None or maps[Map.APEX][region.cells].max() >= APEX_PEAK
    return Tooth(
        region,
        min(1.0, *quantiles(body[region.cells], 0.75)),
        implant,
        float(upper),
        np.array(positions),
        axis,
        tip if shown else None,
    )


def numbered(teeth: list[Tooth], predictions: FilmPredictions, arch: Arch) -> list[Tooth]:
    """The teeth with their slots, from the votes of both networks and their order along the arch."""
    votes, across = np.zeros((len(teeth), 2 * JAW_SLOTS)), np.zeros(len(teeth))
    grid = predictions.window.seen_in(arch.window, arch.votes.shape[1:])
    for index, tooth in enumerate(teeth):
        cells = grid.locate(tooth.region.points, predictions.maps.shape[1:]).astype(int)
        columns, rows = cells.clip(0, np.array(arch.votes.shape[:0:-1]) - 1).T
        votes[index], across[index] = arch.votes[:, rows, columns].mean(1), tooth.region.points[:, 0].mean()
        if not tooth.implant:
            votes[index] *= (tooth.positions[SLOT_POSITIONS] + VOTE_FLOOR) ** POSITION_POWER
    slots = assign_slots(votes / votes.sum(1, keepdims=True), across)
    teeth = [_with_slots(tooth, chances) for tooth, chances in zip(teeth, slots, strict=True)]
    primary = _primary_positions(teeth)
    return [
        replace(tooth, number_in_doubt=tooth.position in primary or _may_have_drifted(tooth, teeth)) for tooth in teeth
    ]


def _may_have_drifted(tooth: Tooth, teeth: list[Tooth]) -> bool:
    """A molar that stands alone, or that stands apart from a tooth whose number leaves no room for a gap."""
    if tooth.position < FIRST_MOLAR or tooth.slots is None or tooth.slots.max() >= SURE_AFTER_GAP:
        return False
    quadrant = {other.position: other for other in teeth if other.quadrant == tooth.quadrant}
    if before := quadrant.get(tooth.position - 1):
        return tooth.region.distance(before.region) > GAP
    return tooth.position + 1 not in quadrant


def _primary_positions(teeth: list[Tooth]) -> range:
    """Where primary teeth may still stand, which the networks would give their successors' numbers."""
    large = [tooth for tooth in teeth if not tooth.implant and len(tooth.region) > SMALLEST_SUCCESSOR]
    centres = {tooth: tooth.region.points.mean(0) for tooth in large if tooth.position <= FIRST_MOLAR}
    stacked = []
    for one, other in combinations(centres, 2):
        aside, beyond = np.abs(centres[one] - centres[other])
        in_line = aside < SUCCESSOR_ASIDE and SUCCESSOR_BEYOND[0] < beyond < SUCCESSOR_BEYOND[1]
        if in_line and one.quadrant == other.quadrant:
            stacked.append(max(one.position, other.position))
    return range(min(CANINE, *stacked), SECOND_PREMOLAR + 1) if len(stacked) >= FEWEST_SUCCESSORS else range(0)


def _with_slots(tooth: Tooth, slots: NDArray[np.float64]) -> Tooth:
    """What the slots leave open, the tooth's own looks decide."""
    rest = max(0.0, 1 - slots.sum())
    positions = slots @ np.eye(POSITIONS)[SLOT_POSITIONS] + rest * tooth.positions
    return replace(tooth, slots=slots, positions=positions, upper=float(slots[:JAW_SLOTS].sum() + rest * tooth.upper))


def in_two_rows(teeth: list[Tooth]) -> bool:
    """Whether the film shows teeth of both jaws, as a bitewing does, and not only the cusps of the opposite ones."""
    if len(teeth) < 3:
        return False
    axes, areas = np.array([tooth.axis for tooth in teeth]), np.array([len(tooth.region) for tooth in teeth])
    along = axes @ np.linalg.eigh((axes.T * areas) @ axes)[1][:, 1]
    smaller = min(areas[along > 0.5].sum(), areas[along < -0.5].sum())
    return bool(smaller > max(0.22 * areas.sum(), 0.5 * MAP_TOOTH_SIZE**2))
