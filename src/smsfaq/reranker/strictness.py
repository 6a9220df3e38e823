"""Apply a user's threshold, and a goal for wrong answers that no labels have measured."""

from dataclasses import replace

from smsfaq.encoders import NO_ENCODER
from smsfaq.indexing.contents import Contents
from smsfaq.reranker.model import Reranker, shipped_reranker

# The training messages are model-written, so written wordings fit them better than real ones.
# On the development messages, this keeps wrong answers about as rare as without such wordings.
_SURE_WITH_WRITTEN = 0.8


def reranker_of(contents: Contents) -> Reranker:
    """Return the trained model, or else the shipped one, as strict as the user set it."""
    shipped = shipped_reranker(has_encoder=contents.encoder != NO_ENCODER)
    model = Reranker.from_json(contents.training.reranker) if contents.training else shipped
    if contents.written and not contents.estimated_goal:
        model = replace(model, sure=max(model.sure, _SURE_WITH_WRITTEN))
    if goal := contents.estimated_goal:
        # An estimate from other FAQs never lowers a bar that this FAQ's labels raised.
        least = model.sure if model.sure > shipped.sure else 0
        model = replace(model, sure=max(estimated_sure(model, goal), least))
    return replace(model, threshold=contents.training_settings.threshold or model.threshold)


def estimated_sure(model: Reranker, goal: float) -> float:
    """Return the lowest score for a direct answer that met the goal on other FAQs."""
    for sure, wrong_share in model.wrong_shares:
        if wrong_share <= goal:
            return sure
    # Past the table's end, a score is taken at its word, as a probability.
    return max([1 - goal, *(sure for sure, _ in model.wrong_shares)])
