"""The library's way in."""

import dataclasses
import functools
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

import msgspec

from dss.diagnosis.reporter import NO_FILMS, Reporter
from dss.diagnosis.rules_notice import vet
from dss.diagnosis.trace import ScoreCurves
from dss.errors import InputError
from dss.host import Analysis, Host, analyze_visit, gather_evidence
from dss.knowledge import KnowledgeBase, load_rules
from dss.model.evidence import FilmEvidence
from dss.model.report import Report
from dss.model.tooth import Tooth, read_tooth
from dss.model.visit import Review, Visit, VisitImage
from dss.scans import ImageFile, ImageOptions, Scan, find_images
from dss.visits import Symptoms, read_visit

Image = str | Path | bytes | ImageFile | Scan | Analysis


@dataclasses.dataclass(frozen=True, eq=False)
class Diagnosis:
    """The report of one visit, with what pictures and full documents need besides."""

    report: Report
    visit: Visit
    base: KnowledgeBase
    analyses: Sequence[Analysis] = ()
    films: FilmEvidence = NO_FILMS

    @property
    def urgency(self) -> str:
        return self.report.urgency

    @property
    def pulpal(self) -> str:
        return self.report.pulpal.diagnosis

    @property
    def apical(self) -> str:
        return self.report.apical.diagnosis

    @property
    def notation(self) -> str:
        """How the reports number teeth. Blank means FDI."""
        return self.visit.notation or self.base.vocabulary.notation

    @functools.cached_property
    def fields(self) -> Mapping[str, Any]:
        """The JSON report."""
        return self.to_dict()

    def to_dict(self) -> dict[str, Any]:
        """A new copy of the JSON report."""
        return self.report.to_dict()

    def score_curves(self) -> list[ScoreCurves]:
        """How each score that applies came about."""
        return _prepare(self.base)[0].score_curves(self.visit, self.films)

    def with_notice(self, notice: str) -> "Diagnosis":
        """The same with a further reason to distrust the rules."""
        joined = " ".join(filter(None, (notice, self.report.rules_notice))) or None
        return dataclasses.replace(self, report=msgspec.structs.replace(self.report, rules_notice=joined))

    def __repr__(self) -> str:
        return f"Diagnosis(urgency={self.urgency!r}, pulpal={self.pulpal!r}, apical={self.apical!r})"


class Diagnoser:
    """Loads the rules once, and the plugins at the first image. Safe across threads."""

    def __init__(self, rules: str | Path | KnowledgeBase | None = None, host: Host | None = None) -> None:
        self.base = rules if isinstance(rules, KnowledgeBase) else load_rules(rules)
        self._reporter, self.notice = _prepare(self.base)
        self._host = host

    def diagnose(
        self,
        symptoms: Symptoms | Visit | None = None,
        image: Image | Sequence[Image] | None = None,
        *,
        tooth: str | None = None,
        files: Mapping[str, bytes | Analysis] | None = None,
        **options: Any,
    ) -> Diagnosis:
        """Diagnose a visit, given as a path or a mapping.

        `image` is one or more images besides those that the visit lists, and `options` are those of `analyze` for them.
        `tooth` names the tooth of a one-tooth chart, or else the tooth that `image` was taken for. `files` holds the
        visit's own images by name, to be used in place of files on disk.
        """
        visit, notation = self._visit(symptoms), self.base.vocabulary.notation
        if tooth and len(visit.teeth) == 1:
            visit = _with_tooth(visit, read_tooth(str(tooth), notation))
        elif tooth:
            options["tooth"] = tooth
        given = [] if image is None else [image] if isinstance(image, Image) else list(image)
        listed = list(_listed_images(visit, {**visit.files, **(files or {})}))
        images = [*(each for each, _ in listed), *_given_images(given, ImageOptions.read(options, notation))]
        analyses, films = list[Analysis](), NO_FILMS
        if images:
            charted = [chart.fdi for chart in visit.teeth]
            analyses = analyze_visit(images, charted, self._host)
            analyses[: len(listed)] = [
                each.reviewed(review) for each, (_, review) in zip(analyses, listed, strict=False)
            ]
            films = gather_evidence(analyses, charted)
        (report,) = self._with_notice(self._reporter.reports([(visit, films)]))
        return Diagnosis(report, visit, self.base, analyses, films)

    def reports(self, visits: Sequence[Visit], explain: bool = True) -> list[Report]:
        """Many visits without images at once. Leaving out reasons, next tests and assumptions is many times faster."""
        return self._with_notice(self._reporter.reports([(visit, NO_FILMS) for visit in visits], explain))

    def _with_notice(self, reports: list[Report]) -> list[Report]:
        return [msgspec.structs.replace(each, rules_notice=self.notice) for each in reports] if self.notice else reports

    def _visit(self, symptoms: Symptoms | Visit | None) -> Visit:
        if isinstance(symptoms, Visit):
            return symptoms
        visit = read_visit({} if symptoms is None else symptoms, self.base.vocabulary)
        return dataclasses.replace(visit, folder=Path()) if visit.images and not visit.folder else visit


