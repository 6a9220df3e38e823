"""What features look words up in. Each resource loads when a feature first needs it."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property, lru_cache, partial
from itertools import islice

from smsfaq.encoders import Encoder, encoder_name, load_encoder
from smsfaq.errors import InputError
from smsfaq.indexing.analysers import Analyser
from smsfaq.pairs.features import representations
from smsfaq.pairs.features.clusters import (
    CLUSTER_COUNTS,
    Clusters,
    cluster_analyser,
    induce_clusters,
    read_clusters,
)
from smsfaq.pairs.features.wordnet import Senses, WordNet, read_senses
from smsfaq.pairs.records import PairOptions
from smsfaq.text.forms import character_ngrams
from smsfaq.text.language import Language, load_language

DEFAULT_PAIR_ENCODER = "Xenova/all-MiniLM-L6-v2"
CLUSTERED = tuple(f"clusters{count}" for count in CLUSTER_COUNTS)
_CLUSTERED_WORDS = 20_000  # set by hand


@dataclass(eq=False)
class Resources:
    """The language, encoder and word lists of a model. Its file stores these fields."""

    language_code: str = "en"
    encoder_name: str = DEFAULT_PAIR_ENCODER
    senses: Senses = field(default_factory=dict)
    clusters: Sequence[Clusters] = ()
    """From the fewest clusters to the most. They are induced if needed and not given."""
    word_weights: Mapping[str, float] = field(default_factory=dict)

    @classmethod
    def from_options(cls, options: PairOptions) -> Resources:
        """Read the files that the options name."""
        if len(options.clusters) not in (0, len(CLUSTER_COUNTS)):
            raise InputError("Give --clusters three times, once for each size, or not at all.")
        return cls(
            load_language(options.language).code,
            encoder_name(options.encoder or DEFAULT_PAIR_ENCODER),
            read_senses(options.thesaurus) if options.thesaurus else {},
            sorted(map(read_clusters, options.clusters), key=lambda found: max(found.values())),
        )

    @cached_property
    def language(self) -> Language:
        return load_language(self.language_code)

    @cached_property
    def encoder(self) -> Encoder:
        if (encoder := load_encoder(self.encoder_name)) is None:
            raise InputError(
                "These features need an encoder. Leave out '--encoder none', or use "
                "--features default; Amaral's also do without one if you give --clusters."
            )
        return encoder

    @cached_property
    def lemma(self) -> Callable[[str], str]:
        return representations.lemmatizer(self.language)

    @cached_property
    def wordnet(self) -> WordNet:
        if not (self.senses or self.language.is_english):
            raise InputError(
                f"These features need a thesaurus for '{self.language_code}'. Give --thesaurus "
                "that language's .tab file from https://github.com/omwn/omw-data."
            )
        return WordNet(self.language, self.lemma, self.senses)

    def analyser(self, representation: str) -> Analyser:
        """Return the analyser of one of `REPRESENTATIONS`."""
        return lru_cache(maxsize=100_000)(REPRESENTATIONS[representation](self))

    def _lemmatized(self) -> Analyser:
        lemma = self.lemma
        return lambda word: [lemma(word)]

    def _tagged(self) -> Analyser:
        lemma, is_russian = self.lemma, self.language_code == "ru"
        part = representations.russian_part_of_speech if is_russian else self.wordnet.part_of_speech
        return lambda word: [f"{lemma(word)}/{part(word)}"]

    def _clustered(self, size: int) -> Analyser:
        lemma = self.lemma
        if not self.clusters:
            common = filter(str.isalpha, self.language.frequencies)
            if not (words := list(islice(common, _CLUSTERED_WORDS))):
                raise InputError(
                    f"There is no word list for '{self.language_code}'. Give --clusters."
                )
            self.clusters = induce_clusters(words, self.encoder)
        return cluster_analyser(self.clusters[size], lemma, self.language)


REPRESENTATIONS: dict[str, Callable[[Resources], Analyser]] = {
    **dict.fromkeys(["tokens", "written", "marked"], lambda _: lambda word: [word]),
    "lemmas": Resources._lemmatized,
    "stems": lambda resources: resources.language.stems,
    **{name: partial(Resources._clustered, size=size) for size, name in enumerate(CLUSTERED)},
    "metaphone": lambda _: representations.double_metaphone(),
    "bigrams": lambda _: partial(character_ngrams, size=2),
    "trigrams": lambda _: lambda word: character_ngrams(word) or [word],
    "tagged": Resources._tagged,
}
