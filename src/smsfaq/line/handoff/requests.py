"""Tell a request for a person from a question that only mentions one."""

import re
from collections.abc import Collection

from smsfaq.text.tokens import LONGEST_MESSAGE

_ARTICLE = r"(?:(?:a|an|the|some|any|your|one of your) )?(?:(?:real|live|actual|human) )*"
_STAFF = (
    r"(?:human(?: being)?|person|agent|operator|representative|advis[eo]r|counsell?or|staff"
    r"(?: member)?|customer (?:care|service|support)(?: agent| executive)?)s?"
)
_ANYONE = (
    rf"(?:{_STAFF}|(?:some|any) ?(?:one|body)|people|manager|supervisor|support"
    r"|nurse|midwife|doctor|health ?worker)"
)
_POLITE = r"(?:(?:please|pls|plz|hi|hello|ok|no|just|now|thanks|help) )*"
_WISH = r"(?:want|wanna|need|like|get me|give me)"
_REQUEST = re.compile(
    # What follows the noun may give the subject, but may not describe some other person.
    rf"(?:^ {_POLITE}(?:can i |could i |may i )?|(?:{_WISH}|let me|can i|could i|may i|how do i) )"
    rf"(?:please |just |to |2 )*(?:talk|speak|chat) (?:to|2|with) {_ARTICLE}{_ANYONE} "
    r"(?!who|that|with|having|if|while|without|after)"
    rf"| (?:connect|transfer|put|pass) me (?:through |on )?(?:to|2|with) {_ARTICLE}{_ANYONE} "
    rf"|(?:^| ){_WISH} {_ARTICLE}{_ANYONE} {_POLITE}(?:$|to (?:talk|speak|call|help) )"
    rf"|^ {_POLITE}{_ARTICLE}{_STAFF} {_POLITE}$"
    rf"|^ {_POLITE}(?:(?:can|could) (?:you|{_ARTICLE}{_ANYONE}) )?{_POLITE}call me (?:back )?"
    rf"{_POLITE}$"
    r"|^ is (?:there )?(?:a (?:real |live )?(?:person|human)|any ?(?:one|body)) (?:there |here )?$"
)
_NOT_A_REQUEST = re.compile(
    r" (?:not|don t|dont|never|no|do i|will i|would i|should i|when can|where can) "
    r"(?:really )?(?:want|wanna|need|like|i) "
)
_CLAUSE_END = re.compile(r"[.,;!?\n]+| but ")
_WORD = re.compile(r"[^\s!-/:-@\[-`{-~’¡¿؟،।。！？]+")


def asks_for_person(text: str, phrases: Collection[str] = ()) -> bool:
    """Look for an English request in each clause, or for a clause that is one of `phrases`."""
    own = set(map(_spaced, phrases))
    clauses = [c for c in map(_spaced, _CLAUSE_END.split(text[:LONGEST_MESSAGE])) if c.strip()]
    return any(
        clause in own or (_REQUEST.search(clause) and not _NOT_A_REQUEST.search(clause))
        for clause in clauses
    )


def _spaced(text: str) -> str:
    return f" {' '.join(_WORD.findall(text.casefold()))} "
