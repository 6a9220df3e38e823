"""Work out a new version's contents from an FAQ, the options given and the version before."""

from collections.abc import Mapping, Sequence

from smsfaq.encoders import DEFAULT_ENCODER, NO_ENCODER, encoder_name, load_encoder
from smsfaq.errors import InputError
from smsfaq.indexing.contents import Contents
from smsfaq.indexing.vector_cache import VectorCache
from smsfaq.records import Entry
from smsfaq.text.detection import other_language
from smsfaq.text.language import load_language


def next_contents(
    previous: Contents | None,
    entries: Sequence[Entry],
    language: str | None,
    encoder: str | None,
    terms: Mapping[str, Sequence[str]] | None,
) -> Contents:
    """Carry over the training, the vectors and every setting that is not given."""
    if language is not None:
        code = load_language(language).code
    elif previous is not None and previous.language != "en":
        code = previous.language
    else:
        code = _require_english(entries)

    if encoder is not None:
        name = encoder_name(encoder)
    elif previous is not None and previous.language == code:
        name = previous.encoder
    else:
        name = DEFAULT_ENCODER if code == "en" else NO_ENCODER

    if previous is None:
        return Contents(entries, code, name, terms or {})
    model = load_encoder(name)
    is_same_encoder = name == previous.encoder and (not model or previous.vectors.came_from(model))
    return Contents(
        entries,
        code,
        name,
        previous.terms if terms is None else terms,
        previous.training,
        previous.vectors if is_same_encoder else VectorCache(),
    )


def _require_english(entries: Sequence[Entry]) -> str:
    if guess := other_language([wording for entry in entries for wording in entry.wordings]):
        raise InputError(
            "Most of these questions do not look English. Name their language, as in "
            f"--language {guess}; if they are English, give --language en."
        )
    return "en"
