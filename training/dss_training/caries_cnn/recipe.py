"""The whole recipe: the numbering network, the film network and the calibration."""

import hashlib
import shutil
from collections.abc import Sequence
from functools import partial
from itertools import product
from pathlib import Path

import cv2
import numpy as np
import torch
from PIL import Image
from tqdm import tqdm

from dss import InputError, TFLiteModel, read_scan
from dss_caries_cnn.arch import SHAPE as ARCH_SHAPE
from dss_caries_cnn.pixels import Network
from dss_caries_cnn.store import CALIBRATION, FILM, NUMBERING, SHIPPED, Calibration, locate, models_from
from dss_training.caries_cnn import numbering
from dss_training.caries_cnn.calibrate import calibrate, candidates
from dss_training.caries_cnn.examples import FILM_SIDE, TOOTH_SIZE, Example, distil, example
from dss_training.caries_cnn.labels import DOUBTFUL, labelled_teeth, with_added_labels
from dss_training.caries_cnn.loss import BATCH, objective
from dss_training.caries_cnn.network import HIDDEN, UNPRUNED, FilmNetwork, rate_share
from dss_training.caries_cnn.non_dental_images import cbct_slices
from dss_training.caries_cnn.numbering_network import NumberingNetwork
from dss_training.caries_cnn.pruning import prune
from dss_training.caries_cnn.simulated import simulated_films
from dss_training.caries_cnn.tiles import TileSampler
from dss_training.caries_cnn.weights import SMALL_WEIGHTS, load_network, save_network
from dss_training.export import export_tflite
from dss_training.films import Film, read_films
from dss_training.fit import ADAMW, fit

SCRATCH_STEPS, TUNING_STEPS = 16000, 300
SCRATCH_RATE, TUNING_RATE, NUMBERING_RATE = 1e-3, 3e-4, 3e-3
NUMBERING_STEPS, PHANTOM_FILMS, PHANTOM_VOLUMES, PRUNING_BATCHES = 4000, 90, 25, 24
"""In a run of `SCRATCH_STEPS`. A shorter run from scratch has fewer of each."""
UNPRUNED_SHARE, ROUNDS, FALLING_SHARE = 0.4, 2, 0.5
"""The share of the steps before pruning, the rounds after it, and the share of those in which the rate falls to 0."""
FALSE_MARK_SCORES = (0.15, 0.85)
"""Fainter marks do no harm, and surer ones are often lesions that the labels miss."""


def run(folder: Path, output: Path, steps: int | None, from_scratch: bool, teacher: Path | None) -> None:
    torch.set_num_threads(1)
    cv2.setNumThreads(1)
    torch.manual_seed(0)
    films = with_added_labels(read_films(folder))
    training = [film for film in films if film.split == "train"]
    if not any(film.of("caries") or film.of("apical_lesion") for film in training):
        raise InputError(f"{folder}: no film of the train split has a caries box or an apical lesion box")
    steps = steps or (SCRATCH_STEPS if from_scratch else TUNING_STEPS)
    work = _checkpoint_folder(output, training, (steps, from_scratch, teacher))
    with models_from(work):
        network = (_train_from_scratch if from_scratch else _fine_tune)(training, steps, work, teacher)
        save_network(network, work)
        start = Calibration() if from_scratch else Calibration.load(SHIPPED / CALIBRATION)
        calibrate([film for film in films if film.split == "val"], start).save(work / CALIBRATION)
    # The models in `output` may be in use, so they change only once all is ready.
    for name in (NUMBERING, SMALL_WEIGHTS, FILM, CALIBRATION):
        if (work / name).exists():
            Path(shutil.copy(work / name, work / "ready")).replace(output / name)


def _checkpoint_folder(output: Path, films: Sequence[Film], options: tuple[object, ...]) -> Path:
    """Other films, labels or options get another folder, so that only the same run is resumed."""
    labels = [(film.digest, [(label.kind, label.box, label.deep) for label in film.labels]) for film in films]
    work = output / "checkpoints" / hashlib.sha256(repr((FILM, options, labels)).encode()).hexdigest()[:12]
    try:
        work.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise InputError(f"{output}: cannot be written: {error.strerror}") from error
    return work


def _fine_tune(films: Sequence[Film], steps: int, work: Path, teacher: Path | None) -> FilmNetwork:
    """What the clinic did not label is taught by the shipped network, so that it is not forgotten."""
    network, shipped = load_network(SHIPPED), load_network(SHIPPED).eval()
    examples = _examples(films, teacher)
    _set_false_marks(examples, films)
    loss = objective(network, TileSampler(list(examples.values())), shipped)
    return fit(network, loss, steps, work / "film.pt", TUNING_RATE, pace=rate_share)


