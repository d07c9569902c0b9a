"""Run `dss diagnose` on aarch64 under QEMU, and compare each report with this machine's.

    python -m benchmarks.arm [--folder DIR] [IMAGE...]

It needs Debian 12, whose Python is 3.11, and the network the first time. QEMU, an arm64 Python and the aarch64 wheels
are unpacked into the folder (over 1 GB); nothing is installed, and root is not needed.
"""

import argparse
import compileall
import json
import math
import os
import reprlib
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

from benchmarks.measure import EXAMPLES, ROOT
from benchmarks.peers import FOLDER

INSTALL = (sys.executable, "-m", "pip", "install", "-q", "--no-warn-conflicts")
IMAGES = (EXAMPLES / "periapical.png", EXAMPLES / "molar.nii.gz")
TOLERANCE = 0.02
"""For a probability or a length. A pixel position may differ by one, and a word not at all."""

# LiteRT crashes if it finds the host's processor here. This is a Cortex-A72, as in a Raspberry Pi 4.
CPUINFO = """processor\t: {}
Features\t: fp asimd evtstrm crc32 cpuid
CPU implementer\t: 0x41
CPU architecture: 8
CPU variant\t: 0x0
CPU part\t: 0xd08
CPU revision\t: 3

"""


def call(*command: object, **options) -> str:
    return subprocess.check_output([str(word) for word in command], text=True, **options)


def unpack_debian(folder: Path, architecture: str, *packages: str) -> None:
    """Unpack packages and all that they depend on, leaving the system's own apt state alone."""
    with tempfile.TemporaryDirectory() as state:
        for part in ("lists/partial", "archives/partial"):
            Path(state, part).mkdir(parents=True)
        Path(state, "status").touch()
        settings = [f"Dir::State={state}", f"Dir::State::status={state}/status", f"Dir::Cache={state}"]
        settings += [f"APT::Architecture={architecture}", f"APT::Architectures={architecture}"]
        apt = ["apt-get", "-qq", *(f"--option={setting}" for setting in settings)]
        call(*apt, "update")
        call(*apt, "install", "--download-only", "--no-install-recommends", *packages)
        for package in Path(state, "archives").glob("*.deb"):
            call("dpkg", "--extract", package, folder)


def prepare(folder: Path, wheel: Path) -> list[object]:
    """The command that starts an aarch64 Python with the libraries that `wheel` needs."""
    root, site, ready = folder / "root", folder / "root/usr/lib/python3/dist-packages", folder / "ready"
    if not ready.exists():
        shutil.rmtree(root, ignore_errors=True)
        (root / "proc").mkdir(parents=True)
        (root / "proc/cpuinfo").write_text("".join(map(CPUINFO.format, range(os.cpu_count() or 1))))
        unpack_debian(folder / "qemu", call("dpkg", "--print-architecture").strip(), "qemu-user-static")
        unpack_debian(root, "arm64", "python3.11", "libstdc++6")
        compileall.compile_dir(root / "usr/lib/python3.11", quiet=2)  # under QEMU this is very slow
        platforms = [f"--platform=manylinux{tag}_aarch64" for tag in ("2014", *(f"_2_{n}" for n in range(17, 37)))]
        call(*INSTALL, f"--target={site}", "--python-version=3.11", "--only-binary=:all:", *platforms, wheel)
        ready.touch()
    qemu = [folder / "qemu/usr/bin/qemu-aarch64-static", "-cpu", "cortex-a72", "-L", root]
    return [*qemu, root / "usr/bin/python3.11"]


def differences(here: object, there: object, where: str = "report") -> Iterator[str]:
    if isinstance(here, dict) and isinstance(there, dict) and here.keys() == there.keys():
        for key in sorted(here.keys() - {"outline"}):  # one pixel more can add a corner
            yield from differences(here[key], there[key], f"{where}.{key}")
    elif isinstance(here, list) and isinstance(there, list) and len(here) == len(there):
        for place, pair in enumerate(zip(here, there, strict=True)):
            yield from differences(*pair, f"{where}[{place}]")
    elif here != there:
        numbers = type(here) is type(there) and type(here) in (int, float)
        if not (numbers and math.isclose(here, there, abs_tol=1 if ".box" in where else TOLERANCE)):
            yield f"{where}: {reprlib.repr(here)} here, {reprlib.repr(there)} on aarch64"


def agree(image: Path | None, pythons: Sequence[Sequence[object]], env: Mapping[str, str]) -> bool:
    words = ["-P", "-m", "dss", "diagnose", "--symptoms", EXAMPLES / "symptoms.yaml", "--format", "json"]
    words += ["--image", image] if image else []
    here, there = (json.loads(call(*python, *words, env=env)) for python in pythons)
    found = list(differences(here, there))
    verdict = "identical" if here == there else "differs" if found else "the same within the tolerance"
    given = f"{there['pulpal']['diagnosis']}, {len(there['findings'])} findings"
    print(f"{image or 'symptoms only'}: {given}: {verdict}", *found, sep="\n  ", flush=True)
    return not found


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("images", nargs="*", type=Path, metavar="IMAGE", default=IMAGES)
    parser.add_argument("--folder", type=Path, default=FOLDER / "arm")
    options = parser.parse_args()
    folder = options.folder.resolve()
    with tempfile.TemporaryDirectory() as built:
        call(sys.executable, "-m", "pip", "wheel", "-q", "--no-deps", "--wheel-dir", built, ROOT)
        (wheel,) = Path(built).glob("*.whl")
        call(*INSTALL, "--no-deps", f"--target={built}/site", wheel)  # one build for both sides
        arm = prepare(folder, wheel)
        assert call(*arm, "-c", "import platform; print(platform.machine())").strip() == "aarch64"
        env = {**os.environ, "PYTHONPATH": f"{built}/site"}
        results = [agree(image, [[sys.executable], arm], env) for image in (None, *options.images)]
    sys.exit(not all(results))


if __name__ == "__main__":
    main()
