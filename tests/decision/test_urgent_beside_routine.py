import pytest

from smsfaq import Index

SIGNS = ["I am bleeding heavily", "my waters broke", "my baby is not breathing"]
ROUTINE = ["when is the clinic open", "how much is a scan", "i want to talk to a person"]


@pytest.fixture(scope="module")
def helpline(examples, tmp_path_factory):
    folder = examples / "helpline"
    return Index.build(
        folder / "faq.csv",
        tmp_path_factory.mktemp("helpline"),
        wordings=folder / "written.csv",
        urgent=folder / "danger-signs.csv",
    )


@pytest.mark.parametrize("sign", SIGNS)
def test_a_routine_sentence_on_either_side_hides_no_sign(helpline, sign):
    texts = [text for other in ROUTINE for text in (f"{sign} {other}", f"{other} {sign}")]
    texts.append(f"i want to know {ROUTINE[0]} on saturday and {ROUTINE[1]} for us {sign}")
    assert [outcome.text for outcome in helpline.ask_many(texts) if not outcome.urgent] == []


def test_two_routine_sentences_and_a_denied_sign_stay_routine(helpline):
    texts = [" ".join(ROUTINE), "i am not bleeding when is the clinic open"]
    assert [outcome.text for outcome in helpline.ask_many(texts) if outcome.urgent] == []
