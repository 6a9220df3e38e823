"""The names by which columns are recognised, including those in other products' exports."""

import re
from dataclasses import dataclass

from smsfaq.readers.options import ReadOptions
from smsfaq.readers.rows import name_key


@dataclass(frozen=True, slots=True)
class Column:
    """A field that a file may have, with its column names as `name_key` gives them, best first."""

    name: str
    names: str
    vague_names: str = ""
    """These count only where no column has a better name."""
    further: re.Pattern[str] | None = None
    """Matches the names of columns that hold more values, such as question2."""

    @property
    def flag(self) -> str:
        return f"--{self.name}-column"

    @property
    def has_option(self) -> bool:
        return hasattr(ReadOptions, f"{self.name}_column")

    def keys(self, options: ReadOptions) -> set[str]:
        """The names that surely mean this field."""
        return {name_key(name) for name in [*self.names.split(), self.chosen(options)] if name}

    def chosen(self, options: ReadOptions) -> str | None:
        """The column that the user named for this field."""
        column = getattr(options, f"{self.name}_column", None)
        return None if column is None else str(column).strip()


QUESTION = Column(
    "question",
    "question questions q question1 questiontext faqquestion wording wordings "
    "pregunta pergunta frage vraag domanda вопрос प्रश्न swali",
    "query utterance utterances examples patterns prompt faq title text",
    re.compile(
        r"(question|q|wording)s?\d*|(alt|alternat(e|ive)|similar|other)(question|wording|phrasing)s?\d*"
        r"|(alternative|variant|variation|paraphrase)s?\d*"
    ),
)
ANSWER = Column(
    "answer",
    "answer answers a answertext faqanswer response responses reply acceptedanswer "
    "respuesta resposta réponse reponse antwort antwoord risposta ответ उत्तर jibu",
    "text content body solution description",
)
ENTRY_ID = Column(
    "id", "id faqid qnaid qid questionid entryid answerid identifier", "intent key slug"
)
DOMAIN = Column("domain", "domain category topic section attributescategory", "group")
ACCESS_LIST = Column(
    "access", "accesscontrollist", further=re.compile(r"acl(user|group)(allow|deny)")
)
CONTEXT_ONLY = Column("context", "iscontextonly contextiscontextonly dialogiscontextonly")
URGENT = Column("urgent", "urgent isurgent urgency emergency")
MENU_TITLE = Column("menu title", "menutitle shorttitle")

SIGN = Column("text", "text sign signs dangersign dangersigns urgencyrule urgencyruletext")
TEXT = Column(
    "text", "text smstext message messages messagetext sms query", "question utterance body"
)
MATCHES = Column(
    "matches",
    "matches match label labels faqid faqids entryid answerid expected expectedid",
    "intent answer entry faq",
)
MESSAGE_ID = Column("id", "id smsqueryid smsid messageid queryid")

SHORT_FORM = Column(
    "short form",
    "shortform short abbreviation abbreviations abbrev abbr acronym term terms slang",
    "word from",
)
MEANING = Column(
    "meaning",
    "meaning meanings expansion longform long fullform full standsfor replacement definition",
    "reading english to description explanation",
)

NON_ANSWER_NAMES = re.compile(
    r"|#|no|nr|sno|number|questionn(o|umber)|index|tags?|notes?|comments?|url|link|source(uri)?"
    r"|metadata|language|status|author|date|(last)?(updated|modified|created)(at)?"
)
"""Columns that are known not to hold answers."""
