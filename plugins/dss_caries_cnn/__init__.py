"""Teeth, caries, its depth and restorations on dental radiographs, by convolutional networks. See MODEL_CARD.md."""

from collections.abc import Callable

from dss import Modality, PluginInfo, Reading, Scan, __version__, hookimpl
from dss_caries_cnn.store import FILES, locate


@hookimpl
def dss_describe() -> PluginInfo:
    return PluginInfo(
        summary="Finds teeth, caries (deep or shallow) and restorations with convolutional networks",
        version=__version__,
        modalities=("panoramic", "periapical", "bitewing", "unknown"),
        kinds=("tooth", "caries", "restoration"),
        models=tuple(locate(name) for name in FILES),
    )


@hookimpl
def dss_recognize(scan: Scan) -> Modality | None:
    from dss_caries_cnn.reader import open_reader

    return open_reader().recognize(scan)


@hookimpl
def dss_analyze(scan: Scan) -> Reading:
    from dss_caries_cnn.reader import open_reader

    return open_reader().read(scan)


@hookimpl
def dss_trainer() -> Callable[..., None]:
    from dss_caries_cnn.train import train

    return train


@hookimpl
def dss_evaluator() -> Callable[..., None]:
    from dss_caries_cnn.evaluate import evaluate

    return evaluate
