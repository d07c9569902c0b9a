"""What the network reads, and what each of its output channels holds. Vectors are along (z, y, x)."""

STEP = 0.4
"""The size of its voxels, in millimetres."""
CELL = (2, 2, 2)
"""It answers once for each block of this many voxels."""
TYPES = ("incisor", "canine", "premolar", "molar")
SETTINGS = ("upper", "lower", "extracted")
UNIT_MM = 5.0
"""Of the distances below."""

BODY = slice(0, 8)
"""For each voxel of the cell, the log odds that it lies in a tooth."""
TO_NECK = slice(8, 11)
"""From the cell to the middle of its tooth's neck. All the cells of one tooth point to one place."""
OCCLUSAL = slice(11, 14)
"""The direction of the crown. Only its rough sense is reliable."""
PLACE = slice(14, 17)
"""How far mesial, buccal and occlusal of the neck the cell lies."""
TYPE = slice(17, 21)
SETTING = slice(21, 24)
COUNT = 24
