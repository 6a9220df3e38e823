"""The hourly limit, which ends a loop with another auto-responder."""

from smsfaq.line.log.records import Conversation, Message
from smsfaq.line.segments import as_sms
from smsfaq.line.settings import LineSettings

_URGENT_PER_HOUR = 5  # set by hand; an auto-responder may quote the urgent text back


def within_limit(message: Message, conversation: Conversation, settings: LineSettings) -> Message:
    """Return the message, or else say once that the limit is reached."""
    if conversation.replies_in_last_hour() < settings.replies_per_hour or not message.reply:
        return message
    if message.urgent and conversation.urgent_in_last_hour() < _URGENT_PER_HOUR:
        return message
    # "Try again in an hour" is no reply to an emergency.
    notice = settings.urgent_text if message.urgent else settings.limit_text
    return Message(
        message.text,
        "limited",
        reply="" if conversation.knows_of_limit else as_sms(notice).text,
        kind="urgent" if message.urgent else "fallback",
        urgent=message.urgent,
    )
