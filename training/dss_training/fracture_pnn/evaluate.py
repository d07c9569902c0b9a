"""`dss evaluate fracture-pnn`. An abstention counts as a wrong answer throughout."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from itertools import compress
from pathlib import Path
from typing import Annotated

import numpy as np
import typer
from tqdm import tqdm

from dss import Abstain, Host, InputError
from dss_fracture_pnn.lines import Vector
from dss_fracture_pnn.masks import Mask
from dss_fracture_pnn.model import THRESHOLD, Model
from dss_fracture_pnn.pnn import PNN
from dss_fracture_pnn.recipes import Recipe
from dss_fracture_pnn.store import NAME, installed
from dss_training.fracture_pnn.cracked_volumes import intact_scans, with_cracks
from dss_training.fracture_pnn.drawn_cracks import DRAWN_HELP, labelled, periapicals
from dss_training.fracture_pnn.fit import SIGMAS, choose_sigma
from dss_training.fracture_pnn.labelled_teeth import (
    Folder,
    LabelledTooth,
    Modality,
    ModalityOption,
    Sigma,
    Spacing,
    from_folder,
    from_phantom,
    recipes_for,
)
from dss_training.fracture_pnn.phantoms import UNSEEN, WIDTHS, Specimen, specimens
from dss_training.fracture_pnn.train import FEWEST, fit_teeth
from dss_training.metrics import binary_metrics, table

SPLITS = (0.75, 0.5, 0.25)
"""The share of the teeth that trains, in the paper's three groups."""
VISIBLE = 0.15
"""The narrowest crack that the model is meant to find, in millimetres."""
_DRAWS = 5
Teeth = Sequence[LabelledTooth]


def evaluate(
    folder: Folder = None,
    recipe: Annotated[Recipe | None, typer.Option(help="Put only this recipe through the experiment.")] = None,
    modality: ModalityOption = None,
    spacing: Spacing = None,
    sigma: Sigma = None,
    teeth: Annotated[int, typer.Option(min=10 * FEWEST, help="How many phantom teeth.")] = 240,
    mixed: Annotated[bool, typer.Option(help="Molars too, some with posts, in air, acrylic and bone.")] = False,
    jaws: Annotated[bool, typer.Option(help="Teeth of every type, each in a jaw.")] = False,
    drawn: Annotated[str | None, typer.Option(metavar="SPLIT", help=DRAWN_HELP)] = None,
    intact: Annotated[bool, typer.Option(help="FOLDER holds CBCT of intact teeth, to draw cracks into.")] = False,
) -> None:
    """Repeat the paper's experiment on phantom premolars, or measure the model in use on a folder.

    With a folder and --recipe, the experiment is run on the folder's teeth as well.
    """
    if (drawn or intact) and not folder:
        raise InputError("give the FOLDER of scans that the cracks are to be drawn into")
    if folder and intact:
        _with_drawn_cracks(folder)
        return
    if recipe or not folder:
        import sklearn  # noqa: F401  # The experiment needs it, and reading the teeth first takes minutes.
    if folder and drawn:
        examples, groups = map(list, zip(*labelled(periapicals(folder, drawn), _DRAWS), strict=True))
        print(f"{sum(not tooth.fractured for tooth in examples)} real root-filled teeth, each also with drawn cracks")
        _model_in_use(examples, groups)
        return
    if folder:
        examples = from_folder(folder, modality, spacing, list(Recipe))
        if recipe:
            _experiment(examples, [recipe], sigma)
        _model_in_use(examples)
        return
    chosen = list(specimens(teeth, UNSEEN) if mixed else specimens(teeth, UNSEEN, WIDTHS, ("water",), "premolar"))
    if jaws:
        chosen, modality = list(specimens(teeth, UNSEEN, settings=("jaw",))), Modality.CBCT
    for each in [modality] if modality else list(Modality):
        print(f"\n== {teeth} simulated {'teeth' if mixed or jaws else 'premolars'}, half root-filled, as {each} ==")
        examples = from_phantom(chosen, each, list(Recipe))
        _experiment(examples, [recipe] if recipe else recipes_for(each), sigma)
        _model_in_use(examples)


def _with_drawn_cracks(folder: Path) -> None:
    host, rows = Host(), []
    for tooth, whole in enumerate(tqdm(intact_scans(folder), "teeth", disable=None)):
        for width, scan in with_cracks(whole, tooth):
            marks = host.analyze(scan, only=[NAME]).marks
            found = (mark.finding.probability for mark in marks if mark.finding.kind == "root_fracture")
            rows.append((tooth, width, next(found, np.nan)))
    teeth, widths, answers = np.transpose(rows)
    scores = np.where(np.isnan(answers), widths == 0, answers)
    print(f"The model in use abstained on {np.isnan(answers).sum()} of {len(answers)} scans.")
    print(table(binary_metrics(widths > 0, scores, teeth)))
    for width in np.unique(widths):
        flagged = scores[widths == width] >= THRESHOLD
        print(f"{f'Crack of {width:g} mm' if width else 'Intact'}: {flagged.sum()} of {len(flagged)} flagged")


def _truth(teeth: Teeth) -> Mask:
    return np.array([tooth.fractured for tooth in teeth], bool)


def _answers(teeth: Teeth, judge: Callable[[LabelledTooth], float]) -> Vector:
    """Each tooth's probability of a fracture, or NaN."""
    answers = np.full(len(teeth), np.nan)
    for i, tooth in enumerate(teeth):
        with suppress(Abstain):
            answers[i] = judge(tooth) if tooth.lines else np.nan
    return answers


