"""Vertical root fractures, by a U-Net, a Gabor bank and a probabilistic neural network."""

from collections.abc import Callable, Sequence

from dss import Finding, PluginInfo, Reading, Scan, __version__, hookimpl, load_model
from dss_fracture_pnn.store import MODALITIES, installed, learnt_from_real_teeth, network_file


@hookimpl
def dss_describe() -> PluginInfo:
    real = {modality: learnt_from_real_teeth(modality) for modality in MODALITIES}
    return PluginInfo(
        summary="vertical root fractures, by a U-Net, a Gabor bank and a probabilistic neural network",
        version=__version__,
        # A clinic's CBCT model must not lend its standing to the simulated model for periapicals.
        modalities=("cbct",) if real["cbct"] and not real["periapical"] else ("cbct", "periapical"),
        kinds=("root_fracture",),
        models=tuple(file(modality) for modality in MODALITIES for file in (installed, network_file)),
        simulated=not real["cbct"],
    )


@hookimpl
def dss_analyze(scan: Scan, teeth: Sequence[Finding]) -> Reading:
    from dss_fracture_pnn.model import Model
    from dss_fracture_pnn.reading import read

    return read(scan, teeth, load_model(installed(scan.modality), Model.load))


@hookimpl
def dss_trainer() -> Callable[..., None]:
    from dss_training.fracture_pnn.train import train

    return train


@hookimpl
def dss_evaluator() -> Callable[..., None]:
    from dss_training.fracture_pnn.evaluate import evaluate

    return evaluate
