"""A spreadsheet cell as an English-language Excel shows it."""

import re
from datetime import date, datetime, time, timedelta
from decimal import ROUND_HALF_UP, Context, Decimal

from openpyxl.utils.escape import unescape

_LITERAL = r'"[^"]*"|\\.|[_*].|\[[^\]]*\]'
_NUMBER_TOKEN = re.compile(rf"{_LITERAL}|general|.", re.IGNORECASE)
_DATE_TOKEN = re.compile(rf"{_LITERAL}|am/pm|y+|m+|d+|h+|s+|.", re.IGNORECASE)
_DIGIT_PLACES = ("0", "#", "?")
_EXCEL_ROUNDING = Context(prec=400, rounding=ROUND_HALF_UP)
_EXCEL_EPOCH = datetime(1899, 12, 30)
# These follow the computer's region, which the file does not record; ISO order misleads nobody.
_REGIONAL_FORMATS = {"mm-dd-yy": "yyyy-mm-dd", "m/d/yy h:mm": "yyyy-mm-dd h:mm"}


def as_shown(value: object, number_format: str | None) -> str:
    """The text of a cell, given its stored value and its number format."""
    pattern = number_format or "General"
    match value:
        case None:
            return ""
        case bool():
            return str(value).upper()
        case int() | float():
            return _number(value, pattern).strip()
        case date() | time() | timedelta():
            return _moment(value, _REGIONAL_FORMATS.get(pattern, pattern).split(";")[0]).strip()
    text = unescape(str(value)).encode(errors="replace").decode()
    return text.replace("\r\n", "\n").replace("\0", "").strip()


def _literal(token: str) -> str:
    if token.startswith("[$"):  # A currency sign and a region, as in [$£-809].
        return token[2:-1].partition("-")[0]
    if len(token) == 1:
        return token
    return {'"': token[1:-1], "\\": token[1:]}.get(token[0], "")


def _number(value: float, pattern: str) -> str:
    sections = pattern.split(";")  # For positive numbers, negative ones and zero.
    section = 1 if value < 0 else 2 if value == 0 else 0
    if section >= len(sections) or re.search(r"\[[<>=]", pattern):
        section = 0
    sign = "-" if value < 0 and section == 0 else ""
    plain = f"{abs(value):.15g}"
    tokens = _NUMBER_TOKEN.findall(sections[section])
    places = [index for index, token in enumerate(tokens) if token in _DIGIT_PLACES]
    if not places:
        return sign + "".join(
            plain if token.lower() in ("general", "@") else _literal(token) for token in tokens
        )
    digits = tokens[places[0] : places[-1] + 1]
    if {"E", "e", "/"} & set(digits):  # Exponents and fractions are given as plain numbers.
        return sign + plain
    before = "".join(map(_literal, tokens[: places[0]]))
    after = "".join(map(_literal, tokens[places[-1] + 1 :]))
    amount = Decimal(plain) * 100 ** tokens.count("%")
    return sign + before + _fill_places(amount, digits) + after


def _fill_places(amount: Decimal, tokens: list[str]) -> str:
    point = tokens.index(".") if "." in tokens else len(tokens)
    whole_tokens = tokens[:point]
    decimals = [token for token in tokens[point:] if token in _DIGIT_PLACES]
    rounded = amount.quantize(Decimal(10) ** -len(decimals), context=_EXCEL_ROUNDING)
    whole, _, fraction = f"{rounded:f}".partition(".")
    fraction = fraction.rstrip("0").ljust(decimals.count("0"), "0")
    if "," in whole_tokens:
        whole = f"{int(whole):,}"
    else:
        # Digits fill their places from the right, around marks such as those of 000-0000.
        digits = list(whole.lstrip("0").zfill(whole_tokens.count("0")))
        filled = [
            _literal(token) if token not in _DIGIT_PLACES else digits.pop() if digits else ""
            for token in reversed(whole_tokens)
        ]
        whole = "".join(digits + filled[::-1])
    return f"{whole}.{fraction}" if fraction else whole or "0"


def _moment(value: date | time | timedelta, pattern: str) -> str:
    if isinstance(value, timedelta):
        moment = _EXCEL_EPOCH + value
    elif isinstance(value, time):
        moment = datetime.combine(_EXCEL_EPOCH, value)
    else:
        moment = value if isinstance(value, datetime) else datetime.combine(value, time())
    if pattern == "General":
        return str(value)
    tokens = _DATE_TOKEN.findall(pattern)
    codes = [token.lower() for token in tokens]
    hour = (moment.hour % 12 or 12) if "am/pm" in codes else moment.hour
    parts = {
        "yyyy": f"{moment:%Y}",
        "yy": f"{moment:%y}",
        "mmmm": f"{moment:%B}",
        "mmm": f"{moment:%b}",
        "dddd": f"{moment:%A}",
        "ddd": f"{moment:%a}",
        "am/pm": "AM" if moment.hour < 12 else "PM",
    }
    for code, unit in ("h", "hours"), ("m", "minutes"), ("s", "seconds"):
        elapsed = (moment - _EXCEL_EPOCH) // timedelta(**{unit: 1})
        parts |= {f"[{code}]": str(elapsed), f"[{code * 2}]": f"{elapsed:02}"}
    numbers = {"d": moment.day, "m": moment.month, "h": hour, "s": moment.second}
    shown = []
    for index, (token, code) in enumerate(zip(tokens, codes, strict=True)):
        if code in parts:
            shown.append(parts[code])
        elif code[0] in numbers:
            number = moment.minute if _means_minutes(codes, index) else numbers[code[0]]
            shown.append(str(number).zfill(len(code)))
        else:
            shown.append(_literal(token))
    return "".join(shown)


def _means_minutes(codes: list[str], index: int) -> bool:
    """Excel's `m` is the month, except just after hours or just before seconds."""
    before = [code.strip("[]")[:1] for code in codes[max(index - 2, 0) : index]]
    after = [code[0] for code in codes[index + 1 : index + 3]]
    return codes[index][0] == "m" and ("h" in before or "s" in after)
