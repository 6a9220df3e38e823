"""Any mix of labelling, editing, building and training agrees with a plain dictionary."""

import random
import secrets

from hypothesis import HealthCheck, settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, invariant, rule, run_state_machine_as_test
from label_support import answer, build

from smsfaq import Entry, Index, LabelledMessage

SUBJECTS = ["loan", "branch", "cheque", "pension"]
messages = st.sampled_from(["blue moon", "red sun", "green hill"])
subjects = st.sampled_from(SUBJECTS)


class History(RuleBasedStateMachine):
    """An entry is known here by its subject. A label of None means "no answer"."""

    def __init__(self, location):
        super().__init__()
        self.location = location
        self.ids = {subject: str(number) for number, subject in enumerate(SUBJECTS)}
        self.wordings = {subject: (f"Tell me about a {subject}",) for subject in SUBJECTS}
        self.left_out, self.labels, self.learnt = None, {}, {}
        self._build()

    def _build(self):
        self.indexed = {s: id for s, id in self.ids.items() if s != self.left_out}
        faq = [Entry(id, self.wordings[s], f"Ask the {s} desk.") for s, id in self.indexed.items()]
        self.index = build(self.location, faq)

    def _matches(self, subject):
        return (self.indexed[subject],) if subject in self.indexed else ()

    @rule(text=messages, subject=st.none() | subjects)
    def label(self, text, subject):
        self.index.set_labels(text, self._matches(subject))
        self.labels[text] = subject if subject in self.indexed else None

    @rule(text=messages)
    def unlabel(self, text):
        assert self.index.remove_labels(text.upper()) == (text in self.labels)
        self.labels.pop(text, None)

    @rule(subject=subjects, number=st.integers(0, 9))
    def edit(self, subject, number):
        self.wordings[subject] = (f"Is {subject} plan {number} good", self.wordings[subject][0])

    @rule(seed=st.integers(0, 99), left_out=st.none() | subjects)
    def renumber_and_index(self, seed, left_out):
        self.ids = dict(zip(SUBJECTS, random.Random(seed).sample("01234", 4), strict=True))
        self.left_out = left_out
        self._build()

    @rule()
    def index_again(self):
        self._build()

    @rule()
    def train(self):
        self.index.train()
        is_usable = any(s is None or s in self.indexed for s in self.labels.values())
        self.learnt = dict(self.labels) if is_usable else {}

    @rule(text=messages, subject=subjects, fresh=st.booleans())
    def train_on_more(self, text, subject, fresh):
        self.index.train([LabelledMessage("1", text, self._matches(subject))], fresh=fresh)
        new = {text: subject if subject in self.indexed else None}
        self.labels = new if fresh else self.labels | new
        self.learnt = dict(self.labels)

    @rule()
    def restart(self):
        self.index = Index.open(self.location)

    @invariant()
    def agrees(self):
        stored = {m.text: m.matches if m.is_in_force else "gone" for m in self.index.labels()}
        assert stored == {
            text: "gone" if subject and subject not in self.indexed else self._matches(subject)
            for text, subject in self.labels.items()
        }
        for text in ("blue moon", "red sun", "green hill"):
            assert answer(self.index, text) == self.indexed.get(self.learnt.get(text))


def test_histories(location):
    run_state_machine_as_test(
        lambda: History(f"{location}-{secrets.token_hex(3)}"),
        settings=settings(
            max_examples=2 if "://" in location else 6,
            stateful_step_count=15,
            suppress_health_check=list(HealthCheck),
        ),
    )
