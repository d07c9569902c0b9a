"""Segments and measures the canals of a tooth in CBCT, and says whether an upper molar has an MB2 canal."""

from collections.abc import Callable, Sequence

from dss import Finding, PluginInfo, Reading, Scan, hookimpl
from dss_canal_unet.models import model_files


@hookimpl
def dss_describe() -> PluginInfo:
    return PluginInfo(
        summary="RootPath canals and the MB2 canal in CBCT (CNN and U-Net)",
        version="2",
        modalities=("cbct",),
        kinds=("canal", "mb2_canal"),
        models=model_files(),
        simulated=True,
    )


@hookimpl
def dss_analyze(scan: Scan, teeth: Sequence[Finding]) -> Reading:
    from dss_canal_unet.findings import read

    return read(scan, teeth)


@hookimpl
def dss_trainer() -> Callable[..., None]:
    from dss_training.cbct.train_canals import train

    return train


@hookimpl
def dss_evaluator() -> Callable[..., None]:
    from dss_training.cbct.evaluate_canals import evaluate

    return evaluate
