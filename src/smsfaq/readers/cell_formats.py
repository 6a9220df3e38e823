"""A spreadsheet cell as an English-language Excel shows it."""

# No library for Excel's formats is fit to depend on: `ssf` has been unmaintained since 2020,
# `ssf-coco` takes 47 MB and rounds 1.005 to 1.00, and `xlfmt` has no source repository.

import re
from datetime import date, datetime, time, timedelta
from decimal import ROUND_HALF_UP, Decimal, localcontext
from typing import Any

from openpyxl.styles.numbers import BUILTIN_FORMATS, is_date_format, is_timedelta_format
from openpyxl.utils.datetime import WINDOWS_EPOCH, from_excel
from openpyxl.utils.escape import unescape

_TOKEN = re.compile(r'(?i)"[^"]*"|[\\_*].|\[[^\]]*\]|general|am/pm|y+|m+|d+|h+|s+|.')
_DIGIT_PLACES = ("0", "#", "?")
_NAMED_PARTS = {"yyyy": "%Y", "yy": "%y", "mmmm": "%B", "mmm": "%b", "dddd": "%A", "ddd": "%a"}
_SECONDS = {"h": 3600, "m": 60, "s": 1}
# Excel shows these in the computer's regional order, which the file does not record.
_REGIONAL_FORMATS = {"mm-dd-yy": "yyyy-mm-dd", "m/d/yy h:mm": "yyyy-mm-dd h:mm"}


def as_shown(value: Any, number_format: str | None, epoch: datetime) -> str:
    """Return the text of a cell, given its stored value and its number format."""
    code = _REGIONAL_FORMATS.get(number_format or "", number_format or "General")
    if code == BUILTIN_FORMATS[44]:  # openpyxl's copy of Accounting lacks its semicolons
        code = '"$"#,##0.00;"$"(#,##0.00);"$"-'
    if type(value) in (int, float) and is_date_format(code):
        try:
            value = from_excel(value, epoch, timedelta=is_timedelta_format(code))
        except OverflowError, ValueError:  # the number is too large to be a date
            code = "General"
    match value:
        case bool():
            return str(value).upper()
        case int() | float():
            return _number(value, code).strip()
        case date() | time() | timedelta() if code != "General":
            return _moment(value, _TOKEN.findall(code.split(";")[0])).strip()
    text = unescape("" if value is None else str(value)).encode(errors="replace").decode()
    return text.replace("\r\n", "\n").replace("\0", "").strip()


def _literal(token: str) -> str:
    if token.startswith("[$"):  # a currency sign and a region, as in [$£-809]
        return token[2:-1].partition("-")[0]
    texts = {'"': token[1:-1], "\\": token[1:], "[": "", "_": "", "*": ""}
    return texts.get(token[0], token)


def _number(value: float, code: str) -> str:
    sections = code.split(";")  # for positive numbers, negative ones and zero
    section = 1 if value < 0 else 2 if value == 0 else 0
    if section >= len(sections) or re.search(r"\[[<>=]", code):
        section = 0
    sign, plain = "-" if value < 0 and not section else "", f"{abs(value):.15g}"
    tokens = _TOKEN.findall(sections[section])
    shown = [plain if token.lower() in ("general", "@") else _literal(token) for token in tokens]
    if places := [at for at, token in enumerate(tokens) if token in _DIGIT_PLACES]:
        digits = slice(places[0], places[-1] + 1)
        if not {"E", "e", "/"}.isdisjoint(tokens[digits]):
            return sign + plain  # exponents and fractions are left as plain numbers
        shown[digits] = [_digits(Decimal(plain) * 100 ** tokens.count("%"), tokens[digits])]
    return sign + "".join(shown)


def _digits(amount: Decimal, tokens: list[str]) -> str:
    point = tokens.index(".") if "." in tokens else len(tokens)
    places, decimals = tokens[:point], [t for t in tokens[point:] if t in _DIGIT_PLACES]
    with localcontext(rounding=ROUND_HALF_UP):
        whole, _, fraction = f"{amount:.{len(decimals)}f}".partition(".")
    if "," in places:
        whole = f"{int(whole):,}"
    else:  # digits fill their places from the right, around marks such as that of 000-0000
        left = list(whole.lstrip("0").zfill(places.count("0")))
        filled = [
            (left.pop() if left else "") if token in _DIGIT_PLACES else _literal(token)
            for token in reversed(places)
        ]
        whole = "".join(left + filled[::-1])
    fraction = fraction.rstrip("0").ljust(decimals.count("0"), "0")
    return f"{whole}.{fraction}" if fraction else whole or "0"


def _moment(value: date | time | timedelta, tokens: list[str]) -> str:
    if isinstance(value, time):
        value = datetime.combine(WINDOWS_EPOCH, value)
    moment = WINDOWS_EPOCH + value if isinstance(value, timedelta) else value
    when, codes = moment.timetuple(), [token.lower() for token in tokens]
    hour = (when.tm_hour % 12 or 12) if "am/pm" in codes else when.tm_hour
    numbers = {"d": when.tm_mday, "m": when.tm_mon, "h": hour, "s": when.tm_sec}
    letters = "".join(code.strip("[")[:1] or " " for code in codes)

    def part(at: int, code: str) -> str:
        if code in _NAMED_PARTS:
            return moment.strftime(_NAMED_PARTS[code])
        if code == "am/pm":
            return "AM" if when.tm_hour < 12 else "PM"
        if re.fullmatch(r"\[(h+|m+|s+)\]", code):
            elapsed = datetime(*when[:6]) - WINDOWS_EPOCH
            return str(int(elapsed.total_seconds()) // _SECONDS[code[1]]).zfill(len(code) - 2)
        # `m` is the month, except just after hours or just before seconds.
        if code[0] == "m" and ("h" in letters[:at][-2:] or "s" in letters[at + 1 : at + 3]):
            return str(when.tm_min).zfill(len(code))
        if code[0] in numbers:
            return str(numbers[code[0]]).zfill(len(code))
        return _literal(tokens[at])

    return "".join(part(at, code) for at, code in enumerate(codes))
