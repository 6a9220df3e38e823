"""Judge English messages with the general model of danger, adapted to one index."""

from collections.abc import Mapping, Sequence

import numpy as np

from smsfaq.cores import yielding_turn
from smsfaq.decision.urgency.clauses import Words, clauses
from smsfaq.decision.urgency.model import DangerModel
from smsfaq.decision.urgency.references import Reference
from smsfaq.encoders import Encoder
from smsfaq.ragged import Floats
from smsfaq.text.language import load_language
from smsfaq.text.tokens import join_words

# All of these were compared on the development messages.
_KERNEL_SHARPNESS = 3
_RIDGE = 0.3
_TARGET_LOGIT = 10
_MARGIN_WEIGHT = 8
_WHOLE_WEIGHT = 0.3
_MOST_CALMING_BY_INDEX = 3
_MOST_CALMING_BY_CONTEXT = 1
_CALMING_COSINES = (0.45, 0.85)
"""Routine texts calm a clause only if it is like one: not at all, up to in full."""
_UNRELATED_COSINE = 0.25
_CLEAR_COSINE = 0.6
_CLEAR_LEAD = 0.1
_MANY_WORDINGS = 5


class MeaningJudge:
    """Kernel ridge regression corrects the general model where it misjudges the references."""

    def __init__(
        self,
        references: Sequence[Reference],
        known: Mapping[str, Floats],
        encoder: Encoder,
        model: DangerModel,
    ) -> None:
        """`known` holds the vectors of any references that are encoded already, by text."""
        self._references, self._encoder, self._model = references, encoder, model
        texts = [reference.words for reference in references]
        self._vectors = vectors = self._encode(texts, known)
        self._is_urgent = np.array([reference.is_urgent for reference in references])
        self._keys = np.array([r.entry.key if r.entry else "" for r in references])
        signs = np.where(self._is_urgent, 1, -1)
        shortfalls = signs * np.maximum(_TARGET_LOGIT - signs * model.logits(vectors, texts), 0)
        kernel = _kernel(vectors @ vectors.T) + _RIDGE * np.eye(len(vectors))
        self._corrections = np.linalg.solve(kernel, shortfalls).astype(np.float32)
        entry_keys = self._keys[self._keys != ""]
        self.has_many_wordings = len(entry_keys) >= _MANY_WORDINGS * max(len(set(entry_keys)), 1)
        self.threshold = model.thresholds[self.has_many_wordings]

    def weigh(
        self, messages: Sequence[Words], known: Mapping[str, Floats]
    ) -> list[tuple[float, tuple[Reference, float] | None]]:
        """Return each message's score, and the urgent text that it is clearly nearest to."""
        english = load_language("en")
        parts = [[words, *clauses(words, english)] for words in messages]
        vectors = self._encode([part for own in parts for part in own], known)
        ends = np.cumsum([len(own) for own in parts])
        return list(map(self._weigh, parts, np.split(vectors, ends[:-1]), strict=False))

    def _weigh(
        self, parts: Sequence[Words], vectors: Floats
    ) -> tuple[float, tuple[Reference, float] | None]:
        """The first part is the whole message, whose context may calm or sharpen a clause."""
        cosines = vectors @ self._vectors.T
        to_urgent = np.where(self._is_urgent, cosines, 0)
        # With nothing routine to compare with, a plain cosine stands in.
        to_routine = np.where(self._is_urgent, _UNRELATED_COSINE, cosines)
        margins = to_urgent.max(1) - to_routine.max(1)
        shifts = _kernel(cosines) @ self._corrections + _MARGIN_WEIGHT * margins
        # Neither routine lookalikes nor routine talk around it may outweigh a plain emergency.
        calming = np.interp(to_routine.max(1), _CALMING_COSINES, (0, _MOST_CALMING_BY_INDEX))
        scores = self._model.logits(vectors, parts) + np.maximum(shifts, -calming)
        worst = 1 + int(scores[1:].argmax())
        context = _WHOLE_WEIGHT * (scores[0] - scores[worst])
        score = scores[worst] + max(context, -_MOST_CALMING_BY_CONTEXT)
        return float(score), self._clearly_nearest(np.maximum(to_urgent[worst], to_urgent[0]))

    def _clearly_nearest(self, cosines: Floats) -> tuple[Reference, float] | None:
        best = int(cosines.argmax())
        rival = cosines[(self._keys != self._keys[best]) & (self._keys != "")].max(initial=0)
        is_clear = cosines[best] >= max(_CLEAR_COSINE, rival + _CLEAR_LEAD)
        return (self._references[best], min(float(cosines[best]), 1)) if is_clear else None

    def _encode(self, parts: Sequence[Words], known: Mapping[str, Floats]) -> Floats:
        texts = list(map(join_words, parts))
        vectors = dict(known)
        if new := [text for text in dict.fromkeys(texts) if text not in known]:
            with yielding_turn():
                encoded = self._encoder.encode(new)
            vectors.update(zip(new, (one.vector for one in encoded), strict=True))
        return np.array([vectors[text] for text in texts], np.float32)


def _kernel(cosines: Floats) -> Floats:
    return np.exp(_KERNEL_SHARPNESS * (cosines - 1))
