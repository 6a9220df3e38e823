"""Fine-tune MiniLM to bring a message near its entry, and no nearer to any other."""

import json
from collections.abc import Callable
from itertools import islice
from pathlib import Path

import torch
from huggingface_hub import hf_hub_download
from torch import Tensor
from torch.nn import functional
from tqdm import tqdm

from smsfaq.encoders import MODEL_FILE, TOKENIZER_FILE
from smsfaq.encoders.onnx import load_tokenizer

from .batches import Batch, as_encoded, draw_batches
from .bert import BASE, MOST_PIECES, Weights, base_weights, encode
from .graph import to_onnx
from .teacher import teacher_vectors
from .topics import danger_signs, health_questions, own_faqs

# Compared on held-out FAQs and on the development messages; the model card has the figures.
_STEPS = 1000
_RATE = 1e-4
_TEACHER_WEIGHT = 4
_TUNED_SHARE = 0.75
"""The shipped weights lie this far from the base model to the tuned one (Wortsman et al. 2022)."""
# Set by hand.
_WARM_UP = 40
_SCALE = 20
_NO_ANSWER = 0.45
"""The cosine of a made-up rival that always competes, so that cosines mean the same everywhere."""
_DANGER_WEIGHT = 2
_RANGE_BATCHES = 8

type _Pieces = Callable[[list[str]], list[list[int]]]


def build_encoder(data: Path, folder: Path, seed: int) -> None:
    """Train the encoder, and write its graph and tokenizer."""
    tokenizer_file = Path(hf_hub_download(BASE, TOKENIZER_FILE))
    tokenizer = load_tokenizer(tokenizer_file)

    def pieces(texts: list[str]) -> list[list[int]]:
        rows = (tokenizer.encode(text).ids for text in texts)
        return [row[:-1][: MOST_PIECES - 1] + row[-1:] for row in rows]

    base = base_weights()
    tuned = fine_tune(base, data, pieces, seed)
    weights = {name: base[name].lerp(tuned[name], _TUNED_SHARE) for name in base}
    samples = [text for b in islice(draw_batches(data, seed), _RANGE_BATCHES) for text in b.texts]
    (folder / MODEL_FILE).parent.mkdir(parents=True, exist_ok=True)
    (folder / MODEL_FILE).write_bytes(to_onnx(weights, pieces(samples)))
    compact = json.dumps(json.loads(tokenizer_file.read_bytes()), separators=(",", ":"))
    (folder / TOKENIZER_FILE).write_text(compact + "\n")


def fine_tune(base: Weights, data: Path, pieces: _Pieces, seed: int) -> Weights:
    """Return the tuned weights. Embeddings stay, since most words are not in the training text."""
    targets, danger = teacher_vectors(_taught_texts(data)), _danger_direction(base, pieces)
    weights = {k: value.clone().requires_grad_("embeddings." not in k) for k, value in base.items()}
    tuned = [value for value in weights.values() if value.requires_grad]
    optimiser = torch.optim.AdamW(tuned, _RATE, weight_decay=0, fused=True)
    schedule = torch.optim.lr_scheduler.LambdaLR(
        optimiser, lambda step: min((step + 1) / _WARM_UP, 1 - step / _STEPS)
    )
    for batch in tqdm(islice(draw_batches(data, seed), _STEPS), "Encoder", _STEPS):
        encoded = encode(weights, pieces(batch.texts + batch.routine))
        vectors, routine = encoded.split([len(batch.texts), len(batch.routine)])
        loss = _contrastive_loss(vectors, batch)
        if batch.routine:
            signed = torch.cat([vectors[torch.tensor(batch.is_asked)], -routine]) @ danger
            loss += _DANGER_WEIGHT * functional.softplus(-_SCALE * signed).mean()
        if taught := [row for row, text in enumerate(batch.clean) if text in targets]:
            wanted = torch.stack([targets[batch.clean[row]] for row in taught])
            loss += _TEACHER_WEIGHT * (1 - (wanted * vectors[taught]).sum(1)).sum() / len(vectors)
        loss.backward()
        torch.nn.utils.clip_grad_norm_(tuned, 1)
        optimiser.step()
        schedule.step()
        optimiser.zero_grad()
    return {name: value.detach() for name, value in weights.items()}


def _contrastive_loss(vectors: Tensor, batch: Batch) -> Tensor:
    """Each text of the same meaning must beat all the others. With none, "no answer" must win."""
    meanings, is_asked = torch.tensor(batch.meanings), torch.tensor(batch.is_asked)
    logits = (_SCALE * (vectors @ vectors.T - _NO_ANSWER)).fill_diagonal_(-1e4)
    is_same = (meanings[:, None] == meanings).fill_diagonal_(False)
    rivals = functional.softplus(logits.masked_fill(is_same, -1e4).logsumexp(1, keepdim=True))
    matching = (functional.softplus(rivals - logits) * is_same).sum(1) / is_same.sum(1).clamp(min=1)
    rejecting = functional.softplus(logits[:, ~is_asked].logsumexp(1)) * is_asked / 2
    return torch.where(is_same.any(1), matching, rejecting).mean()


def _taught_texts(data: Path) -> list[str]:
    """The teacher is slow, so it reads only the text that is most like an FAQ's."""
    topics = [topic for topic in own_faqs() if not topic.is_held_out]
    intents = [*(intent for topic in topics for intent in topic.intents), *health_questions(data)]
    texts = [text for i in intents for text in (*i.wordings, *i.messages, i.answer) if text]
    return sorted(set(map(as_encoded, texts + [t for topic in topics for t in topic.unanswered])))


def _danger_direction(base: Weights, pieces: _Pieces) -> Tensor:
    """The direction in which the base model already parts urgent messages from routine ones."""
    signs = danger_signs()
    urgent = encode(base, pieces([text for sign, _ in signs for text in sign.messages[:3]]))
    routine = encode(base, pieces([text for _, texts in signs for text in texts[:3]]))
    return functional.normalize(urgent.mean(0) - routine.mean(0), dim=0)
