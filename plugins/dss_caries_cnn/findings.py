"""From the films of a scan to the findings that the host takes."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from dss import Finding, Reading, Scan, Window
from dss_caries_cnn.arch import FDI_NUMBERS, JAW_SLOTS
from dss_caries_cnn.film import SLOT_WIDTH, Film
from dss_caries_cnn.grain import HEAVY_GRAIN
from dss_caries_cnn.lesions import REACH, Lesion
from dss_caries_cnn.outputs import Map
from dss_caries_cnn.pixels import Pixels, logit, quantiles, sigmoid
from dss_caries_cnn.predictions import MAP_TOOTH_SIZE
from dss_caries_cnn.regions import Region, components, regions
from dss_caries_cnn.store import Calibration
from dss_caries_cnn.teeth import FIRST_MOLAR, SLOT_POSITIONS, Tooth

OPERATING_POINT = 0.3
"""A lesion is listed from this probability. A calibrated detector's F1 is highest at a threshold of half that F1."""
SURE_JAW, SURE_TYPE, POSSIBLE_TYPE = 0.93, 0.9, 0.02
JAW_WEIGHTS = (3.0, 2.5)
"""On the logit of the network's answer, and on roots that point up. Most films are upright, but not all."""
LEAST_JAW_LOGIT = 0.4
"""Below it the anatomy says too little, and an intra-oral film that is upside down would get the wrong jaw."""
RESTORATION_PEAK = 0.7
CROWN_CELLS, FILLING_CELLS = 90, 20
"""A crown or a root filling is as likely as the mean of this many of the tooth's likeliest pixels."""
SHORT_WEIGHTS, LONGEST_GAP, UNSURE_SHORT = (1.0, 0.2, -0.9), 20, (0.2, 0.6)
MISSING_CEILING, FEWEST_NUMBERED = 0.9, 4
PROXIMAL_OFFSET = 0.22
"""A lesion this share of the tooth's width from its axis is on a proximal surface."""
USUAL_TOOTH_SIZE_MM = 11.5
HEAT_WIDTH = 640
TOO_GRAINY = "the film is too grainy to be searched for caries"


def report(films: Sequence[Film], scan: Scan, calibration: Calibration) -> Reading:
    findings: list[Finding] = []
    apices = False
    for part, film in enumerate(films, 1):
        bitewing = scan.modality == "bitewing" or (scan.modality == "unknown" and film.modality == "bitewing")
        where = {"part": part} if len(films) > 1 else {}
        findings += _FilmFindings(film, scan, calibration).all(where, bitewing)
        apices |= not bitewing
    if any(film.predictions.grain > HEAVY_GRAIN for film in films):
        kept = [finding for finding in findings if finding.kind != "caries"]
        return Reading(kept, _heat(films, scan, [Map.APICAL_LESION]), not_assessed=("caries",), note=TOO_GRAINY)
    heat = _heat(films, scan, [Map.CARIES, Map.APICAL_LESION])
    return Reading(findings, heat, not_assessed=() if apices else ("apical_lesion",))


def _heat(films: Sequence[Film], scan: Scan, shown: list[Map]) -> Pixels:
    whole = Window.whole(scan.pixels)
    heat = np.zeros(whole.shape(HEAT_WIDTH / max(scan.pixels.shape)), np.float32)
    for film in films:
        window = film.predictions.window
        window = replace(window, x=window.x + film.box.x0, y=window.y + film.box.y0).seen_in(whole, heat.shape)
        lesions = film.maps[shown].max(0)
        heat = np.maximum(heat, Window.whole(heat).seen_in(window, lesions.shape).cut(lesions, heat.shape))
    return np.clip(heat[:, ::-1] if scan.mirrored else heat, 0, 1)


