"""MiniLM over texts laid end to end. With no padding to compute, a step takes half the time."""

from collections import Counter
from collections.abc import Sequence

import torch
from huggingface_hub import hf_hub_download
from safetensors.torch import load_file
from torch import Tensor
from torch.nn import functional

BASE = "sentence-transformers/all-MiniLM-L6-v2"
HEADS = 12
MOST_PIECES = 48
ATTENTION = ("query", "key", "value")
HAS_BFLOAT16 = torch.cpu._is_avx512_bf16_supported()

type Weights = dict[str, Tensor]


def base_weights(name: str = BASE) -> Weights:
    """Download the model that training starts from."""
    weights = load_file(hf_hub_download(name, "model.safetensors"))
    return {k: v for k, v in weights.items() if v.is_floating_point() and "pooler" not in k}


def layers_of(weights: Weights) -> list[str]:
    """Return the layers' names in order."""
    return sorted({".".join(name.split(".")[:3]) for name in weights if "layer." in name})


def encode(
    weights: Weights, texts: Sequence[Sequence[int]], inputs: Weights | None = None
) -> Tensor:
    """Return a vector of length 1 for each text. `inputs` collects what each dense layer got."""
    order = sorted(range(len(texts)), key=lambda row: len(texts[row]))
    counts = Counter(len(texts[row]) for row in order)
    rows, places, pieces = torch.tensor(
        [(row, place, piece) for row in order for place, piece in enumerate(texts[row])]
    ).T

    def dense(states: Tensor, name: str) -> Tensor:
        if inputs is not None:
            inputs[name] = states
        with torch.autocast("cpu", torch.bfloat16, HAS_BFLOAT16):
            return functional.linear(states, weights[f"{name}.weight"], weights[f"{name}.bias"])

    def norm(states: Tensor, name: str) -> Tensor:
        scale, shift = weights[f"{name}.LayerNorm.weight"], weights[f"{name}.LayerNorm.bias"]
        return functional.layer_norm(states, scale.shape, scale, shift, 1e-12)

    def attend(states: Tensor, layer: str) -> Tensor:
        joined = torch.cat([dense(states, f"{layer}.attention.self.{n}") for n in ATTENTION], 1)
        blocks = joined.float().split([length * count for length, count in counts.items()])
        return torch.cat([_attend(*pair) for pair in zip(blocks, counts, strict=True)])

    states = (
        weights["embeddings.word_embeddings.weight"][pieces]
        + weights["embeddings.position_embeddings.weight"][places]
        + weights["embeddings.token_type_embeddings.weight"][0]
    )
    states = norm(states, "embeddings")
    for layer in layers_of(weights):
        heard = dense(attend(states, layer), f"{layer}.attention.output.dense")
        states = norm(states + heard, f"{layer}.attention.output")
        wide = functional.gelu(dense(states, f"{layer}.intermediate.dense"))
        states = norm(states + dense(wide, f"{layer}.output.dense"), f"{layer}.output")
    sums = states.new_zeros(len(texts), states.shape[1]).index_add(0, rows, states)
    return functional.normalize(sums)


def _attend(block: Tensor, length: int) -> Tensor:
    """Self-attention for texts of one length. On a CPU, torch's own is far slower to train."""
    by_head = block.view(len(block) // length, length, 3, HEADS, -1).permute(2, 0, 3, 1, 4)
    query, key, value = by_head.contiguous()
    shares = (query @ key.mT * query.shape[-1] ** -0.5).softmax(-1)
    return (shares @ value).transpose(1, 2).reshape(len(block), -1)
