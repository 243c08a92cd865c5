"""Writes a network for onnxruntime from its published weights.

Usage: export_onnx.py mobilenet|dinov2|siglip[-OPTION...] WEIGHTS OUTPUT

The graphs take one image and use onnxruntime's fused operators, which is its best case on a
processor. With `gpu` they take a batch of any size and give only each image's features, and with
`unfused` they spell attention out. `int8` and `f16` round the weights.
"""

import sys
from itertools import count

import numpy as np
import onnx
from numpy.typing import ArrayLike
from onnx import TensorProto, helper, numpy_helper
from onnxruntime.quantization import quantize_dynamic
from onnxruntime.transformers.float16 import convert_float_to_float16
from safetensors.numpy import load_file

FUSED = "com.microsoft"
HALVING = {
    "conv_stem",
    "blocks.0.0.conv",
    "blocks.1.0.conv",
    "blocks.2.0.dw_mid.conv",
    "blocks.3.0.dw_mid.conv",
}


class Graph:
    """Nodes and constants under construction. Values are known by their names."""

    def __init__(self, weights: str, options: list[str]) -> None:
        self.weights = load_file(weights)
        self.options = options
        self.batch: int | str = "batch" if "gpu" in options else 1
        self.nodes: list[onnx.NodeProto] = []
        self.constants: list[TensorProto] = []

    def constant(self, value: ArrayLike) -> str:
        name = f"constant{len(self.constants)}"
        self.constants.append(numpy_helper.from_array(np.asarray(value), name))
        return name

    def stored(self, prefix: str, *names: str) -> list[str]:
        return [self.constant(self.weights[f"{prefix}.{name}"]) for name in names]

    def add(self, kind: str, *inputs: str, **attributes: object) -> str:
        name = f"value{len(self.nodes)}"
        self.nodes.append(helper.make_node(kind, inputs, [name], **attributes))
        return name

    def norm(self, x: str, name: str) -> str:
        scaling = self.stored(name, "weight", "bias")
        return self.add("LayerNormalization", x, *scaling, epsilon=1e-6)

    def linear(self, x: str, name: str, gain: ArrayLike = 1) -> str:
        gain = np.asarray(gain, np.float32)
        x = self.add(
            "MatMul", x, self.constant(self.weights[f"{name}.weight"].T * gain)
        )
        return self.add("Add", x, self.constant(self.weights[f"{name}.bias"] * gain))

    def repeated(self, token: ArrayLike, x: str) -> str:
        """One token for each image of `x`."""
        if self.batch == 1:
            return self.constant(token)
        images = self.add("Shape", x, end=1)
        shape = self.add("Concat", images, self.constant([1, 1]), axis=0)
        return self.add("Expand", self.constant(token), shape)

    def attend(self, queries: str, keys: str, values: str, heads: int) -> str:
        if "unfused" not in self.options:
            inputs = queries, keys, values
            return self.add(
                "MultiHeadAttention", *inputs, domain=FUSED, num_heads=heads
            )

        def split(x: str, order: list[int]) -> str:
            x = self.add("Reshape", x, self.constant([0, 0, heads, 64]))
            return self.add("Transpose", x, perm=order)

        queries = self.add("Mul", queries, self.constant(np.float32(1 / 8)))
        x = self.add("MatMul", split(queries, [0, 2, 1, 3]), split(keys, [0, 2, 3, 1]))
        x = self.add("MatMul", self.add("Softmax", x), split(values, [0, 2, 1, 3]))
        x = self.add("Transpose", x, perm=[0, 2, 1, 3])
        return self.add("Reshape", x, self.constant([0, 0, 64 * heads]))

    def attention(self, x: str, parts: list[str], heads: int) -> str:
        if "gpu" in self.options:
            queries, keys, values = (self.linear(x, part) for part in parts)
            return self.attend(queries, keys, values, heads)
        weights = np.hstack([self.weights[f"{part}.weight"].T for part in parts])
        bias = np.hstack([self.weights[f"{part}.bias"] for part in parts])
        inputs = x, self.constant(weights), self.constant(bias)
        return self.add("Attention", *inputs, domain=FUSED, num_heads=heads)

    def model(self, output: str) -> onnx.ModelProto:
        graph = helper.make_graph(
            self.nodes,
            "network",
            [
                helper.make_tensor_value_info(
                    "x", TensorProto.FLOAT, [self.batch, 3, 224, 224]
                )
            ],
            [helper.make_tensor_value_info(output, TensorProto.FLOAT, None)],
            self.constants,
        )
        versions = [helper.make_opsetid("", 17), helper.make_opsetid(FUSED, 1)]
        return helper.make_model(graph, opset_imports=versions, ir_version=9)


