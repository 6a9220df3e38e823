"""The texts and limits of a line. Each field with help is also an option and a variable."""

from dataclasses import dataclass, field

from smsfaq.errors import InputError

Words = tuple[str, ...]


def _setting[Value](default: Value, help: str, **limits: int) -> Value:
    return field(default=default, metadata={"help": help, **limits})


@dataclass(frozen=True)
class LineSettings:
    """What a line says, and how often. The default numbers were set by hand."""

    fallback_text: str = _setting(
        "Sorry, we have no answer to that. Please try other words.",
        "The reply when the FAQ has no answer.",
    )
    menu_text: str = _setting("Which do you mean? Reply with a number.", "A menu's first line.")
    suggestion_text: str = _setting(
        "Did you mean one of these? Reply with a number.",
        "The first line above suggestions. If it is empty, the fallback is sent instead.",
    )
    none_text: str = _setting("None of these", "The last choice under suggestions, numbered 0.")
    urgent_text: str = _setting(
        "This may be an emergency. Please call your local emergency number or get help in person "
        "now. Do not wait for a reply here.",
        "The reply to an urgent message for which no entry is clear.",
    )
    greeting_text: str = _setting("Hello. What is your question?", "The reply to a greeting.")
    thanks_text: str = _setting("You are welcome.", "The reply to thanks.")
    ok_text: str = _setting("", "The reply to OK or a goodbye. By default there is none.")
    apology_text: str = _setting(
        "Sorry, we cannot look that up just now. Please try again later.",
        "The reply when the index or the log is down.",
    )
    help_text: str = _setting(
        "Text us your question and we will reply. Send STOP to get no more messages.",
        "The reply to HELP or INFO.",
    )
    stop_text: str = _setting(
        "You will get no more messages from us. Send START to get replies again.",
        "The reply to STOP.",
    )
    start_text: str = _setting(
        "Welcome. Text us your question and we will reply.", "The reply to START."
    )
    limit_text: str = _setting(
        "You have reached our limit of messages for now. Please try again in an hour.",
        "Sent once at the hourly limit.",
    )
    media_text: str = _setting(
        "Sorry, we can only read text. Please type your question.",
        "The reply to a picture with no text.",
    )
    handoff_text: str = _setting(
        "We have passed your message to a person, who will reply here.",
        "With --handoff, the reply to a message that opens a ticket and is not urgent.",
    )
    wait_minutes: int = _setting(30, "How long the line keeps quiet for an operator.", min=0)
    ticket_hours: int = _setting(72, "How long an idle ticket stays open.", min=1, max=8760)
    max_segments: int = _setting(3, "Warn of longer answers. None is ever cut.", min=1)
    menu_minutes: int = _setting(30, "How long a menu stays open.", min=1)
    replies_per_hour: int = _setting(20, "The most that one sender gets.", min=1)
    keep_days: int | None = _setting(
        None, "Days that the log keeps a message, from now on. A new log has 30.", min=1, max=36_500
    )

    # Only a settings file sets these. They add to the English words, which always work.
    stop_words: Words = ()
    start_words: Words = ()
    help_words: Words = ()
    greeting_words: Words = ()
    thanks_words: Words = ()
    ok_words: Words = ()
    person_words: Words = ()
    yes_words: Words = ()
    none_words: Words = ()
    number_words: Words = ()
    choice_words: Words = ()
    follow_up_words: Words = ()
    pronoun_words: Words = ()

    def __post_init__(self) -> None:
        if not self.urgent_text.strip():
            raise InputError("The urgent text is empty, so an emergency would get no reply.")
