"""Reading images and running the plugins on them."""

import dataclasses
import functools
from collections.abc import Collection, Iterator, Sequence
from pathlib import Path

from dss.errors import InputError
from dss.host.analysis import Analysis
from dss.host.host import Host
from dss.model.tooth import read_tooth
from dss.scans import ImageFile, ImageOptions, Modality, Scan, limits
from dss.scans.read import plain_errors

MOST_THREADS = 4
"""Each thread holds a picture and its own copy of the networks."""

installed_host = functools.cache(Host)


def analyze(
    image: str | Path | bytes | Scan,
    *,
    modality: Modality | None = None,
    spacing: float | None = None,
    at: tuple[float, ...] | None = None,
    tooth: str | None = None,
    mirrored: bool = False,
    series: int | None = None,
    plugins: Collection[str] = (),
    host: Host | None = None,
) -> Analysis:
    """Run the plugins (all, or those named) on one image: a path, a file's bytes or a Scan."""
    options = ImageOptions(read_tooth(str(tooth)).fdi if tooth else None, at, modality, spacing, mirrored, series)
    if isinstance(image, Scan):
        with plain_errors(""):
            image = options.applied_to(image)
        return (host or installed_host()).analyze(image, plugins)
    return analyze_file(ImageFile.of(image, options), plugins=plugins, host=host)


def analyze_file(
    file: ImageFile, *, volume_tooth: str | None = None, plugins: Collection[str] = (), host: Host | None = None
) -> Analysis:
    """`volume_tooth` is the FDI number of the tooth meant, if the image is a CBCT that was given none of its own."""
    scan = file.read(overview=True)
    if scan.modality == "cbct" and not scan.tooth:
        scan = dataclasses.replace(scan, tooth=volume_tooth)
    return dataclasses.replace((host or installed_host()).analyze(scan, plugins, file.name), left_out=file.left_out)


def analyze_visit(
    images: Sequence[ImageFile | Scan | Analysis], charted: Sequence[str | None] = (), host: Host | None = None
) -> list[Analysis]:
    """Analyse a visit's images on all cores, ready for `gather_evidence`. The error names every image at fault."""
    if len(images) > limits.FILMS:
        raise InputError(f"{len(images)} images were given, and the limit for one visit is {limits.FILMS}")
    dicom = {member: None for image in images if isinstance(image, ImageFile) for member in image.dicom_files}
    if len(images) > 1 and len(dicom) > 1:
        from dss.scans.identity import check_one_patient

        check_one_patient(list(dicom))
    results = list(analyze_each(images, volume_tooth=charted[0] if len(charted) == 1 else None, host=host))
    if errors := [str(result) for result in results if isinstance(result, InputError)]:
        raise InputError("\n".join(dict.fromkeys(errors)))
    return [result for result in results if isinstance(result, Analysis)]


def analyze_each(
    images: Sequence[ImageFile | Scan | Analysis],
    *,
    volume_tooth: str | None = None,
    plugins: Collection[str] = (),
    host: Host | None = None,
) -> Iterator[Analysis | InputError]:
    """Give each image's analysis or error in turn, while the next few images are analysed on the other cores."""

    def one(number: int) -> Analysis | InputError:
        image = images[number]
        if isinstance(image, ImageFile) and not image.label and len(images) > 1:
            image = dataclasses.replace(image, label=f"image {number + 1}")
        try:
            if isinstance(image, ImageFile):
                return analyze_file(image, volume_tooth=volume_tooth, plugins=plugins, host=host)
            return image if isinstance(image, Analysis) else analyze(image, plugins=plugins, host=host)
        except InputError as error:
            return error

    work = sum(not isinstance(image, Analysis) for image in images)
    threads = min(work, image_threads()) if work > 1 else 1
    if threads < 2:
        yield from map(one, range(len(images)))
        return
    from concurrent.futures import ThreadPoolExecutor

    host = host or installed_host()
    with ThreadPoolExecutor(threads) as pool:
        ahead = 2 * threads  # so that a long list is never all in memory
        waiting = [pool.submit(one, number) for number in range(min(ahead, len(images)))]
        for number in range(ahead, len(images) + ahead):
            if number < len(images):
                waiting.append(pool.submit(one, number))
            yield waiting.pop(0).result()


def image_threads() -> int:
    """How many images are analysed at once."""
    from loky import cpu_count  # it knows a container's quota

    return min(cpu_count(), MOST_THREADS)
