"""From the analyses of a visit's images to evidence by tooth."""

import collections
import dataclasses
from collections.abc import Collection, Sequence

import numpy as np
from numpy.typing import NDArray

from dss.host.analysis import MAX_MARKS, Analysis, Mark
from dss.host.details import jaw_of, not_assessed, types_of
from dss.host.lesions import Sighting, group_lesions
from dss.host.placement import INTRAORAL, FilmTeeth, Placement
from dss.model.evidence import Evidence, Film, FilmEvidence
from dss.model.finding import Finding
from dss.model.tooth import BY_FDI

SPARE_FILMS = 2
"""With this many more different films than charted teeth, the films are a survey of the mouth, such as a full-mouth
series. None of them is then presumed to have been taken for a charted tooth."""
SAME_PICTURE = 0.97
"""The correlation from which two thumbnails are of one exposure."""
_THUMBNAIL = 24


def gather_evidence(analyses: Sequence[Analysis], charted: Sequence[str | None]) -> FilmEvidence:
    """Give each finding of each image to its tooth, where that is sure.

    `charted` holds the FDI numbers of the teeth on the chart, or is `[None]` for one tooth with no number.
    """
    if not analyses:
        return FilmEvidence()
    chart = frozenset(charted)
    images = [FilmTeeth(analysis) for analysis in analyses]
    placements = _settle(images, [image.place(chart) for image in images], chart)
    placements = [image.with_neighbours(each, chart) for image, each in zip(images, placements, strict=True)]
    if None in chart and not set(BY_FDI).intersection(*map(FilmTeeth.subject_could_be, images, placements)):
        chart -= {None}  # the images are of different teeth, and the chart does not say which is its own

    films, evidence, sightings = [], [], []
    by_tooth = collections.defaultdict[str | None, list[Evidence]](list)
    looked_for = collections.defaultdict[str | None, set[tuple[str, str]]](set)
    for index, (analysis, image, placement) in enumerate(zip(analyses, images, placements, strict=True)):
        keys = {tooth: [number] for tooth, number in dict[Finding, str | None](placement.numbers).items()}
        if placement.subject and None in chart:
            keys.setdefault(placement.subject, []).append(None)
        for tooth, names in keys.items():
            for name in names:
                looked_for[name] |= _looked_for(analysis, tooth, tooth is placement.subject)
        for mark in analysis.marks:
            owner = image.stand_in if mark in image.loose else mark.owner
            names = _teeth_of(mark, owner, keys, image, placement)
            item = _evidence(index, mark, next(iter(names), None), owner)
            evidence.append(item)
            for name in names:
                by_tooth[name].append(item)
            if mark.finding.kind != "tooth":
                sightings.append(Sighting(item, names[-1:], analysis.scan))
        films.append(_film(index, analysis, image, placement, {*chart, analysis.scan.tooth or ""}))
    return FilmEvidence(
        films=tuple(films),
        evidence=tuple(evidence),
        by_tooth={name: tuple(items) for name, items in by_tooth.items()},
        looked_for={name: frozenset(pairs) for name, pairs in looked_for.items()},
        lesions=group_lesions(sightings),
        unchecked=frozenset(name for each in analyses for name, info in each.plugins.items() if info.simulated),
    )


def _settle(images: list[FilmTeeth], placements: list[Placement], chart: Collection[str | None]) -> list[Placement]:
    """Decide, from all the films together, whether each was taken for the tooth that it is presumed to show."""
    intraoral = [n for n, image in enumerate(images) if image.scan.modality in INTRAORAL]
    exposures = _exposures([images[n] for n in intraoral])
    exposure = dict(zip(intraoral, exposures, strict=True))
    unlabelled = {
        exposure[n] for n in intraoral if images[n].scan.modality == "periapical" and not images[n].scan.tooth
    }
    survey = len(unlabelled) > len(chart) + SPARE_FILMS
    shown = collections.defaultdict[str | None, list[tuple[int, Finding | None]]](list)
    for n in intraoral:
        placement = placements[n]
        for name in placement.could_show:
            shown[name].append((n, next((t for t, each in placement.presumed.items() if each == name), None)))
        if subject := placement.subject:
            for name in {placement.numbers.get(subject), None}:
                shown[name].append((n, subject))

    def agreed(n: int, tooth: Finding, name: str | None) -> bool:
        alone = not survey and all(
            exposure[n] == exposure[m] or (other and _same_side(name, (images[n], tooth), (images[m], other)))
            for m, other in shown[name]
        )
        return alone or bool(name and _only_candidate(images[n], tooth, name))

    settled = []
    some_could = any(name in shown for name in chart)
    for n, placement in enumerate(placements):
        if taken := {tooth: name for tooth, name in placement.presumed.items() if agreed(n, tooth, name)}:
            numbers = {**placement.numbers, **{tooth: name for tooth, name in taken.items() if name}}
            placement = Placement(placement.how, numbers, next(iter(taken)) if len(taken) == 1 else None)
        elif placement.presumed:
            reason = "it is one of a series" if survey else "another film could be of the same tooth"
            placement = Placement(f"{reason}, so its tooth is not sure; give the image its tooth", placement.numbers)
        elif survey and some_could and not (images[n].scan.tooth or images[n].scan.at):
            placement = dataclasses.replace(placement, conflict="")  # most films of a series are of other teeth
        settled.append(placement)
    return settled


