"""Find the value that goes with the name of a secret, in a text that `fold` has lower-cased.

A link is a word that may stand between the two, such as `is` or `number`.
"""

from collections.abc import Iterator
from itertools import islice

import regex

from smsfaq.text.secret_words import LETTER, secret_words
from smsfaq.text.tokens import MASK

Span = tuple[int, int]
Found = regex.Match[str]

WORD = regex.compile(rf"{LETTER}+(?:'{LETTER}+)?|{MASK}")
PIECE = regex.compile(rf"{LETTER}+|[0-9]+")

# These limits, set by hand, keep the time linear even for a text full of names of secrets.
_MOST_LINKS = 5
_MOST_PASSPHRASE_WORDS = 24
_CHARACTERS_BEFORE = 60
_NEXT_CHUNK = regex.compile(r"([\s,;:=>.-]{0,20}+)(\S{1,200})")
_SIGN_OR_INNER_CAPITAL = regex.compile(r"[@#$%&*_+!^~]|\p{Ll}\p{Lu}")
_PUNCTUATION = ".,;:!?\"'()“”«»।-"


def is_mixed(chunk: str, shortest: int) -> bool:
    """Tell whether letters and digits are mixed as in a password, and not as in `32weeks`."""
    words, pieces = secret_words(), PIECE.findall(chunk)
    letters = [piece for piece in pieces if not piece.isdigit()]
    if len(chunk.strip(_PUNCTUATION)) < shortest or len(letters) in (0, len(pieces)):
        return False
    is_amount = pieces[-1] in words.units or pieces[0] in words.currencies
    return not (is_amount or pieces[0] in words.labels or "".join(pieces) in words.short_forms)


def _chunks_after(folded: str, place: int) -> Iterator[Found]:
    """Yield what stands between spaces, as group 2, with the separator before it as group 1."""
    while chunk := _NEXT_CHUNK.match(folded, place):
        yield chunk
        place = chunk.end()


def value_starts(folded: str, name: Found) -> Iterator[int]:
    """Yield the places where a value could start, with only links between it and the name."""
    words = secret_words()
    links = words.copulas if name.lastgroup == "doubtful" else words.links
    for chunk in islice(_chunks_after(folded, name.end()), _MOST_LINKS):
        yield chunk.end() - len(chunk[2].lstrip(_PUNCTUATION + "#"))
        if _word(chunk) not in links:
            return


def named_values(text: str, folded: str, name: Found) -> Iterator[Span]:
    """Yield the values beside a name that have letters or signs. Numbers are judged apart."""
    words, is_password = secret_words(), name.lastgroup == "passwords"
    since = max(name.start() - _CHARACTERS_BEFORE, 0)
    earlier = folded[since : name.start()].split()
    if is_password and not since and len(earlier) == 3 and earlier[1] in words.copulas:
        first, start = earlier[0], folded.index(earlier[0])  # as in `sunshine is my password`
        if earlier[2] in words.links and first.isalpha() and not words.is_remark(first):
            yield start, start + len(first)

    chunk, is_stated = _after_links(folded, name, earlier)
    if not chunk or MASK in chunk[2] or (chunk.start(2) == name.end() and chunk[2][0] in "?!/)"):
        return
    start, end = chunk.span(2)
    if chunk[2].startswith("(") and chunk[2].endswith(")"):
        start, end = start + 1, end - 1
    word = _word(chunk)
    following = list(islice(_chunks_after(folded, chunk.end()), _MOST_PASSPHRASE_WORDS))
    is_value = not words.is_remark(word) or (is_stated and _opens_passphrase(chunk, following))
    if is_mixed(word, shortest=4):
        yield start, end
    elif is_password and any(map(str.isalpha, word)) and is_value:
        # Hindi puts the verb last. With no verb at all, `forgot password again` is no password.
        is_last = len(following) < 2 and all(_word(one) in words.copulas for one in following)
        is_told = is_last and all(w in words.links or not words.is_remark(w) for w in earlier)
        typed = text[start:end].strip(_PUNCTUATION)
        if _SIGN_OR_INNER_CAPITAL.search(typed) or chunk[2][0] in '"“«':
            yield start, end
        elif is_stated or is_told:
            for more in following:
                word = _word(more)
                if folded[end - 1] in _PUNCTUATION or not word.isalnum() or words.is_remark(word):
                    break
                end = more.end()
            yield start, end


def _opens_passphrase(remark: Found, following: list[Found]) -> bool:
    """Tell `correct horse battery` from `correct but it fails`: two unrelated words run on."""
    words, run = secret_words(), [remark, *following[:2]]
    return (
        len(run) == 3
        and remark[2] in words.listed_remarks
        and run[1][2].isalpha()
        and all(one[1].isspace() and _word(one).isalpha() for one in run[1:])
        and not any(words.is_remark(_word(one)) for one in run[1:])
    )


def _after_links(folded: str, name: Found, earlier: list[str]) -> tuple[Found | None, bool]:
    """Return the first chunk that is no link, and whether the links state it to be the value."""
    words, is_stated = secret_words(), False
    chunks = list(islice(_chunks_after(folded, name.end()), 2 * _MOST_LINKS))
    if chunks and _word(chunks[0]) in words.purposes:
        verbs = (p for p, one in enumerate(chunks[:_MOST_LINKS]) if _word(one) in words.copulas)
        chunks = chunks[next(verbs, 0) :]
    for chunk in chunks[:_MOST_LINKS]:
        word = _word(chunk)
        is_stated |= word in words.copulas or not {":", "="}.isdisjoint(chunk[1])
        is_stated |= word in ("to", "2") and not words.changes.isdisjoint(earlier)
        if word not in words.links:
            return chunk, is_stated
        if chunk[2][-1] in ".?!,":
            break
    return None, False


def _word(chunk: Found) -> str:
    return chunk[2].strip(_PUNCTUATION)
