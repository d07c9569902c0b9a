"""From a torch module to the .tflite file that a plugin ships."""

import tempfile
from pathlib import Path
from typing import Literal

import torch

from dss import write_file

Int8 = Literal["nothing", "storage", "arithmetic"]


def export_tflite(network: torch.nn.Module, shape: tuple[int, ...], path: Path, int8: Int8 = "storage") -> None:
    """Write `network` for one float input of `shape`. `dss.TFLiteModel` returns its outputs in their order.

    Storing the weights in 8 bits quarters the file. Doing the arithmetic in 8 bits too is faster and less exact.
    """
    import litert_torch
    from ai_edge_quantizer import Quantizer, recipe

    network = network.eval().to(memory_format=torch.contiguous_format)
    with tempfile.TemporaryDirectory() as folder:
        draft = Path(folder) / "model.tflite"
        litert_torch.convert(network, (torch.zeros(shape),)).export(str(draft))
        if int8 != "nothing":
            quantizer = Quantizer(str(draft), recipe.dynamic_wi8_afp32())
            if int8 == "storage":
                quantizer.load_quantization_recipe(recipe.weight_only_wi8_afp32())
                # Depthwise filters are small, and lose the most by rounding.
                quantizer.update_quantization_recipe(".*", "DEPTHWISE_CONV_2D", algorithm_key="no_quantize")
            content = bytes(quantizer.quantize(enable_progress_report=False).quantized_model)
        else:
            content = draft.read_bytes()
    path.parent.mkdir(parents=True, exist_ok=True)
    write_file(path, content)
