"""Keep secrets, and what identifies a person, out of everything that is stored."""

import hmac
from collections.abc import Iterator, Sequence

import regex

from smsfaq.text.numerals import Numeral, numerals
from smsfaq.text.passwords import PIECE, WORD, Span, is_mixed, named_values, value_starts
from smsfaq.text.secret_words import fold, secret_words
from smsfaq.text.tokens import MASK

__all__ = ["MASK", "mask", "pseudonym"]

# The usual lengths of each kind of number, set by hand.
_PHONE_DIGITS = 7
_ONE_TIME_CODE_DIGITS = 6
_PIN_DIGITS = 4
_CARD_CODE_DIGITS = 3
_MOST_AMOUNT_DIGITS = 8

_EMAIL = regex.compile(r"(?<![\w.+-])[\w.+-]++@[\w-]++(?:\.[\w-]++)++")
_IBAN = regex.compile(
    r"\b[a-z]{2}\d\d[ -]?[a-z\d]{4}(?:[ -]?(?=[a-z]{0,3}\d)[a-z\d]{1,4}+){3,7}+[a-z]{0,3}\b"
)
_ALPHANUMERIC = regex.compile(r"[a-z0-9]{8,}")
_CHUNK = regex.compile(r"[^\s,;:=]+")
# Not secrets: opening hours, a span of years, two blood pressures, and sums with separators.
_HARMLESS = regex.compile(
    r"[012]?\d[:.][0-5]\d ?- ?[012]?\d[:.][0-5]\d|(19|20)\d\d ?[-/,] ?(19|20)\d\d"
    r"|[12]\d\d/\d{2,3},? [12]\d\d/\d{2,3}"
    r"|[1-9]\d{0,2}(,\d{2,3})?,000|[1-9]\d?,\d{2,3},\d{3}(\.\d\d)?|[1-9]\d{0,2}\.\d{3}\.000"
)
_DAY = r"(0?[1-9]|[12]\d|3[01])"
_DATE = regex.compile(rf"{_DAY}[/.-]{_DAY}[/.-](\d\d){{1,2}}|\d{{4}}[/.-]{_DAY}[/.-]{_DAY}")
_YEAR_BEFORE_2020 = regex.compile(r"\b(?!20[2-9])\d{4}\b")
_YEAR = regex.compile(r"(19|20)\d\d")
_SHORT_LIST = regex.compile(r"\d{1,4}, \d{1,4}")


def mask(text: str) -> str:
    """Hide PINs, codes, passwords, e-mail addresses, and phone, card and account numbers.

    Amounts, form numbers and remarks such as `pin is blocked` stay. Masking twice changes nothing.
    """
    # Masking a word can make the number beside it look like a secret, so repeat until stable.
    while (masked := _hide(text, sorted(_secrets(text)))) != text:
        text = masked
    return text


def pseudonym(value: str, secret: str) -> str:
    """Hash with a secret that the log does not hold, or trying every number would undo it."""
    return hmac.new(secret.encode(), f"smsfaq log {value}".encode(), "sha256").hexdigest()[:32]


def _hide(text: str, spans: Sequence[Span]) -> str:
    parts, done = list[str](), 0
    for start, end in spans:
        if start > done or not parts:
            parts += [text[done:start], MASK]
        done = max(done, end)
    return "".join(parts) + text[done:]


def _secrets(text: str) -> Iterator[Span]:
    folded = fold(text)
    names = [name for name in secret_words().names.finditer(folded) if name.lastgroup != "public"]
    kinds = {name.lastgroup for name in names} - {"doubtful"}
    values = {start: name for name in names for start in value_starts(folded, name)}
    yield from (found.span() for pattern in (_EMAIL, _IBAN) for found in pattern.finditer(folded))
    yield from (f.span() for f in _ALPHANUMERIC.finditer(folded) if _is_reference(text, f))

    words = secret_words()
    neutral = (words.links, words.small_words, words.greetings, words.spelt)
    said = set(WORD.findall(folded))
    is_alone = all(any(word in listed for listed in neutral) for word in said)
    if words.signing_in.search(folded):
        kinds.add("codes")
    if said & words.digits and said & words.backs:
        kinds.add("card_codes")
    fewest = _PIN_DIGITS if kinds or is_alone else _ONE_TIME_CODE_DIGITS
    if "card_codes" in kinds:
        fewest = _CARD_CODE_DIGITS
    name_ends = {place: name.end() for name in names for place in range(*name.span())}
    for numeral in numerals(folded):
        start = name_ends.get(numeral.start, numeral.start)  # the 2 of `cvv2` is not the value's
        while start < numeral.end and not folded[start].isalnum():
            start += 1
        written = folded[start : numeral.end]
        may_be_code = start in values or (kinds and numeral.digits < _PHONE_DIGITS)
        if _DATE.fullmatch(written) and not may_be_code:
            # Senders ask about recent days, so an earlier date is most likely a date of birth.
            if is_alone or said & words.births or _YEAR_BEFORE_2020.search(written):
                yield start, numeral.end
        elif start < numeral.end and _is_secret(folded, numeral, fewest, start in values):
            lead = folded[max(start - 2, 0) : start] if numeral.digits >= _PHONE_DIGITS else ""
            yield start - (len(lead) - len(lead.rstrip("+("))), numeral.end

    chunks = list(_CHUNK.finditer(folded))
    if kinds or len(chunks) == 1:
        for chunk in chunks:
            if chunk.start() not in name_ends and is_mixed(chunk[0], shortest=6):
                yield chunk.span()
    for name in names:
        yield from named_values(text, folded, name)


def _is_secret(folded: str, numeral: Numeral, fewest: int, is_named: bool) -> bool:
    """Judge a number. One that `is_named` comes straight after the name of a secret."""
    words, written = secret_words(), folded[numeral.start : numeral.end]
    is_amount = numeral.after in words.units or numeral.before in words.currencies
    if is_named and numeral.digits >= (_PIN_DIGITS if is_amount else _CARD_CODE_DIGITS):
        return True
    if _HARMLESS.fullmatch(written):
        return False
    if numeral.digits >= _PHONE_DIGITS:
        is_round = written.endswith("00") and not written.startswith("0")
        is_sum = is_amount and is_round and numeral.digits <= _MOST_AMOUNT_DIGITS
        return not (is_sum or (numeral.before in words.labels and _SHORT_LIST.fullmatch(written)))
    if folded[numeral.start - 1 : numeral.start] == "*" and folded.startswith("#", numeral.end):
        # A USSD code is public, but a PIN may be dialled as one of its later parts.
        return any(len(part) >= _PIN_DIGITS for part in written.split("*")[1:])
    if numeral.digits < fewest or is_amount or numeral.before in words.labels:
        return False
    if fewest == _ONE_TIME_CODE_DIGITS:
        return bool(regex.fullmatch(r"\d{3}[ -]?\d(?!00)\d\d|\d( \d){5}", written))
    return not (numeral.before in words.before_years and _YEAR.fullmatch(written))


def _is_reference(text: str, found: regex.Match[str]) -> bool:
    """Tell an identity number or a voucher, such as ABCDE1234F, from `wat2do4baby`."""
    pieces = PIECE.findall(found[0])
    digits = sum(len(piece) for piece in pieces if piece.isdigit())
    if (
        len(pieces) < 3
        or not is_mixed(found[0], shortest=8)
        or secret_words().names.match(found[0])
    ):
        return False
    return digits >= _PIN_DIGITS or (digits > 2 and text[found.start() : found.end()].isupper())
