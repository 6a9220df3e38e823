"""Greetings, thanks and "ok", which ask nothing of the FAQ."""

import regex

from smsfaq.line.settings import LineSettings
from smsfaq.text.language import Language
from smsfaq.text.tokens import tokenize

_THANKS = """thanks, thank you, thank u, thankyou, thx, thanx, thnx, tnx, thks, ty, cheers,
    appreciate it, appreciated, god bless, bless you"""
_GREETINGS = """hi, hii, hello, helo, hallo, hey, hiya, greetings, morning, good morning, good day,
    good afternoon, good evening, how are you, how r u, anyone there, are you there"""
_ACKNOWLEDGEMENTS = """ok, okay, okey, k, kk, alright, all right, fine, good, great, cool, nice,
    perfect, sure, noted, got it, i see, understood, will do, yes, yeah, no, bye, goodbye,
    good night, see you"""
_PADDING = """so much, very much, a lot, many, much, again, there, dear, sir, madam, doctor, nurse,
    oh, and, then, please, pls, for your help, for the help, for the info, for the information,
    that helps, that's, very helpful"""
_FRIENDLY_EMOJI = regex.compile(
    r"[👍👌🙏👋🙂😊😀❤✅][👍👌🙏👋🙂😊😀❤✅\p{Emoji_Modifier}\ufe0f\s]*"
)


class SmallTalk:
    """Knows English, the greetings of the FAQ's language, and the line's own words."""

    def __init__(self, language: Language, settings: LineSettings) -> None:
        # Where a message has several kinds, as `ok thanks` does, the first here decides.
        kinds = [
            (settings.thanks_text, _THANKS, settings.thanks_words),
            (settings.greeting_text, _GREETINGS, settings.greeting_words),
            (settings.ok_text, _ACKNOWLEDGEMENTS, settings.ok_words),
            # A language's list mixes hello, please and thanks, and the greeting fits them all.
            (settings.greeting_text, _PADDING, map(" ".join, language.lists.greetings)),
        ]
        self._ok_text = settings.ok_text
        self._replies = [reply for reply, _, _ in kinds]
        self._kinds = {
            tuple(tokenize(phrase)): kind
            for kind, (_, english, own) in reversed(list(enumerate(kinds)))
            for phrase in (*english.split(","), *own)
        }
        self._longest = max(map(len, self._kinds))

    def reply(self, text: str) -> str | None:
        """Return the reply, which may be empty, or None if the message says anything more."""
        if not (words := tuple(tokenize(text))):
            return self._ok_text if _FRIENDLY_EMOJI.fullmatch(text.strip()) else None
        kinds = []
        while words:
            starts = (words[:size] for size in range(self._longest, 0, -1))
            if not (phrase := next((start for start in starts if start in self._kinds), None)):
                return None
            kinds.append(self._kinds[phrase])
            words = words[len(phrase) :]
        return self._replies[min(kinds)]
