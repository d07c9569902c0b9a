"""Decision support for dentists."""

from dss.errors import InputError
from dss.files import write_file
from dss.host.findings import Abstain, Finding, PluginInfo, Reading
from dss.host.hookspecs import hookimpl
from dss.host.models import TFLiteModel, model_path, training_folder
from dss.scans import Grid, Modality, Scan, read_scan
from dss.version import __version__

__all__ = [
    "Abstain",
    "Finding",
    "Grid",
    "InputError",
    "Modality",
    "PluginInfo",
    "Reading",
    "Scan",
    "TFLiteModel",
    "__version__",
    "hookimpl",
    "model_path",
    "read_scan",
    "training_folder",
    "write_file",
]
