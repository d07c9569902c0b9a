"""Writing the film network for LiteRT, and reading it back to train it further."""

from pathlib import Path

import torch
from ai_edge_litert.interpreter import Interpreter, OpResolverType
from safetensors.torch import load_file, save

from dss import write_file
from dss_caries_cnn.outputs import CLOSE_UP, TILE
from dss_caries_cnn.store import FILM
from dss_training.caries_cnn.network import HIDDEN, FilmNetwork
from dss_training.export import export_tflite

SMALL_WEIGHTS = "film.safetensors"
MATRICES = [f"layers.{i}.{name}.weight" for i in range(len(HIDDEN)) for name in ("qkv", "dense", "fc1", "fc2")]
"""Nearly all of the network's size, in the order in which they are used. Only the .tflite file holds them."""
NORM_BEFORE = {"qkv": "norm1", "fc1": "norm2"}
"""The converter multiplies these matrices by the gains of the normalisation before them."""


def save_network(network: FilmNetwork, folder: Path) -> None:
    export_tflite(network, (1, 1, TILE, TILE), folder / FILM, "arithmetic", [(1, 1, CLOSE_UP, CLOSE_UP)])
    small = {name: value.contiguous() for name, value in network.state_dict().items() if name not in MATRICES}
    write_file(folder / SMALL_WEIGHTS, save({name: v.half() if v.dim() > 1 else v for name, v in small.items()}))


def load_network(folder: Path) -> FilmNetwork:
    plain = OpResolverType.BUILTIN_WITHOUT_DEFAULT_DELEGATES
    interpreter = Interpreter(model_content=(folder / FILM).read_bytes(), experimental_op_resolver_type=plain)
    interpreter.allocate_tensors()
    tensors = {tensor["index"]: tensor for tensor in interpreter.get_tensor_details()}
    products = [op["inputs"][1] for op in interpreter._get_ops_details() if op["op_name"] == "FULLY_CONNECTED"]
    weights = load_file(folder / SMALL_WEIGHTS)
    for name, index in zip(MATRICES, products[1:], strict=False):  # the first product embeds the patches
        scales = tensors[index]["quantization_parameters"]["scales"]
        weights[name] = torch.from_numpy(interpreter.get_tensor(index) * scales[:, None])
        layer, part, _ = name.rsplit(".", 2)
        if part in NORM_BEFORE:
            gains = weights[f"{layer}.{NORM_BEFORE[part]}.weight"]
            weights[name] /= torch.where(gains == 0, 1, gains)
    network = FilmNetwork()
    network.load_state_dict(weights)
    return network
