"""From a scan to the candidates that a model judges."""

from enum import StrEnum

from dss import Scan
from dss_fracture_pnn.cbct import cbct_lines
from dss_fracture_pnn.films import film_lines
from dss_fracture_pnn.lines import Lines
from dss_fracture_pnn.paper import paper_lines
from dss_fracture_pnn.roots import Root, find_root


class Recipe(StrEnum):
    LINES = "lines"
    PAPER = "paper"


def locate(scan: Scan) -> Root | None:
    return find_root(scan) if scan.modality == "cbct" else None


def describe(scan: Scan, root: Root | None, recipe: str) -> Lines:
    if recipe == Recipe.PAPER:
        return paper_lines(scan, root)
    return film_lines(scan) if root is None else cbct_lines(root)
