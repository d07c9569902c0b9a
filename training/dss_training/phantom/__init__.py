"""Simulated teeth with exact truth, rendered as CBCT and as intra-oral films. See docs/phantom.md."""

from dss_training.phantom.cbct import Volume, render_cbct
from dss_training.phantom.crown import STAGES, Lesion
from dss_training.phantom.film import Film, FilmLesion, FilmTooth, render_film
from dss_training.phantom.roots import LABELS, Canal, Crack
from dss_training.phantom.tooth import KINDS, Tooth, make_tooth

__all__ = [
    "KINDS",
    "LABELS",
    "STAGES",
    "Canal",
    "Crack",
    "Film",
    "FilmLesion",
    "FilmTooth",
    "Lesion",
    "Tooth",
    "Volume",
    "make_tooth",
    "render_cbct",
    "render_film",
]
