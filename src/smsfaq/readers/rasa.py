"""Rasa's NLU and domain files."""

import re
from collections.abc import Iterator

from smsfaq.readers.trees import Branch, Tree, branch, branches, first_text

_RASA_ENTITY = re.compile(r"\[([^\[\]]*)\](?:\([^()]*\)|\{[^{}]*\})")


def rasa_records(tree: Tree) -> Iterator[Branch]:
    """Rasa keeps questions and responses apart, often in two files; the intent joins them."""
    for document in branches(tree):
        items = branches(document.get("nlu"))
        # Where there are faq/NAME intents, the others are steps of a dialogue.
        for item in [item for item in items if "/" in item.get("intent", "")] or items:
            intent, examples = item.get("intent"), item.get("examples", "")
            if isinstance(intent, str):
                if not isinstance(examples, str):
                    examples = "\n".join(map(first_text, branches(examples)))
                lines = _RASA_ENTITY.sub(r"\1", examples).split("\n")
                wordings: Tree = [line.strip().removeprefix("- ") for line in lines]
                yield branch([("id", intent), ("question", wordings)], item.line)
        for responses in branches(document.get("responses")):
            for name, variants in responses.items():
                if name.startswith("utter_") and "/" in name:
                    intent, answer = name.removeprefix("utter_"), first_text(variants)
                    line = next((variant.line for variant in branches(variants)), responses.line)
                    yield branch([("id", intent), ("question", ""), ("answer", answer)], line)
