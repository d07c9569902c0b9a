"""Vertical root fractures, by a Gabor bank and a probabilistic neural network."""

from collections.abc import Callable

from dss import Abstain, PluginInfo, Reading, Scan, __version__, hookimpl
from dss_fracture_pnn.store import installed, read_arrays


@hookimpl
def dss_describe() -> PluginInfo:
    models = tuple(path for path in (installed("cbct"), installed("periapical")) if path.exists())
    return PluginInfo(
        summary="vertical root fractures, by a Gabor bank and a probabilistic neural network",
        version=__version__,
        modalities=("cbct", "periapical"),
        kinds=("root_fracture",),
        models=models,
        simulated=any(read_arrays(path, ["simulated"])["simulated"] for path in models),
    )


@hookimpl
def dss_analyze(scan: Scan) -> Reading:
    if not (path := installed(scan.modality)).exists():
        raise Abstain("root fractures are assessed on CBCT only: a periapical seldom shows one")
    from dss_fracture_pnn.reading import load, read

    return read(scan, load(path))


@hookimpl
def dss_trainer() -> Callable[..., None]:
    from dss_fracture_pnn.train import train

    return train


@hookimpl
def dss_evaluator() -> Callable[..., None]:
    from dss_fracture_pnn.evaluate import evaluate

    return evaluate
