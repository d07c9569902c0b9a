"""The figures that a two-by-two confusion matrix gives."""

import math


def confusion_figures(tp: int, fp: int, fn: int, tn: int) -> dict[str, float]:
    """From the true and false positives and negatives. A figure that the counts do not define is NaN."""
    return {
        "sensitivity": ratio(tp, tp + fn),
        "specificity": ratio(tn, tn + fp),
        "precision": ratio(tp, tp + fp),
        "accuracy": ratio(tp + tn, tp + fp + fn + tn),
        "F1": ratio(2 * tp, 2 * tp + fp + fn),
        "MCC": ratio(tp * tn - fp * fn, math.sqrt((tp + fp) * (tp + fn) * (tn + fp) * (tn + fn))),
    }


def ratio(part: float, whole: float) -> float:
    return part / whole if whole else math.nan
