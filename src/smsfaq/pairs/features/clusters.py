"""Word clusters at three sizes: read from Turian's files, or induced from word vectors."""

from collections.abc import Callable, Mapping, Sequence
from pathlib import Path

import numpy as np

from smsfaq.encoders import Encoder
from smsfaq.errors import InputError
from smsfaq.indexing.analysers import Analyser
from smsfaq.readers import read_text
from smsfaq.text.language import Language

CLUSTER_COUNTS = (100, 320, 3200)  # the sizes in Amaral's paper

Clusters = Mapping[str, int]
"""The cluster of each word."""

_DIMENSIONS = 96  # set by hand, to keep k-means quick


def cluster_analyser(
    clusters: Clusters, lemma: Callable[[str], str], language: Language
) -> Analyser:
    """Look a word up by token, then lemma, then stem. An unknown word stands for itself."""

    def analyse(word: str) -> list[str]:
        forms = (word, lemma(word), language.stems(word)[0])
        return [next((f"#{clusters[form]}" for form in forms if form in clusters), word)]

    return analyse


def read_clusters(path: Path) -> Clusters:
    """Read lines of `bits<TAB>word<TAB>count`. A word takes its commonest casing's cluster."""
    counted = []
    for number, line in enumerate(read_text(path).split("\n"), 1):
        match line.split():
            case []:
                continue
            case [bits, word, count] if not bits.strip("01") and count.isdecimal():
                counted.append((int(count), word.lower(), bits))
            case _:
                raise InputError(
                    f"{path}, line {number}: this is not a word cluster. Write the cluster's "
                    "bits, the word and its count, with tabs between them."
                )
    if not counted:
        raise InputError(f"{path} is empty. Give a file of word clusters.")
    numbers: dict[str, int] = {}
    return {word: numbers.setdefault(bits, len(numbers)) for _, word, bits in sorted(counted)}


def induce_clusters(words: Sequence[str], encoder: Encoder) -> list[Clusters]:
    """Group words by k-means on their vectors, once for each of `CLUSTER_COUNTS`."""
    from sklearn.cluster import KMeans
    from sklearn.decomposition import PCA
    from sklearn.preprocessing import normalize

    vectors = np.array([encoded.vector for encoded in encoder.encode(words)])
    if min(vectors.shape) > _DIMENSIONS:
        vectors = normalize(PCA(_DIMENSIONS, random_state=0).fit_transform(vectors))
    clusterings: list[Clusters] = []
    for count in CLUSTER_COUNTS:
        means = KMeans(min(count, len(words)), init="random", n_init=1, max_iter=15, random_state=0)
        clusterings.append(dict(zip(words, means.fit_predict(vectors).tolist(), strict=True)))
    return clusterings
