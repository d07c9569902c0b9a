"""What the film network takes and gives. Training and inference both read these names."""

from enum import IntEnum

TILE = 256
"""The side of the network's input, in pixels."""
CLOSE_UP, CLOSE_UP_TOOTH_SIZE = 144, 84
"""The side of its smaller input, and the pixels there to the square root of a typical tooth's area."""
STRIDE = 4
"""Input pixels to one cell of a map."""
POSITIONS = 8
"""Teeth in a quadrant, from the central incisor to the third molar."""
TOOTH_TYPES = {"incisor": (0, 1), "canine": (2,), "premolar": (3, 4), "molar": (5, 6, 7)}
"""The positions that each type of tooth takes."""


class Map(IntEnum):
    """The channels of logits. Those from DEEP on have a meaning only inside the thing that they describe."""

    TOOTH = 0
    CORE = 1
    """A tooth without its rim, so that neighbours do not touch."""
    CORONAL = 2
    APEX = 3
    CARIES = 4
    RESTORATION = 5
    CROWN = 6
    IMPLANT = 7
    ROOT_FILLING = 8
    APICAL_LESION = 9
    DEEP = 10
    """The caries reaches the inner third of dentine."""
    SHORT = 11
    """The root filling ends more than about 2 mm from the apex."""
    UPPER = 12
    """The tooth is in the upper jaw."""
    POSITION = 13
    """The first of `POSITIONS` channels, which share a softmax."""


CHANNELS = Map.POSITION + POSITIONS


class View(IntEnum):
    """The logits for the whole input. The first three share a softmax."""

    CLOSE = 0
    """A few teeth: an intra-oral film, or a part of a panoramic."""
    PANORAMIC = 1
    OTHER = 2
    NEGATIVE = 3
    """Black and white are swapped."""
