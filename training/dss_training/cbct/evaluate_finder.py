"""`dss evaluate tooth-finder`."""

from typing import Annotated

import numpy as np
import typer
from tqdm import tqdm

from dss_training.cbct.scans import UNSEEN_SEEDS, as_scan, find_teeth, tooth_in_jaw

RIGHT_TOOTH_DICE = 0.75


def evaluate(simulate: Annotated[int, typer.Option(min=1, help="How many unseen simulated jaws.")] = 100) -> None:
    """Point at one tooth in each simulated jaw, and measure the tooth that is found."""
    rows = [_score(UNSEEN_SEEDS + index) for index in tqdm(range(simulate), "jaws", disable=None)]
    found = [row for row in rows if row]
    print(f"{simulate} teeth in simulated jaws, {len(found)} found")
    if not found:
        return
    dice, in_others, jaw, kind, mesial, buccal, possible = np.array(found).T
    print(f"The right tooth (Dice over {RIGHT_TOOTH_DICE}): {(dice > RIGHT_TOOTH_DICE).sum()}")
    print(f"Dice: mean {dice.mean():.3f}, 10th centile {np.percentile(dice, 10):.3f}")
    print(f"Share of the mask in other teeth: mean {in_others.mean():.4f}, largest {in_others.max():.3f}")
    for name, answers in (("Jaw", jaw), ("Type", kind), ("Mesial side", mesial), ("Buccal side", buccal)):
        print(
            f"{name}: {(answers == 1).sum()} right, {(answers == 0).sum()} wrong, {np.isnan(answers).sum()} left open"
        )
    print(f"The true type was ruled out for {(possible == 0).sum()}")


def _score(seed: int) -> list[float] | None:
    scene, index = tooth_in_jaw(seed)
    tooth, truth = scene.teeth[index], scene.numbers == index + 1
    found = next(iter(find_teeth(as_scan(scene, tooth))), None)
    if found is None or found.mask is None:
        return None
    kind = tooth.tooth.kind.rpartition("_")[2]
    expected = {"jaw": "upper" if str(tooth.fdi)[0] in "12" else "lower", "tooth_type": kind}
    sides = {"mesial": tooth.to_voxels[:, 0], "buccal": tooth.to_voxels[:, 1]}
    return [
        2 * (found.mask & truth).sum() / (found.mask.sum() + truth.sum()),
        (~truth & (scene.numbers > 0))[found.mask].mean(),
        *(found.details[key] == value if key in found.details else np.nan for key, value in expected.items()),
        *(found.details[key] @ side > 0 if key in found.details else np.nan for key, side in sides.items()),
        kind in found.details["could_be"],
    ]
