"""Reading one scan with the models in use."""

import weakref
from functools import partial

import numpy as np

from dss import Abstain, Modality, Reading, Scan, TFLiteModel, load_model
from dss_caries_cnn.film import NOT_DENTAL, Film, FilmReader
from dss_caries_cnn.findings import report
from dss_caries_cnn.format_1 import with_clinic_networks
from dss_caries_cnn.layout import find_films
from dss_caries_cnn.pixels import Network, Pixels
from dss_caries_cnn.predictions import FilmNetwork
from dss_caries_cnn.store import CALIBRATION, FILM, FORMAT_1_NETWORKS, NUMBERING, Calibration, locate, model_files

_recognised: dict[tuple[int, bool], list[Film]] = {}
"""Telling a scan's modality is most of the work of reading it, so its films are kept until it is read or dropped."""


def read_films(scan: Scan, network: Network | None = None) -> list[Film]:
    """One film, or each of a mount. Raises `Abstain` if there is no usable dental radiograph.

    `network` takes the place of the film network in use.
    """
    pixels = np.ascontiguousarray(scan.pixels[:, ::-1] if scan.mirrored else scan.pixels, np.float32)
    reader, films, reason = _film_reader(network), [], NOT_DENTAL
    for box in find_films(pixels):
        try:
            films.append(reader.read(pixels, box, scan.modality))
        except Abstain as declined:
            reason = str(declined)
    if not films:
        raise Abstain(reason)
    panoramics = [film for film in films if film.panoramic]
    if len(panoramics) > 1:
        raise Abstain("the image holds more than one panoramic; save each as a file of its own")
    return panoramics or films


def recognize(scan: Scan) -> Modality | None:
    if scan.pixels.ndim != 2:
        return None
    try:
        films = read_films(scan)
    except Abstain:
        return None
    key = id(scan.pixels), scan.mirrored
    _recognised[key] = films
    weakref.finalize(scan.pixels, _recognised.pop, key, None)
    modalities = {film.modality for film in films}
    return modalities.pop() if len(modalities) == 1 else "periapical"


def read(scan: Scan) -> Reading:
    calibration = load_model(locate(CALIBRATION), Calibration.load)
    films = _recognised.pop((id(scan.pixels), scan.mirrored), None)
    if not films or (scan.modality != "unknown" and films[0].panoramic != (scan.modality == "panoramic")):
        films = read_films(scan)
    return report(films, scan, calibration)


def _film_reader(stand_in: Network | None) -> FilmReader:
    """With the models in use, each of which is loaded when it is first needed."""
    files = model_files()

    def run(name: str, inputs: Pixels) -> list[Pixels]:
        return load_model(files[name], TFLiteModel)(inputs)

    def film_network(tile: Pixels, _panoramic: bool) -> tuple[Pixels, Pixels]:
        (maps,), (view,) = (stand_in or partial(run, FILM))(tile[None])
        return maps, view

    network: FilmNetwork = film_network
    if own := [partial(run, name) for name in FORMAT_1_NETWORKS if name in files]:
        network = with_clinic_networks(film_network, own)
    return FilmReader(network, partial(run, NUMBERING))