def mobilenet(graph: Graph) -> str:
    def layer(x: str, name: str, norm: str, relu: bool = True) -> str:
        outputs, inputs, size, _ = graph.weights[f"{name}.weight"].shape
        x = graph.add(
            "Conv",
            x,
            *graph.stored(name, "weight"),
            group=outputs if inputs == 1 else 1,
            pads=[size // 2] * 4,
            strides=[2 if name in HALVING else 1] * 2,
        )
        statistics = graph.stored(norm, "weight", "bias", "running_mean", "running_var")
        x = graph.add("BatchNormalization", x, *statistics)
        return graph.add("Relu", x) if relu else x

    x = layer("x", "conv_stem", "bn1")
    for stage in range(5):
        for index in count():
            block, shortcut = f"blocks.{stage}.{index}", x
            if f"{block}.conv.weight" in graph.weights:
                x = layer(x, f"{block}.conv", f"{block}.bn1")
            elif f"{block}.pw_exp.conv.weight" in graph.weights:
                for part in ["dw_start", "pw_exp", "dw_mid", "pw_proj"]:
                    if f"{block}.{part}.conv.weight" in graph.weights:
                        relu = part in {"pw_exp", "dw_mid"}
                        x = layer(x, f"{block}.{part}.conv", f"{block}.{part}.bn", relu)
                x = graph.add("Add", x, shortcut) if index > 0 else x
            else:
                break
    return layer(graph.add("GlobalAveragePool", x), "conv_head", "norm_head")


def dinov2(graph: Graph) -> str:
    weights, constant = graph.weights, graph.constant
    norm, linear = graph.norm, graph.linear

    def tokens(grid: str) -> str:
        flat = graph.add("Reshape", grid, constant([0, 384, 256]))
        return graph.add("Transpose", flat, perm=[0, 2, 1])

    # onnxruntime folds this resizing into a constant when it loads the graph.
    places = weights["embeddings.position_embeddings"]
    trained = constant(places[0, 1:].T.reshape(1, 384, 37, 37))
    size = constant([1, 384, 16, 16])
    resized = graph.add("Resize", trained, "", "", size, mode="cubic")
    filters = graph.stored("embeddings.patch_embeddings.projection", "weight", "bias")
    patches = graph.add("Conv", "x", *filters, strides=[14, 14])
    first = graph.repeated(weights["embeddings.cls_token"] + places[:, :1], "x")
    x = graph.add("Concat", first, tokens(graph.add("Add", patches, resized)), axis=1)

    for block in (f"encoder.layer.{index}" for index in range(12)):
        parts = [f"{block}.attention.attention.{p}" for p in ["query", "key", "value"]]
        attended = graph.attention(norm(x, f"{block}.norm1"), parts, 6)
        gains = [weights[f"{block}.layer_scale{half}.lambda1"] for half in (1, 2)]
        attended = linear(attended, f"{block}.attention.output.dense", gains[0])
        x = graph.add("Add", x, attended)
        hidden = linear(norm(x, f"{block}.norm2"), f"{block}.mlp.fc1")
        hidden = graph.add("Gelu", hidden, domain=FUSED)
        x = graph.add("Add", x, linear(hidden, f"{block}.mlp.fc2", gains[1]))
    if "gpu" in graph.options:
        x = graph.add("Gather", x, constant([0]), axis=1)
    return norm(x, "layernorm")


def siglip(graph: Graph) -> str:
    weights, constant = graph.weights, graph.constant
    norm, linear = graph.norm, graph.linear

    def with_perceptron(x: str, block: str, norm_name: str) -> str:
        hidden = linear(norm(x, f"{block}.{norm_name}"), f"{block}.mlp.fc1")
        hidden = graph.add("Gelu", hidden, domain=FUSED)
        return graph.add("Add", x, linear(hidden, f"{block}.mlp.fc2"))

    embeddings, head = "vision_model.embeddings", "vision_model.head"
    filters = graph.stored(f"{embeddings}.patch_embedding", "weight", "bias")
    x = graph.add("Conv", "x", *filters, strides=[16, 16])
    x = graph.add("Reshape", x, constant([0, 768, 196]))
    x = graph.add("Transpose", x, perm=[0, 2, 1])
    x = graph.add("Add", x, *graph.stored(embeddings, "position_embedding.weight"))
    for block in (f"vision_model.encoder.layers.{index}" for index in range(12)):
        parts = [f"{block}.self_attn.{part}_proj" for part in "qkv"]
        attended = graph.attention(norm(x, f"{block}.layer_norm1"), parts, 12)
        x = graph.add("Add", x, linear(attended, f"{block}.self_attn.out_proj"))
        x = with_perceptron(x, block, "layer_norm2")

    for kind in ["weight", "bias"]:
        thirds = np.split(weights[f"{head}.attention.in_proj_{kind}"], 3)
        weights |= {f"{part}.{kind}": third for part, third in zip("qkv", thirds)}
    x = norm(x, "vision_model.post_layernorm")
    query = weights[f"{head}.probe"] @ weights["q.weight"].T + weights["q.bias"]
    x = graph.attend(graph.repeated(query, "x"), linear(x, "k"), linear(x, "v"), 12)
    return with_perceptron(linear(x, f"{head}.attention.out_proj"), head, "layernorm")


def main(name: str, weights: str, output: str) -> None:
    network, *options = name.split("-")
    graph = Graph(weights, options)
    networks = {"mobilenet": mobilenet, "dinov2": dinov2, "siglip": siglip}
    model = graph.model(networks[network](graph))
    if "f16" in options:
        onnx.save(convert_float_to_float16(model, keep_io_types=True), output)
    elif "int8" in options:
        quantize_dynamic(
            model,
            output,
            op_types_to_quantize=["MatMul", "Attention"],
            per_channel=True,
            extra_options={"DefaultTensorType": TensorProto.FLOAT},
        )
    else:
        onnx.save(model, output)


if __name__ == "__main__":
    main(*sys.argv[1:])
