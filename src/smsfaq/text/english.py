"""English grammar and spelling. Its word lists are in `data/en/`."""

import re

AUXILIARIES = frozenset(
    "am is are was were be been do does did have has had can could will would shall should may "
    "might must".split()
)
CONJUNCTIONS = frozenset(["and", "also", "plus"])
OPPOSITE_PREFIXES = ("de", "dis", "un", "in", "non")
OPPOSED_PREFIXES = (("hypo", "hyper"), ("pre", "post"), ("emi", "immi"))
SOUNDED_DIGITS = {"1": "one", "2": "to", "4": "for", "8": "ate", "9": "ine", "10": "ten"}

_ORDINAL_DIGITS = re.compile(r"(\d+)(?:st|nd|rd|th)")
_NEGATED = {
    **{f"{verb}nt": verb for verb in AUXILIARIES},
    **{"cant": "can", "cannot": "can", "wont": "will", "aint": "is"},
}
_TAKE_IS = frozenset("what when where who why how which it he she that there".split())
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


def spell_out(word: str) -> tuple[str, ...]:
    """Undo contractions and ordinal endings, so that equal meanings have equal words."""
    if verb := _NEGATED.get(word.replace("'", "")):
        return (verb, "not")
    if ordinal := _ORDINAL_DIGITS.fullmatch(word):
        return (ordinal[1],)
    head, _, clitic = word.rpartition("'")
    if clitic == "s" and head:
        return (head, "is") if head in _TAKE_IS else (head,)
    if clitic in _CLITICS and head:
        return (head, *_CLITICS[clitic])
    return (word,)


def spell_by_ear(words: list[str]) -> list[str]:
    """Respell each word as it sounds: `station` gives `stashn`."""
    lines = "\n".join(words)
    for pattern, sound in _BY_EAR:
        lines = pattern.sub(sound, lines)
    return lines.split("\n")