def _train_from_scratch(films: Sequence[Film], steps: int, work: Path, teacher: Path | None) -> FilmNetwork:
    """Train with all of DINOv2's hidden units, prune them, and go on in rounds that each start from the false marks."""

    def scaled(count: int) -> int:
        return max(1, round(count * min(1, steps / SCRATCH_STEPS)))

    _train_numbering(films, scaled(NUMBERING_STEPS), work)
    examples, simulated = _examples(films, teacher), _examples(simulated_films(work / "phantom", scaled(PHANTOM_FILMS)))
    rng = np.random.default_rng(0)
    slices = [section for _ in range(scaled(PHANTOM_VOLUMES)) for section in cbct_slices(rng)]

    def sampler() -> TileSampler:
        return TileSampler(list(examples.values()), list(simulated.values()), slices)

    train = partial(fit, rate=SCRATCH_RATE, pace=rate_share, optimizer_type=partial(ADAMW, betas=(0.9, 0.99)))
    first, rest = (max(1, round(share * steps)) for share in (UNPRUNED_SHARE, 1 - UNPRUNED_SHARE))
    network, tiles = FilmNetwork(UNPRUNED).pretrained(), sampler()
    network = train(network, objective(network, tiles), first, work / "unpruned.pt", schedule=lambda _: 1)
    groups = ([tiles.draw(rng, framing).image for framing in group] for group in BATCH * scaled(PRUNING_BATCHES))
    prune(network, (torch.from_numpy(np.stack(group)) for group in groups), HIDDEN)
    for done in range(1, ROUNDS + 1):
        _set_false_marks(examples, films, _on_arrays(network))
        loss, pause = objective(network, sampler()), rest * done // ROUNDS
        network = train(network, loss, rest, work / "film.pt", pause=pause, schedule=_steady_then_falling)
    return network


def _steady_then_falling(progress: float) -> float:
    return min(1, (1 - progress) / FALLING_SHARE)


def _on_arrays(network: torch.nn.Module) -> Network:
    """The network as the plugin calls one."""

    def run(image: np.ndarray) -> list[np.ndarray]:
        with torch.no_grad():
            return [output.numpy() for output in network.eval()(torch.tensor(image, dtype=torch.float32))]

    return run


def _train_numbering(films: Sequence[Film], steps: int, work: Path) -> None:
    if not (with_masks := [film for film in films if film.mask and film.panoramic]):
        raise InputError("--from-scratch needs panoramics with tooth masks in the train split")
    if (work / NUMBERING).exists():
        return
    masked = [numbering.mouth(film) for film in with_masks]
    network = NumberingNetwork()
    network.encoder.pretrained()
    network = fit(network, numbering.objective(network, masked), steps, work / "numbering.pt", NUMBERING_RATE)

    # Its numbers, put in the arch's order, then teach it the mouths that have no mask.
    taught = [numbering.mouth(film, _on_arrays(network)) for film in films if film.panoramic and not film.mask]
    loss = numbering.objective(network, masked, [mouth for mouth in taught if mouth[2].any()] or masked)
    trained = fit(network, loss, max(1, steps // 2), work / "self-taught.pt", NUMBERING_RATE / 2)
    export_tflite(trained, (1, 1, *ARCH_SHAPE), work / NUMBERING)


def _examples(films: Sequence[Film], teacher: Path | None = None) -> dict[str, Example]:
    network = TFLiteModel(locate(NUMBERING))
    examples = {film.digest: film_example(film, network) for film in tqdm(films, desc="films", disable=None)}
    if teacher:
        maps = {film.digest: path for film in films if (path := teacher / f"{film.path.stem}.png").exists()}
        if not maps:
            raise InputError(f"{teacher}: holds no PNG that is named as a film of the train split")
        for digest, path in maps.items():
            distil(examples[digest], np.asarray(Image.open(path).convert("L")))
    return examples


def film_example(film: Film, numbering_network: Network) -> Example:
    """A panoramic without a mask takes its teeth from the numbering network."""
    pixels, teeth = read_scan(film.path).pixels, labelled_teeth(film)
    if not film.panoramic:
        return example(film, pixels, teeth, (FILM_SIDE, FILM_SIDE), predicted=False)
    predicted = numbering.predicted_teeth(numbering_network, pixels, TOOTH_SIZE)
    return example(film, pixels, predicted if teeth is None else teeth, predicted.shape, predicted=teeth is None)


def _set_false_marks(examples: dict[str, Example], films: Sequence[Film], network: Network | None = None) -> None:
    """Note the places that fool `network`, or else the film network in use, so that training returns to them."""
    for each, kind in product(examples.values(), DOUBTFUL):
        each.places[f"false {kind}"] = []
    for film, kind, seen, lesion, hit in candidates(films, "false marks", network):
        if not hit and FALSE_MARK_SCORES[0] < lesion.score < FALSE_MARK_SCORES[1]:
            zoom = np.divide(examples[film.digest].image.shape, film.shape)[::-1]
            examples[film.digest].places[f"false {kind}"].append(seen.locate(lesion.region.points).mean(0) * zoom)
