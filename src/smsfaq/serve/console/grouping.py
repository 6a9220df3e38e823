"""Group texts by meaning."""

from collections import defaultdict
from collections.abc import Sequence

import numpy as np

from smsfaq.ragged import Floats

# Mean cosine distances, set by hand. They are low because one click labels a whole group.
_WIDEST_BY_MEANING = 0.32
_WIDEST_BY_SPELLING = 0.5


def group_texts(texts: Sequence[str], vectors: Sequence[Floats]) -> list[list[int]]:
    """Return groups of positions in `texts`. With no vectors, group by character n-grams."""
    if len(texts) < 2:
        return [[0]] * len(texts)
    # These take seconds to import, which a line that nobody reviews need not pay.
    from scipy.cluster.hierarchy import fcluster, linkage
    from scipy.spatial.distance import squareform

    if vectors:
        rows = np.array(vectors)
        similarities, widest = rows @ rows.T, _WIDEST_BY_MEANING
    else:
        from sklearn.feature_extraction.text import TfidfVectorizer

        grams = TfidfVectorizer(analyzer="char_wb", ngram_range=(2, 4), use_idf=False)
        rows = grams.fit_transform(texts)
        similarities, widest = (rows @ rows.T).toarray(), _WIDEST_BY_SPELLING
    distances = squareform(np.maximum(1 - similarities, 0), checks=False)
    groups = defaultdict(list)
    for place, group in enumerate(fcluster(linkage(distances, "average"), widest, "distance")):
        groups[group].append(place)
    return list(groups.values())
