"""The baseline that anyone can write."""

from collections.abc import Sequence

from embrace_bert.inference.predictor import Predictor
from embrace_bert.understanding.prediction import Prediction
from embrace_core.errors import UserError
from embrace_core.rows import Row


class LinearBaseline(Predictor):
    """TF-IDF over word 1- and 2-grams and character 2- to 5-grams, into a linear SVM. It finds no slots."""

    def __init__(self, rows: Sequence[Row]) -> None:
        from sklearn.feature_extraction.text import TfidfVectorizer
        from sklearn.pipeline import make_pipeline, make_union
        from sklearn.svm import LinearSVC

        rows = [row for row in rows if "label" in row]
        self.labels, self.slot_names = sorted({row["label"] for row in rows}), []
        if len(self.labels) < 2:
            raise UserError(
                "the linear baseline finds intents, and needs training rows with at least two labels.\n  Check --train."
            )
        features = make_union(
            TfidfVectorizer(ngram_range=(1, 2), sublinear_tf=True, token_pattern=r"\w+"),
            TfidfVectorizer(analyzer="char_wb", ngram_range=(2, 5), sublinear_tf=True),
        )
        self.pipeline = make_pipeline(features, LinearSVC(random_state=0)).fit(
            [row["text"] for row in rows], [row["label"] for row in rows]
        )

    def answer(self, rows: Sequence[Row]) -> list[Prediction]:
        texts = [row["text"] for row in rows]
        return [
            {"text": text, "label": str(label)} for text, label in zip(texts, self.pipeline.predict(texts), strict=True)
        ]