def _only_candidate(image: FilmTeeth, tooth: Finding, name: str) -> bool:
    dentition = BY_FDI[name].dentition
    return {number for number in image.candidates(tooth) if BY_FDI[number].dentition == dentition} == {name}


def _same_side(name: str | None, *views: tuple[FilmTeeth, Finding]) -> bool:
    """Whether two films are known to show teeth of one jaw and one type on one side of the mouth."""
    if not all(jaw_of(tooth) and len(types_of(tooth)) == 1 for _, tooth in views):
        return False
    common = set.intersection(*(image.candidates(tooth) for image, tooth in views))
    for number in common & {name} if name else common:
        ways = set[int]().union(*(image.layout.directions(tooth, number) for image, tooth in views if image.layout))
        if len(ways) == 1 or all(image.scan.header_side for image, _ in views):
            return True
    return False


def _exposures(images: list[FilmTeeth]) -> list[int]:
    """For each image, the first that is the same picture, as when one film is given in two formats."""
    if len(images) < 2:
        return [0] * len(images)
    thumbnails = np.array([_thumbnail(image.scan.pixels[..., :: -1 if image.scan.mirrored else 1]) for image in images])
    alike = (thumbnails @ thumbnails.T > SAME_PICTURE) | np.eye(len(images), dtype=bool)
    headers = [(image.scan.header_side, image.scan.header_jaw) for image in images]
    return (alike & np.array([[a == b for b in headers] for a in headers])).argmax(axis=1).tolist()


def _thumbnail(pixels: NDArray[np.float32]) -> NDArray[np.float32]:
    """The steps of grey along each row, since any two films of one jaw are alike in their shading. Of length 1."""
    rows, columns = (
        ((np.arange(_THUMBNAIL * 4) + 0.5) * size / (_THUMBNAIL * 4)).astype(int) for size in pixels.shape[-2:]
    )
    small = pixels[..., rows[:, None], columns].reshape(-1, _THUMBNAIL, 4, _THUMBNAIL, 4).mean(axis=(0, 2, 4))
    steps = np.diff(small).ravel()
    return steps / max(float(np.linalg.norm(steps)), 1e-9)


def _teeth_of(
    mark: Mark, owner: Finding | None, keys: dict[Finding, list[str | None]], image: FilmTeeth, placement: Placement
) -> list[str | None]:
    """The keys of `by_tooth` under which a mark stands: its FDI number, None for the unnumbered charted tooth."""
    finding = mark.finding
    if mark.simulated and image.scan.modality == "cbct" and finding.kind != "tooth" and owner is not placement.subject:
        return []
    stated = finding.tooth or (finding.within.tooth if finding.within else None)
    names = keys.get(owner, []) if owner else []
    if names and names[0]:
        return names if stated in (None, names[0]) else []
    taken = {tooth.tooth for tooth in image.teeth} | set(placement.numbers.values())
    if stated in image.allowed and stated not in taken and not placement.conflict and not (owner and owner.tooth):
        return [stated, *names]
    return names


def _looked_for(analysis: Analysis, tooth: Finding, is_subject: bool) -> set[tuple[str, str]]:
    scan = analysis.scan
    if scan.modality == "cbct" and not is_subject:
        return set()
    hidden = {*not_assessed(tooth), *(["apical_lesion"] if scan.modality == "bitewing" else [])}
    own = {(m.plugin, k) for m in analysis.marks if m.owner is tooth for k in not_assessed(m.finding)}
    return {
        (name, kind)
        for name, reading in analysis.readings.items()
        for kind in analysis.plugins[name].kinds
        if kind not in hidden and kind not in reading.not_assessed
    } - own


def _evidence(image: int, mark: Mark, number: str | None, owner: Finding | None) -> Evidence:
    return Evidence(
        id=image * MAX_MARKS + mark.id,
        image=image,
        source=mark.plugin,
        checked=not mark.simulated,
        finding=mark.finding,
        tooth=number,
        mark=mark.id,
        owner=owner,
        measured_by=mark.measured_by,
        unchecked_details=mark.unchecked_details,
    )


def _film(
    index: int, analysis: Analysis, image: FilmTeeth, placement: Placement, meant: Collection[str | None]
) -> Film:
    scan, subject = analysis.scan, placement.subject
    taken = {tooth for tooth, number in placement.numbers.items() if number in meant}
    taken |= {subject} if subject and None in meant else set()
    flat = scan.pixels.ndim == 2 and scan.modality not in ("cbct", "unknown")
    how = placement.how if analysis.marks or placement.conflict or scan.step > 1 else "nothing was marked"
    if count := analysis.left_out:
        how += f" (not read: {count} picture{'s' * (count > 1)} beside the slices)"
    how += "".join(f" ({note})" for note in analysis.notes)
    return Film(
        name=analysis.name or f"image {index + 1}",
        modality=scan.modality,
        how=how,
        box=subject.box if subject in taken and subject and subject is not image.stand_in else None,
        taken=frozenset(taken),
        patient_right=("right" if scan.mirrored else "left") if flat else None,
        side_stated=scan.side_stated or scan.mirrored,
        conflict=placement.conflict,
        abstentions=analysis.abstentions,
        provenance=analysis.provenance,
    )
