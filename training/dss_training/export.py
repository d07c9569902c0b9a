"""From a torch module to the .tflite file that a plugin ships."""

import tempfile
from collections.abc import Sequence
from pathlib import Path
from typing import Literal

import torch

from dss import write_file

Int8 = Literal["nothing", "storage", "arithmetic"]
Shape = tuple[int, ...]

LEFT_EXACT = {"storage": ["DEPTHWISE_CONV_2D"], "arithmetic": ["DEPTHWISE_CONV_2D", "CONV_2D"]}
"""These filters are small, and lose the most by rounding."""


def export_tflite(
    network: torch.nn.Module, shape: Shape, path: Path, int8: Int8 = "storage", other_shapes: Sequence[Shape] = ()
) -> None:
    """Write `network` for one float input of `shape`. `dss.TFLiteModel` returns its outputs in their order.

    Storing the weights in 8 bits quarters the file. Doing the arithmetic in 8 bits too is faster and less exact.
    The file also takes inputs of `other_shapes`, with the same weights.
    """
    import litert_torch
    from ai_edge_quantizer import Quantizer, recipe

    network = network.eval().to(memory_format=torch.contiguous_format)
    with tempfile.TemporaryDirectory() as folder:
        draft = Path(folder) / "model.tflite"
        converter = litert_torch.signature("serving_default", network, (torch.zeros(shape),))
        for index, other in enumerate(other_shapes, 1):
            converter.signature(f"shape_{index}", network, (torch.zeros(other),))
        converter.convert().export(str(draft))
        if int8 != "nothing":
            quantizer = Quantizer(str(draft), recipe.dynamic_wi8_afp32())
            if int8 == "storage":
                quantizer.load_quantization_recipe(recipe.weight_only_wi8_afp32())
            for operation in LEFT_EXACT[int8]:
                quantizer.update_quantization_recipe(".*", operation, algorithm_key="no_quantize")
            content = bytes(quantizer.quantize(enable_progress_report=False).quantized_model)
        else:
            content = draft.read_bytes()
    path.parent.mkdir(parents=True, exist_ok=True)
    write_file(path, content)
