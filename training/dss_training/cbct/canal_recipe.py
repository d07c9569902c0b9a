"""Training canal-unet's networks: from scratch on simulated scans, or further on a clinic's teeth.

Each is written as NAME.tflite, and as NAME.pt for later fine-tuning. An interrupted run goes on from its checkpoint.
"""

import sys
from collections.abc import Callable, Iterable
from functools import partial
from pathlib import Path

import numpy as np
import torch
from numpy.random import Generator
from scipy import ndimage

from dss import Abstain, Frame, InputError, ToothSections
from dss_canal_unet import mb2
from dss_canal_unet.models import NETWORKS, model_file
from dss_canal_unet.roots import find_roots
from dss_canal_unet.segment import Image, Segmentation, sample, segment
from dss_training.cbct import sections
from dss_training.cbct.canal_cases import MB2_LABEL, Case
from dss_training.cbct.patches import bent_grid, rescan, turn
from dss_training.cbct.root_networks import STACK, Example, batch_loss, bumps, simulated_examples
from dss_training.cbct.scans import find_teeth
from dss_training.cbct.scenes import StoredScene
from dss_training.cbct.unet2d import Probabilities, build
from dss_training.cbct.unet3d import save_weights
from dss_training.export import export_tflite
from dss_training.fit import fit

STEPS = {"sections": 12_000, "layout": 4500, "mb2": 5000}
TUNING_STEPS = 500
RATE, TUNING_RATE = 5e-3, 3e-4


def from_scratch(scenes: list[StoredScene], output: Path, steps: int | None) -> list[str]:
    rng = np.random.default_rng(0)
    examples = [example for scene in scenes for example in simulated_examples(scene, rng)]
    groups = {name: [example for example in examples if example.network == name] for name in ("layout", "mb2")}
    if not all(groups.values()):
        raise InputError("these few scans hold no upper molar; give a larger --simulate")
    _train_sections(partial(sections.simulated_batch, scenes=scenes), output, steps or STEPS["sections"], tune=False)
    for name, own in groups.items():
        train_root_network(own, output, steps or STEPS[name], None, RATE)
    return list(NETWORKS)


def fine_tune(cases: Iterable[Case], output: Path, steps: int | None) -> list[str]:
    teeth, stacks = [], []
    for number, case in enumerate(cases, 1):
        try:
            layers, stack = clinic_example(case)
        except Abstain as reason:
            print(f"Left out image {number}: {reason}", file=sys.stderr)
        else:
            teeth.append(layers)
            stacks += [stack] if stack else []
    if not teeth:
        raise InputError("no image shows a tooth with its canals marked")
    _train_sections(partial(clinic_batch, teeth=teeth), output, steps or TUNING_STEPS, tune=True)
    if stacks:
        train_root_network(stacks, output, steps or TUNING_STEPS, model_file("mb2", ".pt"), TUNING_RATE)
    return ["sections", *["mb2"] * bool(stacks)]


def clinic_example(case: Case) -> tuple[np.ndarray, Example | None]:
    """The tooth's sections and maps as one array, and its mesiobuccal root if the labels tell of MB2.

    A mask may cover the roots alone, so its pulp is learnt only from the sections that it reaches. The other maps
    are the shipped network's own, which keeps it from forgetting them.
    """
    tooth = segment(ToothSections.of(case.scan, find_teeth(case.scan)))
    source = Frame.of(case.labels.shape, np.array(case.scan.spacing))
    pulp, second = (
        tooth.sections.frame.resample(mask.view(np.uint8), source)
        for mask in (case.labels > 0, case.labels == MB2_LABEL)
    )
    if not (marked := np.flatnonzero((pulp > 0.5).any(axis=(1, 2)))).size:
        raise Abstain("its mask lies outside the tooth")
    pulp[marked[-1] :] = tooth.pulp[marked[-1] :]
    maps = np.where(tooth.sections.inside, [tooth.body, pulp, tooth.centreline, 0 * pulp], np.nan)
    layers = np.concatenate([tooth.sections.image[None], maps], dtype=np.float16)
    return layers, None if case.mb2 is None else _clinic_stack(tooth, second, case.mb2)


def _clinic_stack(tooth: Segmentation, second: Image, answer: bool) -> Example | None:
    if len(namings := find_roots(tooth)) != 1:
        return None
    points = mb2.stack_points(namings[0], STACK)
    share = sample(second, points)
    area = share.sum(axis=(1, 2))
    centres = np.einsum("syx,ayx->sa", share, np.indices(STACK)) / np.where(area > 0.3, area, np.nan)[:, None]
    maps = np.stack([np.full(share.shape, np.nan, np.float32), bumps(centres, STACK, 2.0)], axis=1)
    return Example("mb2", sample(tooth.sections.image, points)[:, None], maps, answer)


def clinic_batch(rng: Generator, teeth: list[np.ndarray]) -> sections.Batch:
    batch = []
    for index in rng.integers(len(teeth), size=sections.BATCH):
        image, *maps = teeth[index].astype(np.float32)
        pulp = np.argwhere(maps[sections.PULP] > 0.5)
        level = rng.choice(np.unique(pulp[:, 0]))
        steps = turn(rng, 8) * ToothSections.STEPS / np.array(ToothSections.STEPS)[:, None] * rng.uniform(0.9, 1.1, 3)
        points = bent_grid(rng, rng.choice(pulp[pulp[:, 0] == level]), steps, sections.PATCH, 4, 0.7)
        patch, *wanted = (ndimage.map_coordinates(layer, points, order=1, cval=np.nan) for layer in (image, *maps))
        batch.append((rescan(rng, patch, 0.08), np.array(wanted)))
    return batch


def _prepare(output: Path, name: str) -> Path:
    torch.set_num_threads(1)
    torch.manual_seed(0)
    output.mkdir(parents=True, exist_ok=True)
    return output / f"{name}.checkpoint"


def _train_sections(draw: Callable[[Generator], sections.Batch], output: Path, steps: int, tune: bool) -> None:
    checkpoint, start = _prepare(output, "sections"), model_file("sections", ".pt") if tune else None
    trained = sections.train_sections(draw, steps, checkpoint, start, TUNING_RATE if tune else sections.RATE)
    save_weights(trained, output / "sections.pt")
    sections.export_maps(trained, [sections.BODY, sections.PULP, sections.CENTRELINE], output / "sections.tflite")
    checkpoint.unlink()


def train_root_network(examples: list[Example], output: Path, steps: int, start: Path | None, rate: float) -> None:
    name = examples[0].network
    checkpoint, network = _prepare(output, name), build(name)
    if start:
        network.load_state_dict(torch.load(start))
    trained = fit(network, partial(batch_loss, network, examples), steps, checkpoint, rate)
    save_weights(trained, output / f"{name}.pt")
    export_tflite(Probabilities(trained), NETWORKS[name], output / f"{name}.tflite", int8="nothing")
    checkpoint.unlink()
