"""The whole recipe: teeth, lesions, gate, calibration."""

import hashlib
from collections.abc import Sequence
from pathlib import Path

import cv2
import torch
from safetensors.torch import load_file, save
from tqdm import tqdm

from dss import InputError, TFLiteModel, write_file
from dss_caries_cnn.gate import SHAPE as GATE_SHAPE
from dss_caries_cnn.lesions import TILE
from dss_caries_cnn.recipe import lesions, teeth
from dss_caries_cnn.recipe.calibrate import calibrate
from dss_caries_cnn.recipe.gate import train_gate
from dss_caries_cnn.recipe.labels import graded
from dss_caries_cnn.recipe.networks import UNet, as_function
from dss_caries_cnn.recipe.simulated import simulated_films
from dss_caries_cnn.store import SHIPPED, locate
from dss_caries_cnn.teeth import SHAPE as TEETH_SHAPE
from dss_training.export import export_tflite
from dss_training.films import Film, read_films
from dss_training.fit import fit

TEETH_STEPS, LESION_STEPS, TUNING_STEPS = 2200, 14000, 1500
PHANTOM_FILMS = 150
WEIGHTS = "lesions.safetensors"


def run(folder: Path, output: Path, steps: int | None, from_scratch: bool) -> None:
    torch.set_num_threads(1)
    cv2.setNumThreads(1)
    torch.manual_seed(0)
    films = graded(read_films(folder))
    training = [film for film in films if film.split == "train"]
    if not any(film.boxes("caries") for film in training):
        raise InputError(f"{folder}: no film of the train split has a caries box")
    work = _workshop(output, training, from_scratch)
    simulated = []
    if from_scratch:
        _train_teeth(training, work, output)
        simulated = simulated_films(work / "phantom", PHANTOM_FILMS)
        export_tflite(train_gate(training, simulated), (1, 1, *GATE_SHAPE), output / "gate.tflite")
    steps = steps or (LESION_STEPS if from_scratch else TUNING_STEPS)
    export_lesions(_train_lesions(training, simulated, steps, work, output), output)
    calibrate([film for film in films if film.split == "val"], output).save(output / "calibration.json")


def _workshop(output: Path, films: Sequence[Film], from_scratch: bool) -> Path:
    """The folder for checkpoints. Other films or labels get another, so that only the same run is resumed."""
    recipe = repr((from_scratch, [(film.digest, film.labels) for film in films]))
    work = output / "checkpoints" / hashlib.sha256(recipe.encode()).hexdigest()[:12]
    try:
        work.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise InputError(f"{output}: cannot be written: {error.strerror}") from error
    return work


def _train_teeth(films: Sequence[Film], work: Path, output: Path) -> None:
    masked = [film for film in films if film.mask and film.panoramic]
    if not masked:
        raise InputError("--from-scratch needs panoramics with tooth masks in the train split")
    model = UNet(6, 2, 32)
    model.encoder.pretrained()
    trained = fit(model, teeth.objective(model, masked), TEETH_STEPS, work / "teeth.pt", 3e-3)
    export_tflite(trained, (1, 1, *TEETH_SHAPE), output / "teeth.tflite")


def _train_lesions(films: Sequence[Film], simulated: Sequence[Film], steps: int, work: Path, output: Path) -> UNet:
    """With simulated films it starts from ImageNet; without, from the shipped network."""
    model = lesions.network()
    teeth_network = TFLiteModel(locate("teeth.tflite", output))
    teacher = None
    if simulated:
        model.encoder.pretrained()
    else:
        model.load_state_dict(load_file(SHIPPED / WEIGHTS))
        teacher = TFLiteModel(SHIPPED / "lesions.tflite")
    real = [lesions.prepare(film, teeth_network, teacher) for film in tqdm(films, desc="films")]
    drawn = [lesions.prepare(film, teeth_network) for film in simulated]
    checkpoint, rate = work / "lesions.pt", 2e-3 if simulated else 3e-4
    # After a third of the steps, the places that still fool the network join the draw.
    early = fit(model, lesions.objective(model, lesions.Tiles(real, drawn)), steps, checkpoint, rate, steps // 3)
    tiles = lesions.Tiles(real, drawn, as_function(early))
    return fit(model, lesions.objective(model, tiles), steps, checkpoint, rate)


def export_lesions(model: UNet, output: Path) -> None:
    """The model for LiteRT, and the same weights as a start for fine-tuning."""
    export_tflite(model, (1, 1, TILE, TILE), output / "lesions.tflite", int8=False)
    weights = {name: value.half() if value.dim() > 1 else value for name, value in model.state_dict().items()}
    write_file(output / WEIGHTS, save({name: value.contiguous() for name, value in weights.items()}))
