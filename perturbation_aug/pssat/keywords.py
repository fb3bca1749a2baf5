"""The keywords of unlabelled sentences, by topic model. Context masking leaves them in place."""

import math
from collections.abc import Sequence

TOPICS = 20
KEYWORD_SHARE = 0.3


def find_keywords(sentences: Sequence[Sequence[str]], seed: int) -> list[set[str]]:
    """For each sentence, the lower-cased words that LDA ranks highest for that sentence's topics."""
    from sklearn.decomposition import LatentDirichletAllocation
    from sklearn.feature_extraction.text import ENGLISH_STOP_WORDS, CountVectorizer

    content = [
        [word.lower() for word in words if word.isalpha() and word.lower() not in ENGLISH_STOP_WORDS]
        for words in sentences
    ]
    if not any(content):
        return [set() for _ in sentences]
    vectorizer = CountVectorizer(analyzer=list)
    counts = vectorizer.fit_transform(content)
    model = LatentDirichletAllocation(TOPICS, max_iter=5, random_state=seed)
    topics = model.fit_transform(counts)
    word_probabilities = model.components_ / model.components_.sum(1, keepdims=True)
    keywords = []
    for words, candidates, mixture in zip(sentences, content, topics, strict=True):
        ranked = sorted(
            (-mixture @ word_probabilities[:, vectorizer.vocabulary_[word]], word) for word in set(candidates)
        )
        keywords.append({word for _, word in ranked[: math.ceil(KEYWORD_SHARE * len(words))]})
    return keywords
