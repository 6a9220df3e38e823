"""What smsfaq knows about English beyond word frequencies."""

import re
from functools import cache, lru_cache
from importlib.resources import files

NEGATIONS = frozenset(["not", "no", "never", "without", "none", "nothing", "nobody", "neither"])
QUESTION_WORDS = frozenset(["what", "when", "where", "who", "whom", "whose", "why", "how", "which"])
AUXILIARIES = frozenset(
    "am is are was were be been do does did have has had can could will would shall should may "
    "might must".split()
)
CONJUNCTIONS = frozenset(["and", "also", "plus"])
COURTESIES = frozenset("hi hello hey dear sir madam please kindly thanks ok okay regards".split())
_COURTESY = "|".join(["good (?:morning|afternoon|evening|night)", "thank you", *sorted(COURTESIES)])
COURTESY_PHRASES = re.compile(rf"(?<!\S)(?:{_COURTESY})(?!\S)")
FUNCTION_WORDS = (
    QUESTION_WORDS
    | AUXILIARIES
    | CONJUNCTIONS
    | COURTESIES
    | frozenset(
        "a an the this that these those i me my we us our you your it its he him his she her they "
        "them their there of to for in at by with from about as or but if so any some thank".split()
    )
)

FILLERS = frozenset("a an the is are am do does what which i my of please".split())
"""Words whose presence leaves a question the same."""

OPPOSITE_PREFIXES = ("de", "dis", "un", "in", "non")
OPPOSED_PREFIXES = (("hypo", "hyper"), ("pre", "post"), ("emi", "immi"))
CALENDAR = frozenset(
    "monday tuesday wednesday thursday friday saturday sunday january february march april june "
    "july august september october november december".split()
)
OPPOSITES = [
    pair.split("/")
    for pair in (
        "on/off start/stop open/close before/after add/remove increase/decrease increase/reduce "
        "raise/lower enable/disable maximum/minimum buy/sell send/receive deposit/withdraw "
        "import/export upload/download incoming/outgoing first/last largest/smallest "
        "highest/lowest longest/shortest oldest/youngest early/late prepaid/postpaid "
        "credit/debit domestic/international male/female adult/child arrival/departure "
        "join/leave over/under above/below </> inside/outside positive/negative login/logout "
        "accept/reject"
    ).split()
]

SOUNDED_DIGITS = {"1": "one", "2": "to", "4": "for", "8": "ate", "9": "ine", "10": "ten"}

_CARDINALS = (
    "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen "
    "fifteen sixteen seventeen eighteen nineteen twenty"
)
_TENS = "thirty forty fifty sixty seventy eighty ninety hundred"
_ORDINALS = "first second third fourth fifth sixth seventh eighth ninth tenth"
_NUMBERS = {
    **{word: str(value) for value, word in enumerate(_CARDINALS.split())},
    **{word: str(10 * value) for value, word in enumerate(_TENS.split(), start=3)},
    **{word: str(value) for value, word in enumerate(_ORDINALS.split(), start=1)},
}
_ORDINAL_DIGITS = re.compile(r"(\d+)(?:st|nd|rd|th)")
_NEGATED = {
    **{f"{verb}nt": verb for verb in AUXILIARIES},
    **{"cant": "can", "cannot": "can", "wont": "will", "aint": "is"},
}
_CLITICS = {"m": ("am",), "re": ("are",), "ve": ("have",), "ll": ("will",), "d": ("would",)}

# Applied in order, these turn a word into the spelling of someone who writes it by ear.
_BY_EAR = [
    (re.compile(pattern, re.MULTILINE), sound)
    for pattern, sound in [
        (r"[ts]ion", "shn"),
        (r"[tc]ia(?=[ln])", "sha"),
        (r"ture", "chur"),
        (r"ph", "f"),
        (r"igh", "y"),
        (r"(?<=[ao]u)gh$", "f"),
        (r"(?<=u)gh", ""),
        (r"c(?=[eiy])", "s"),
        (r"ck|c(?!h)", "k"),
        (r"qu", "kw"),
        (r"ks", "x"),
        (r"wh", "w"),
        (r"^(?:w(?=r)|k(?=n)|p(?=s))", ""),
        (r"th(?=e|is|at|ose|an$)", "d"),
        (r"ee|ea", "i"),
        (r"oo|ew|ou", "u"),
        (r"dge|ge$", "j"),
    ]
]


@lru_cache(maxsize=20_000)
def spell_out(word: str) -> tuple[str, ...]:
    """Undo contractions and write numbers as digits, so that equal meanings have equal words."""
    if verb := _NEGATED.get(word.replace("'", "")):
        return (verb, "not")
    if ordinal := _ORDINAL_DIGITS.fullmatch(word):
        return (ordinal[1],)
    head, _, clitic = word.rpartition("'")
    if clitic == "s" and head:
        return (head, "is") if head in FUNCTION_WORDS else (head,)
    if clitic in _CLITICS and head:
        return (head, *_CLITICS[clitic])
    return (_NUMBERS.get(word, word),)


def spell_by_ear(words: list[str]) -> list[str]:
    """Respell each word as it sounds: `station` gives `stashn`."""
    lines = "\n".join(words)
    for pattern, sound in _BY_EAR:
        lines = pattern.sub(sound, lines)
    return lines.split("\n")


@cache
def abbreviations() -> dict[str, tuple[str, ...]]:
    """Return each short form's readings, the likeliest first."""
    rows = (line.split("\t") for line in _data_lines("abbreviations.txt"))
    return {short: tuple(readings.split("|")) for short, readings in rows}


@cache
def everyday_phrases() -> list[list[str]]:
    """Return sentences that supply the common word pairs which a small FAQ lacks."""
    return [line.split() for line in _data_lines("phrases.txt")]


def synonyms() -> list[list[str]]:
    """Return groups of words that often stand for each other."""
    return [line.split() for line in _data_lines("synonyms.txt")]


def _data_lines(name: str) -> list[str]:
    lines = (files("smsfaq.text") / "data" / name).read_text(encoding="utf-8").splitlines()
    return [line for line in lines if line and not line.startswith("#")]
