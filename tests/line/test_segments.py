import pytest
from service_under_test import FAQ

from smsfaq.line.replies import reply_warnings
from smsfaq.line.segments import Sms, as_sms


@pytest.mark.parametrize(
    ("body", "segments"),
    [("a" * 160, 1), ("a" * 161, 2), ("€" * 81, 2), ("{" * 153, 3), ("क" * 70, 1), ("😀" * 67, 3)],
)
def test_segments(body, segments):
    assert as_sms(body).segments == segments


def test_punctuation_is_made_plain_only_where_that_keeps_gsm():
    assert as_sms("“It’s”…") == Sms('"It\'s"...', "GSM-7", 1)
    assert as_sms("“क”") == Sms("“क”", "UCS-2", 1)


def test_long_and_missing_answers_are_listed():
    long, missing = reply_warnings({entry.id: entry for entry in FAQ}, 3, None)
    assert long.endswith("(1): terms (17 in GSM-7)") and missing.endswith("(1): blank")