@dataclass(frozen=True)
class _FilmFindings:
    film: Film
    scan: Scan
    calibration: Calibration

    def all(self, where: dict[str, Any], bitewing: bool) -> Iterator[Finding]:
        film = self.film
        caries = self._listed(film.caries, self.calibration.lesion)
        apical = [] if bitewing else self._listed(film.apical_lesions, self.calibration.apical_lesion)
        where = where | {"film_box": list(self._box(np.reshape(film.box, (2, 2))))}
        patches = regions(components(film.maps[Map.RESTORATION] > 0.5, FILLING_CELLS / 4))
        restorations = [piece for patch in patches for piece in _by_tooth(patch, film)]
        for index, tooth in enumerate(film.teeth):
            if tooth.implant:
                yield self._finding("implant", tooth.probability, tooth.region, tooth=tooth.number, details=where)
                continue
            own_caries, own_apical = ([pair for pair in pairs if pair[0].tooth == index] for pairs in (caries, apical))
            # A cavity is part of its tooth, though little of the tooth may be left there.
            parts = [tooth.region, *(lesion.region for lesion, _ in own_caries)]
            region = Region(*np.concatenate([part.cells for part in parts], axis=1))
            assessed = not bitewing and (tooth.apex is not None or bool(own_apical))
            details = where | _identity(tooth, film) | ({} if assessed else {"not_assessed": ["apical_lesion"]})
            yield (found := self._finding("tooth", tooth.probability, region, tooth=tooth.number, details=details))
            marks = [self._caries(lesion, chance, tooth, region) for lesion, chance in own_caries]
            marks += [self._apical_lesion(lesion, chance) for lesion, chance in own_apical]
            marks += self._treatments(index, [piece for owner, piece in restorations if owner == index])
            yield from (replace(mark, tooth=found.tooth, within=found) for mark in marks)
        for lesion, chance in caries:
            if lesion.tooth is None:  # a stump too small to have been separated
                yield (stump := self._stump(lesion, chance, where))
                yield replace(self._caries(lesion, chance, None, lesion.region), within=stump)
        yield from self._missing_teeth()

    def _listed(self, lesions: Sequence[Lesion], weights: Sequence[float]) -> list[tuple[Lesion, float]]:
        chances = [float(sigmoid(np.dot(weights, self.film.lesion_features(lesion)))) for lesion in lesions]
        listed = [pair for pair in zip(lesions, chances, strict=True) if pair[1] >= OPERATING_POINT]
        return sorted(listed, key=lambda pair: -pair[1])

    def _in_scan(self, points: NDArray) -> NDArray:
        """A mirrored scan was turned the usual way round before it was read."""
        return np.abs(points - (self.scan.pixels.shape[1], 0)) if self.scan.mirrored else points

    def _box(self, corners: NDArray) -> tuple[float, float, float, float]:
        x0, y0, x1, y1 = np.sort(self._in_scan(corners), axis=0).round(1).ravel().tolist()
        return x0, y0, x1, y1

    def _finding(self, kind: str, chance: float, region: Region, **fields: Any) -> Finding:
        if kind in ("tooth", "implant", "apical_lesion"):
            outline = self._in_scan(self.film.locate(region.outline())).round(1)
            fields["outline"] = [(x, y) for x, y in outline.tolist()]
        return Finding(kind, chance, self._box(self.film.locate(region.corners)), **fields)

    def _stump(self, lesion: Lesion, chance: float, where: dict[str, Any]) -> Finding:
        box = self._box(self.film.locate(lesion.region.corners + np.array([[-1], [1]]) * REACH / 4))
        x0, y0, x1, y1 = box
        details = where | {"not_assessed": ["apical_lesion"]}
        return Finding("tooth", chance, box, outline=[(x0, y0), (x1, y0), (x1, y1), (x0, y1)], details=details)

    def _millimetres(self, points: NDArray) -> NDArray | None:
        return self.film.locate(points) * self.scan.spacing[::-1] if self.scan.spacing else None

    def _caries(self, lesion: Lesion, chance: float, tooth: Tooth | None, whole: Region) -> Finding:
        deep = float(sigmoid(np.dot(self.calibration.deep, self.film.depth_features(lesion))))
        details: dict[str, Any] = {"deep": round(deep, 3)}
        if (inside := self._millimetres(lesion.region.points)) is not None:
            rim = self._millimetres(_dense(whole.outline()))
            details["depth_mm"] = round(float(np.linalg.norm(inside[:, None] - rim, axis=2).min(1).max()), 1)
        if tooth and tooth.number:
            across = np.array([tooth.axis[1], -tooth.axis[0]]) * np.sign(tooth.axis[1])
            edges, middle = whole.points @ across, lesion.region.points.mean(0) @ across
            offset = (middle - edges.min()) / max(np.ptp(edges), 1) - 0.5
            if abs(offset) > PROXIMAL_OFFSET:
                details["surface"] = "mesial" if (offset > 0) == (tooth.number[0] in "14") else "distal"
        return self._finding("caries", chance, lesion.region, details=details)

    def _apical_lesion(self, lesion: Lesion, chance: float) -> Finding:
        outline = lesion.region.outline()
        approximate = self.scan.spacing is None or self.scan.approximate
        if (points := self._millimetres(outline)) is None:
            whole = [len(tooth.region) for tooth in self.film.teeth if tooth.apex is not None] or [MAP_TOOTH_SIZE**2]
            points = outline * USUAL_TOOTH_SIZE_MM / quantiles(whole, 0.5)[0] ** 0.5
        size = float(np.linalg.norm(points[:, None] - points, axis=2).max())
        details = {"size_mm": round(size, 0 if approximate else 1)} | (
            {"size_approximate": True} if approximate else {}
        )
        return self._finding("apical_lesion", chance, lesion.region, details=details)

    def _treatments(self, index: int, restorations: Sequence[Region]) -> Iterator[Finding]:
        maps, owners, tooth = self.film.maps, self.film.owners, self.film.teeth[index]
        for kind, channel, cells in (
            ("crown", Map.CROWN, CROWN_CELLS),
            ("root_filling", Map.ROOT_FILLING, FILLING_CELLS),
        ):
            values = maps[channel][tooth.region.cells]
            chance = float(np.sort(values)[-cells:].mean())
            if chance >= 0.5:
                near = Region(*np.nonzero(owners == index + 1))
                marked = near.where(maps[channel][near.cells] >= 0.5)
                short = _short_chance(maps, marked, tooth)
                # A panoramic can show that a filling is short, but is too blurred to show that it is not.
                full_length = short <= UNSURE_SHORT[0] and not self.film.panoramic
                told = kind == "root_filling" and (full_length or short >= UNSURE_SHORT[1])
                details, note = ({"short": short > 0.5}, "short of the apex" * (short > 0.5)) if told else ({}, "")
                yield self._finding(kind, min(chance, 0.99), marked, details=details, note=note)
        for piece in restorations:
            if (peak := float(maps[Map.RESTORATION][piece.cells].max())) >= RESTORATION_PEAK:
                yield self._finding("restoration", min(peak, 0.99), piece)

    def _missing_teeth(self) -> Iterator[Finding]:
        """Each number that no tooth or implant could have, drawn where the nearest teeth of its jaw leave room."""
        teeth = self.film.teeth
        known = {FDI_NUMBERS.index(int(tooth.number)): tooth.region.corners for tooth in teeth if tooth.number}
        if len(known) < FEWEST_NUMBERED:
            return
        absent = MISSING_CEILING * (1 - np.sum([tooth.slots for tooth in teeth if tooth.slots is not None], axis=0))
        doubted = {tooth.quadrant for tooth in teeth if tooth.number_in_doubt}
        absent[np.array([number // 10 in doubted for number in FDI_NUMBERS]) & (SLOT_POSITIONS >= FIRST_MOLAR)] = 0
        for slot in np.flatnonzero(absent > 0.5).tolist():
            jaw = sorted(other for other in known if other // JAW_SLOTS == slot // JAW_SLOTS)
            # A toothless jaw is drawn opposite the other one.
            beside = jaw or sorted(known)
            places, corners = np.array(beside) % JAW_SLOTS, np.array([known[other] for other in beside])
            place = slot % JAW_SLOTS
            x, y = (np.interp(place, places, line) for line in corners.mean(1).T)
            x += (place - np.clip(place, places[0], places[-1])) * SLOT_WIDTH * MAP_TOOTH_SIZE
            y += 0 if jaw else 2 * MAP_TOOTH_SIZE * (-1 if slot < JAW_SLOTS else 1)
            half = np.array([SLOT_WIDTH / 2, 0.8]) * MAP_TOOTH_SIZE
            box = self._box(self.film.locate(np.add((x, y), [-half, half])))
            yield Finding("missing_tooth", float(absent[slot]), box, str(FDI_NUMBERS[slot]))


def _by_tooth(patch: Region, film: Film) -> Iterator[tuple[int, Region]]:
    """Each tooth that holds most of the patch or a crown's worth of it, with its piece."""
    owners = film.owners[patch.cells]
    counts = np.bincount(owners)[1:]
    for index in np.flatnonzero((counts > len(patch) / 2) | (counts >= CROWN_CELLS)).tolist():
        yield index, patch.where(owners == index + 1)


def _short_chance(maps: Pixels, filling: Region, tooth: Tooth) -> float:
    """From the network's own opinion, and the gap that it leaves between the filling and the apex."""
    if tooth.apex is None:
        return 0.5
    opinion = logit(maps[Map.SHORT][filling.cells].mean())
    gap = min(tooth.apex @ tooth.axis - (filling.points @ tooth.axis).max(), LONGEST_GAP)
    return float(sigmoid(np.dot(SHORT_WEIGHTS, [opinion, gap, 1])))


def _dense(polygon: NDArray) -> NDArray:
    """Points along a closed polygon."""
    return np.linspace(polygon, np.roll(polygon, 1, axis=0), 6).reshape(-1, 2)


def _identity(tooth: Tooth, film: Film) -> dict[str, Any]:
    """The jaw and the type, as far as they are sure."""
    upper, down, types = tooth.upper, tooth.axis[1], tooth.types
    if not film.panoramic:
        row = [other for other in film.teeth if other is tooth or other.axis @ tooth.axis > 0]
        upper, down = np.average([(each.upper, each.axis[1]) for each in row], 0, [len(each.region) for each in row])
    if not film.panoramic and abs(logit(upper)) < LEAST_JAW_LOGIT:
        upper = 0.5
    elif tooth.slots is None:
        upper = float(sigmoid(np.dot(JAW_WEIGHTS, [logit(upper), -down])))
    details: dict[str, Any] = {"could_be": [name for name, chance in types.items() if chance >= POSSIBLE_TYPE]}
    if max(upper, 1 - upper) >= SURE_JAW:
        details["jaw"] = "upper" if upper > 0.5 else "lower"
    if max(types.values()) >= SURE_TYPE:
        details["tooth_type"] = max(types, key=types.__getitem__)
    return details
