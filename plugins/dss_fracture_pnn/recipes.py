"""From a scan to the candidates that a model judges."""

from collections.abc import Sequence
from enum import StrEnum

from dss import Finding, Scan
from dss_fracture_pnn.film_lines import film_lines
from dss_fracture_pnn.lines import Lines
from dss_fracture_pnn.paper import paper_lines
from dss_fracture_pnn.roots import RootSections, find_root
from dss_fracture_pnn.section_lines import cbct_lines


class Recipe(StrEnum):
    NETWORK = "network"
    LINES = "lines"
    PAPER = "paper"


def locate(scan: Scan, teeth: Sequence[Finding]) -> RootSections | None:
    return find_root(scan, teeth) if scan.modality == "cbct" else None


def describe(scan: Scan, root: RootSections | None, recipe: str) -> Lines:
    if recipe == Recipe.PAPER:
        return paper_lines(scan, root)
    return film_lines(scan) if root is None else cbct_lines(root, by_network=recipe == Recipe.NETWORK)