def diagnose(
    symptoms: Symptoms | None = None,
    image: Image | Sequence[Image] | None = None,
    rules: str | Path | None = None,
    **options: Any,
) -> Diagnosis:
    """Diagnose one visit, by the rules as they now are on disk. See `Diagnoser.diagnose`."""
    return Diagnoser(rules).diagnose(symptoms, image, **options)


@functools.lru_cache(maxsize=4)
def _prepare(base: KnowledgeBase) -> tuple[Reporter, str]:
    reporter = Reporter(base)
    return reporter, vet(reporter)


def _with_tooth(visit: Visit, named: Tooth) -> Visit:
    (chart,) = visit.teeth
    if chart.tooth not in (None, named):
        raise InputError(f"the symptoms are for the {chart.tooth}, but the tooth given is the {named}")
    return dataclasses.replace(visit, teeth=(dataclasses.replace(chart, tooth=named),))


def _listed_images(
    visit: Visit, files: Mapping[str, bytes | Analysis]
) -> Iterator[tuple[ImageFile | Analysis, Review]]:
    """Today's images, each with its review."""
    for image in visit.images:
        if not image.review.earlier:
            found = _found(image, files.get(image.file), visit.folder)
            if len(found) > 1 and image.review != Review():
                raise InputError(
                    f"'{image.file[:80]}' holds several radiographs, so one review cannot be given for all"
                )
            yield from ((each, image.review) for each in found)


def _found(image: VisitImage, source: bytes | Analysis | None, folder: Path | None) -> Sequence[ImageFile | Analysis]:
    options = ImageOptions.read(image.options)
    if isinstance(source, Analysis):
        return [_pointed(source, options)]
    if source is not None:
        return find_images(source, options, image.file)
    if folder:
        return find_images(folder / image.file.replace("\\", "/"), options)
    raise InputError(f"the visit lists the image '{image.file[:80]}', which was not sent with it")


def _given_images(images: Sequence[Image], options: ImageOptions) -> Iterator[ImageFile | Scan | Analysis]:
    given = options.keywords()
    if given and (not images or any(isinstance(image, Analysis | ImageFile) for image in images)):
        raise InputError(f"{next(iter(given))} applies only to an image that is to be read")
    if options.at and len(images) > 1:
        raise InputError("one point cannot be given for several images; give each its own 'at' in the visit file")
    for image in images:
        if isinstance(image, str | Path | bytes):
            yield from find_images(image, options)
        else:
            yield options.applied_to(image) if isinstance(image, Scan) else image


def _pointed(analysis: Analysis, options: ImageOptions) -> Analysis:
    """An image that is already analysed, with the tooth and the point that the visit gives it."""
    if options.at and not analysis.scan.grid:
        analysis = analysis.pointed_at(options.at)
    return analysis.for_tooth(options.tooth) if options.tooth else analysis
