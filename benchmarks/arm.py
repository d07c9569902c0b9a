"""Run `dss diagnose` on aarch64 under QEMU, and compare each report with this machine's.

    python -m benchmarks.arm [--folder DIR] [IMAGE...]

It needs Debian 12, whose Python is 3.11, and the network the first time. QEMU, an arm64 Python and the aarch64 wheels
are unpacked into the folder (about 1.3 GB); nothing is installed, and root is not needed.
"""

import argparse
import json
import math
import os
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

from benchmarks.measure import DSS, EXAMPLES, ROOT
from benchmarks.peers import FOLDER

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


def prepare(folder: Path) -> list[object]:
    """The command that starts an aarch64 Python with today's dss installed."""
    root, ready = folder / "root", folder / "ready"
    site = root / "usr/lib/python3/dist-packages"
    install = [sys.executable, "-m", "pip", "install", "-qU", "--no-compile", "--only-binary=:all:", f"--target={site}"]
    install += ["--python-version=3.11", *(f"--platform=manylinux_2_{n}_aarch64" for n in range(17, 37))]
    install += ["--platform=manylinux2014_aarch64", "--no-warn-conflicts", *(["--no-deps"] if ready.exists() else [])]
    if not ready.exists():
        shutil.rmtree(root, ignore_errors=True)
        (root / "proc").mkdir(parents=True)
        (root / "proc/cpuinfo").write_text("".join(map(CPUINFO.format, range(os.cpu_count() or 1))))
        unpack_debian(folder / "qemu", call("dpkg", "--print-architecture").strip(), "qemu-user-static")
        unpack_debian(root, "arm64", "python3.11", "libstdc++6")
    with tempfile.TemporaryDirectory() as built:
        call(sys.executable, "-m", "pip", "wheel", "-q", "--no-deps", "--wheel-dir", built, ROOT)
        call(*install, *Path(built).glob("*.whl"))
    ready.touch()
    qemu = [folder / "qemu/usr/bin/qemu-aarch64-static", "-cpu", "cortex-a72", "-L", root]
    return [*qemu, "-E", f"PYTHONPATH={site}", root / "usr/bin/python3.11", "-P"]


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
            yield f"{where}: {here} here, {there} on aarch64"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("images", nargs="*", type=Path, metavar="IMAGE", default=[EXAMPLES / "periapical.png"])
    parser.add_argument("--folder", type=Path, default=FOLDER / "arm")
    options = parser.parse_args()
    python = prepare(options.folder.resolve())
    assert call(*python, "-c", "import platform; print(platform.machine())").strip() == "aarch64"
    agreed = True
    for image in (None, *options.images):
        words = ["diagnose", "--symptoms", EXAMPLES / "symptoms.yaml", "--format", "json"]
        words += ["--image", image] if image else []
        here, there = (json.loads(call(*start, *words)) for start in (DSS, [*python, "-m", "dss"]))
        found = list(differences(here, there))
        verdict = "identical" if here == there else "differs" if found else "the same within the tolerance"
        given = f"{there['pulpal']['diagnosis']}, {len(there['findings'])} findings"
        print(f"{image or 'symptoms only'}: {given}: {verdict}", *found, sep="\n  ", flush=True)
        agreed &= not found
    sys.exit(not agreed)


if __name__ == "__main__":
    main()
