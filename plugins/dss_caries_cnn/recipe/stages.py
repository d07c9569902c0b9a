"""The whole recipe: teeth, gate, the two lesion readers, calibration."""

import hashlib
from collections.abc import Callable, Sequence
from copy import deepcopy
from functools import partial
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
from dss_caries_cnn.recipe.networks import UNet
from dss_caries_cnn.recipe.simulated import simulated_films
from dss_caries_cnn.recipe.transformer import Transformer, pace
from dss_caries_cnn.store import SHIPPED, locate
from dss_caries_cnn.teeth import SHAPE as TEETH_SHAPE
from dss_caries_cnn.teeth import Network
from dss_training.export import export_tflite
from dss_training.films import Film, read_films
from dss_training.fit import fit

TEETH_STEPS, LESION_STEPS, SECOND_STEPS, TUNING_STEPS = 4000, 10000, 5600, 1500
PHANTOM_FILMS = 150
WEIGHTS, CRITIC = "lesions.safetensors", "critic.tflite"
TILES = (1, 1, TILE, TILE)

TileMaker = Callable[[Network | None], lesions.Tiles]


def run(folder: Path, output: Path, steps: int | None, from_scratch: bool) -> None:
    torch.set_num_threads(1)
    cv2.setNumThreads(1)
    torch.manual_seed(0)
    films = graded(read_films(folder))
    training = [film for film in films if film.split == "train"]
    if not any(film.boxes("caries") for film in training):
        raise InputError(f"{folder}: no film of the train split has a caries box")
    steps = steps or (LESION_STEPS if from_scratch else TUNING_STEPS)
    work = _workshop(output, training, steps, from_scratch)
    simulated, teacher = [], None
    if from_scratch:
        _train_teeth(training, work, output)
        simulated = simulated_films(work / "phantom", PHANTOM_FILMS)
        export_tflite(train_gate(training, simulated), (1, 1, *GATE_SHAPE), output / "gate.tflite")
    else:
        teacher = TFLiteModel(SHIPPED / "lesions.tflite"), TFLiteModel(SHIPPED / "second.tflite")
    teeth_network = TFLiteModel(locate("teeth.tflite", output))
    real = [lesions.prepare(film, teeth_network, teacher) for film in tqdm(training, desc="films")]
    tiles = partial(lesions.Tiles, real, [lesions.prepare(film, teeth_network) for film in simulated])
    export_lesions(_train_unet(tiles, steps, work, from_scratch), output)
    if from_scratch:
        second = _train_second(tiles(TFLiteModel(work / CRITIC)), work)
        export_tflite(second, TILES, output / "second.tflite", "arithmetic")
    calibrate([film for film in films if film.split == "val"], output).save(output / "calibration.json")


def _workshop(output: Path, films: Sequence[Film], steps: int, from_scratch: bool) -> Path:
    """The folder for checkpoints. Other films, labels or steps get another, so that only the same run is resumed."""
    recipe = repr((from_scratch, steps, [(film.digest, film.labels) for film in films]))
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
    known = [teeth.mouth(film) for film in masked]
    model = fit(model, teeth.objective(model, known), TEETH_STEPS, work / "teeth.pt", 3e-3)
    export_tflite(model, (1, 1, *TEETH_SHAPE), work / "teacher.tflite")
    # Its numbers, put in the arch's order, then teach it the mouths that have no mask.
    teacher = TFLiteModel(work / "teacher.tflite")
    taught = [teeth.mouth(film, teacher) for film in films if film.panoramic and not film.mask]
    trained = fit(model, teeth.objective(model, known, taught or known), TEETH_STEPS // 2, work / "taught.pt", 1.5e-3)
    export_tflite(trained, (1, 1, *TEETH_SHAPE), output / "teeth.tflite")


def _train_unet(tiles: TileMaker, steps: int, work: Path, from_scratch: bool) -> UNet:
    """After a third of the steps, the places that still fool the network join the draw."""
    model = lesions.network()
    if from_scratch:
        model.encoder.pretrained()
    else:
        model.load_state_dict(load_file(SHIPPED / WEIGHTS))
    checkpoint, rate, importance = work / "lesions.pt", 2e-3 if from_scratch else 3e-4, (1, 0.25, 0.25, 0.35)
    critic = work / CRITIC
    if not critic.exists():
        early = fit(model, lesions.objective(model, tiles(None), importance), steps, checkpoint, rate, steps // 3)
        export_tflite(early, TILES, critic, "nothing")
    return fit(model, lesions.objective(model, tiles(TFLiteModel(critic)), importance), steps, checkpoint, rate)


def _train_second(tiles: lesions.Tiles, work: Path) -> Transformer:
    model = Transformer().pretrained()
    loss = lesions.objective(model, tiles, (1, 0.15, 0.05, 0.05))
    start = deepcopy(model.layers)
    trained = fit(model, loss, SECOND_STEPS, work / "second.pt", 1e-3, pace=pace)
    # A step back towards DINOv2 undoes some overfitting.
    for weight, original in zip(trained.layers.parameters(), start.parameters(), strict=True):
        weight.data.lerp_(original.data, 0.15)
    return trained


def export_lesions(model: UNet, output: Path) -> None:
    """The model for LiteRT, and the same weights as a start for fine-tuning."""
    export_tflite(model, TILES, output / "lesions.tflite", "nothing")
    weights = {name: value.half() if value.dim() > 1 else value for name, value in model.state_dict().items()}
    write_file(output / WEIGHTS, save({name: value.contiguous() for name, value in weights.items()}))
