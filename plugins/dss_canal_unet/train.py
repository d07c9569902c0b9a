"""`dss train canal-unet`."""

import io
import sys
from collections.abc import Iterable, Iterator
from functools import partial
from pathlib import Path
from typing import Annotated

import numpy as np
import typer
from tqdm import tqdm

from dss import Abstain, InputError, training_folder, write_file
from dss_canal_unet.cases import folder_cases
from dss_canal_unet.examples import Example, clinic_examples, simulated_examples
from dss_canal_unet.models import NETWORKS, PLUGIN, model_file

STEPS = {"locator": 2500, "unet": 5000, "layout": 4500, "mb2": 4000}
TUNING_STEPS = 500


def train(
    folder: Annotated[Path | None, typer.Argument(help="Holds images/NAME.nii.gz and masks/NAME.nii.gz.")] = None,
    output: Annotated[Path | None, typer.Option(help="Where the models go.")] = None,
    simulate: Annotated[int, typer.Option(min=0, help="Train from scratch on this many simulated teeth.")] = 0,
    steps: Annotated[int | None, typer.Option(min=1, help="Training steps for each network.")] = None,
) -> None:
    """Fine-tune on a clinic's teeth: the U-Net on any label above 0, and the MB2 CNN if label 2 marks MB2."""
    if bool(folder) == bool(simulate):
        raise InputError("give either a FOLDER to fine-tune on, or --simulate N")
    output = output or training_folder(PLUGIN)
    examples = _by_network(_clinic(folder) if folder else _simulated(simulate))
    for name, own in examples.items():
        train_network(name, own, output, steps or (TUNING_STEPS if folder else STEPS[name]), tune=bool(folder))
    print(f"Wrote {', '.join(examples)} to {output}. To use them, set DSS_MODELS={output.parent}", file=sys.stderr)


def _simulated(count: int) -> Iterator[Example]:
    for seed in tqdm(range(count), "teeth", mininterval=2):
        yield from simulated_examples(seed)


def _clinic(folder: Path) -> Iterator[Example]:
    rng = np.random.default_rng(0)
    for number, case in enumerate(folder_cases(folder), 1):
        try:
            yield from clinic_examples(case, rng)
        except Abstain as reason:
            print(f"Left out image {number}: {reason}", file=sys.stderr)


def _by_network(examples: Iterable[Example]) -> dict[str, list[Example]]:
    groups: dict[str, list[Example]] = {}
    for example in examples:
        small = example._replace(x=example.x.astype(np.float16), maps=example.maps.astype(np.float16))
        groups.setdefault(example.network, []).append(small)
    if not groups:
        raise InputError("no image shows a tooth with its canals marked")
    return groups


def train_network(name: str, examples: list[Example], output: Path, steps: int, tune: bool) -> None:
    """Write `name`.tflite, and `name`.pt for later fine-tuning. An interrupted run goes on from its checkpoint."""
    import torch

    from dss_canal_unet.batches import batch_loss
    from dss_canal_unet.networks import Probabilities, build
    from dss_training.export import export_tflite
    from dss_training.fit import fit

    torch.set_num_threads(1)
    torch.manual_seed(0)
    network = build(name)
    if tune:
        network.load_state_dict(torch.load(model_file(name, ".pt")))
    output.mkdir(parents=True, exist_ok=True)
    checkpoint = output / f"{name}.checkpoint"
    trained = fit(network, partial(batch_loss, network, examples), steps, checkpoint, 3e-4 if tune else 5e-3)
    weights = io.BytesIO()
    torch.save(trained.state_dict(), weights)
    write_file(output / f"{name}.pt", weights.getvalue())
    export_tflite(Probabilities(trained), NETWORKS[name], output / f"{name}.tflite", int8="nothing")
    checkpoint.unlink()
