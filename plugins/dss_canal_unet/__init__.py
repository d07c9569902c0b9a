"""Finds and segments the canals of a tooth in CBCT, and says whether an upper molar has an MB2 canal."""

from collections.abc import Callable

from dss import PluginInfo, Reading, Scan, hookimpl
from dss_canal_unet.models import NETWORKS, model_file


@hookimpl
def dss_describe() -> PluginInfo:
    return PluginInfo(
        summary="Root canals and the MB2 canal in CBCT (CNN and U-Net)",
        version="1",
        modalities=("cbct",),
        kinds=("tooth", "mb2_canal"),
        models=tuple(model_file(name) for name in NETWORKS),
        simulated=True,
    )


@hookimpl
def dss_analyze(scan: Scan) -> Reading:
    from dss_canal_unet.findings import read

    return read(scan)


@hookimpl
def dss_trainer() -> Callable[..., None]:
    from dss_canal_unet.train import train

    return train


@hookimpl
def dss_evaluator() -> Callable[..., None]:
    from dss_canal_unet.evaluate import evaluate

    return evaluate
