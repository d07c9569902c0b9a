"""Proximal caries and its depth, by fuzzy c-means and the shape of the tooth's border."""

from collections.abc import Callable

from dss import PluginInfo, Reading, Scan, hookimpl


@hookimpl
def dss_describe() -> PluginInfo:
    return PluginInfo(
        summary="Proximal caries and its depth, by fuzzy c-means",
        version="1.0",
        modalities=("periapical", "bitewing", "unknown"),
        kinds=("tooth", "caries"),
        simulated=True,
    )


@hookimpl
def dss_analyze(scan: Scan) -> Reading:
    from dss_caries_fcm.reading import read_film

    return read_film(scan)


@hookimpl
def dss_evaluator() -> Callable[..., None]:
    from dss_caries_fcm.evaluate import evaluate

    return evaluate