def _by_model(model: Model, teeth: Teeth) -> Vector:
    return _answers(
        teeth,
        lambda tooth: model.judge(tooth.lines[model.recipe]).probability if model.recipe in tooth.lines else np.nan,
    )


def _right(teeth: Teeth, answers: Vector) -> Mask:
    return np.where(_truth(teeth), answers >= 0.5, answers < 0.5)


def _paper_patterns(teeth: Teeth) -> tuple[Vector, Mask]:
    usable = [tooth for tooth in teeth if tooth.lines]
    return np.concatenate([tooth.lines[Recipe.PAPER].features for tooth in usable]), _truth(usable)


def _by_paper(known: Teeth, unseen: Teeth, sigma: float | None) -> Vector:
    """The paper's competitive layer: 1 for the class with the greater density."""
    patterns, labels = _paper_patterns(known)
    network = PNN(patterns, labels, sigma or choose_sigma(patterns, labels, np.arange(len(labels))))
    return _answers(unseen, lambda tooth: int(network(tooth.lines[Recipe.PAPER].features)[0].argmax()))


def _by_mlp(known: Teeth, unseen: Teeth) -> Vector:
    from sklearn.decomposition import PCA
    from sklearn.neural_network import MLPClassifier
    from sklearn.pipeline import make_pipeline

    network = make_pipeline(PCA(0.99), MLPClassifier((20,), solver="lbfgs", max_iter=1000, random_state=0))
    network.fit(*_paper_patterns(known))
    return _answers(unseen, lambda tooth: network.predict(tooth.lines[Recipe.PAPER].features)[0])


def _experiment(teeth: Teeth, recipes: Sequence[Recipe], sigma: float | None) -> None:
    from sklearn.model_selection import train_test_split

    if np.bincount(_truth([tooth for tooth in teeth if tooth.lines]), minlength=2).min() < 4 * FEWEST:
        raise InputError(f"the experiment needs {4 * FEWEST} fractured and {4 * FEWEST} intact teeth with a root found")
    strata = [2 * tooth.fractured + bool(tooth.specimen and tooth.specimen.filled) for tooth in teeth]
    rows: dict[str, str] = {}
    for share in SPLITS:
        known, unseen = train_test_split(teeth, train_size=share, stratify=strata, random_state=0)
        answers: dict[str, Vector] = {}
        if Recipe.PAPER in recipes:
            answers |= {f"paper, sigma {each:.2f}": _by_paper(known, unseen, each) for each in SIGMAS}
            answers[f"paper, sigma {'as set' if sigma else 'as chosen'}"] = _by_paper(known, unseen, sigma)
            answers["paper's features, MLP"] = _by_mlp(known, unseen)
        for recipe in (recipe for recipe in recipes if recipe != Recipe.PAPER):
            answers[recipe] = _by_model(fit_teeth(known, recipe, sigma)[0], unseen)
        cells = {"trained/tested": f"{len(known)}/{len(unseen)}", "%": " acc  sens  spec"}
        for name, answer in answers.items():
            right, truth = _right(unseen, answer), _truth(unseen)
            cells[name] = " ".join(f"{100 * part.mean():5.1f}" for part in (right, right[truth], right[~truth]))
        rows = {name: f"{rows.get(name, ''):s}{cell:>21}" for name, cell in cells.items()}
    print("\nSigma is chosen on the training teeth alone.")
    print("\n".join(f"{name:<24}{row}" for name, row in rows.items()))


def _model_in_use(teeth: Teeth, groups: Sequence[str] | None = None) -> None:
    model = Model.load(installed(teeth[0].modality))
    answers = _by_model(model, teeth)
    print(f"\nThe model in use abstained on {np.isnan(answers).sum()} of {len(teeth)} teeth.")
    print(table(binary_metrics(_truth(teeth), np.where(np.isnan(answers), ~_truth(teeth), answers), groups)))
    if teeth[0].specimen:
        _by_width(teeth, answers)


def _by_width(teeth: Teeth, answers: Vector) -> None:
    """Beside the paper's recipe on the same teeth, each quarter of them judged by the other three."""
    paper, quarters = np.empty(len(teeth)), np.arange(len(teeth)) // 4 % 4
    for quarter in range(4):
        known, unseen = (list(compress(teeth, side)) for side in (quarters != quarter, quarters == quarter))
        paper[quarters == quarter] = _by_paper(known, unseen, None)
    print(f"\n{'Right answers, %':<36}{'teeth':>6}{'in use':>8}{'paper':>8}")
    for name, chosen in _groups([tooth.specimen for tooth in teeth if tooth.specimen]).items():
        if chosen.any():
            shares = (100 * _right(teeth, each)[chosen].mean() for each in (answers, paper))
            print(f"{name:<36}{chosen.sum():>6}" + "".join(f"{share:8.1f}" for share in shares))


def _groups(chosen: Sequence[Specimen]) -> dict[str, Mask]:
    width, filled, setting = (
        np.array([getattr(each, key) for each in chosen]) for key in ("width", "filled", "setting")
    )
    meant = (width == 0) | (width >= VISIBLE)
    return {
        "intact": width == 0,
        **{f"crack of {each:g} mm": width == each for each in WIDTHS},
        f"intact, or {VISIBLE:g} mm and wider": meant,
        "  of these, root-filled": meant & filled,
        "  of these, not root-filled": meant & ~filled,
        "  of these, extracted": meant & ~np.isin(setting, ["bone", "jaw"]),
        "  of these, in bone": meant & np.isin(setting, ["bone", "jaw"]),
    }
