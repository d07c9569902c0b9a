"""What a plugin's answers must satisfy before anything relies on them."""

import json
import math
import numbers
from collections.abc import Sequence
from typing import Any, get_args

import numpy as np

from dss.model.finding import Finding, Measurement, PluginInfo, Reading
from dss.model.tooth import BY_FDI
from dss.scans import Modality, Scan

MAX_FINDINGS = 2000
_OWN_FIELDS = {"plugin", "kind", "probability", "tooth", "box", "outline", "note", "simulated", "used", "id"}
"""The fields of a finding's JSON, beside which its details stand."""


class BrokenContract(Exception):
    """A plugin gave something that it may not."""


def _require(holds: object, fault: str) -> None:
    if not holds:
        raise BrokenContract(fault)


def _finite(values: Any, count: int) -> bool:
    return len(values) == count and all(isinstance(v, (float, numbers.Real)) and math.isfinite(v) for v in values)


def _probability(value: Any) -> bool:
    return _finite([value], 1) and 0 <= value <= 1


def _box(box: Any) -> bool:
    return _finite(box, 4) and box[0] <= box[2] and box[1] <= box[3]


def plain(value: Any) -> Any:
    """`value` as JSON types, with NumPy's converted."""
    return json.loads(json.dumps(value, allow_nan=False, default=lambda item: item.tolist()))


def check_info(info: PluginInfo) -> None:
    _require(isinstance(info, PluginInfo), "dss_describe must return a PluginInfo")
    _require(set(info.modalities) <= set(get_args(Modality)), f"modalities must be among {get_args(Modality)}")
    _require(isinstance(info.kinds, tuple | list), "kinds must be a tuple of names")


def check_reading(reading: Reading, info: PluginInfo, scan: Scan, teeth: Sequence[Finding]) -> None:
    _require(isinstance(reading, Reading), "dss_analyze must return a Reading or raise Abstain")
    _require(len(reading.findings) <= MAX_FINDINGS, f"more than {MAX_FINDINGS} findings")
    for finding in reading.findings:
        _check_finding(finding, info, scan)
    listed = {None, *teeth, *(finding for finding in reading.findings if finding.kind == "tooth")}
    _require(all(finding.within in listed for finding in reading.findings), "`within` is no listed tooth")
    _require(set(reading.not_assessed) <= set(info.kinds), "not_assessed must list declared kinds")
    _require(isinstance(reading.note, str), "the reading's note must be text")
    if (mask := reading.mask) is not None:
        _require(
            mask.shape == scan.pixels.shape and mask.dtype == np.uint8, "the mask must be uint8, shaped as the scan"
        )
    if (heat := reading.heat) is not None:
        _require(heat.ndim == 2 and heat.size and np.isfinite(heat).all(), "the heat map must be 2-D and finite")
    if (picture := reading.picture) is not None:
        _require(picture.shape[2:] == (3,) and picture.dtype == np.uint8, "the picture must be RGB uint8")


def check_measurement(measurement: Measurement) -> None:
    _require(isinstance(measurement, Measurement), "dss_measure must return a Measurement or None")
    _check_description(measurement)


def _check_finding(finding: Finding, info: PluginInfo, scan: Scan) -> None:
    _require(isinstance(finding, Finding), "each finding must be a Finding")
    _require(finding.kind in info.kinds, f"the kind '{finding.kind}' was not declared")
    _require(_probability(finding.probability), f"a probability of {finding.probability}")
    _require(_box(finding.box), f"the box {finding.box} is not x0, y0, x1, y1")
    _require(finding.tooth is None or finding.tooth in BY_FDI, f"'{finding.tooth}' is no FDI number")
    if (mask := finding.mask) is not None:
        _require(mask.shape == scan.pixels.shape and mask.dtype == bool, "a mask must be bool, shaped as the scan")
    _check_description(finding)


def _check_description(item: Finding | Measurement) -> None:
    _require(_probability(item.details.get("deep", 0)), f"a deep probability of {item.details.get('deep')}")
    _require(all(_finite(point, 2) for point in item.outline), "an outline must be (x, y) points")
    _require(isinstance(item.note, str), "a note must be text")
    _require(_OWN_FIELDS.isdisjoint(item.details), f"details may not be named {', '.join(sorted(_OWN_FIELDS))}")
    plain(dict(item.details))
