"""Read messages into their questions, and encode those."""

from collections.abc import Sequence

from smsfaq.cores import yielding_turn
from smsfaq.encoders import Encoder
from smsfaq.encoders.encoded import Encoded
from smsfaq.indexing.corpus import Corpus
from smsfaq.text.normalizer import Reading
from smsfaq.text.questions import split_questions
from smsfaq.text.tokens import LONGEST_MESSAGE


def normalize(corpus: Corpus, text: str) -> Reading:
    """Put a message into standard words. One over the limit on length is not read at all."""
    tokens = corpus.tokens_of(text) if len(text) <= LONGEST_MESSAGE else []
    if tuple(tokens) in corpus.entries_by_tokens:
        return Reading.literal(tokens)
    return corpus.normalizer.read(tokens)


def read(corpus: Corpus, texts: Sequence[str]) -> list[list[Reading]]:
    """List each message whole, then its questions if it has several; an unread one gets []."""
    return [
        [whole, *split_questions(whole, corpus.language)] if whole.words else []
        for whole in (normalize(corpus, text) for text in texts)
    ]


def encode(
    corpus: Corpus, encoder: Encoder | None, readings: Sequence[Reading]
) -> Sequence[Encoded | None]:
    """Encode each reading without its padding, if the index has an encoder."""
    if encoder is None:
        return [None] * len(readings)
    texts = [reading.without_padding(corpus.padding).text for reading in readings]
    with yielding_turn():
        return encoder.encode(texts)
