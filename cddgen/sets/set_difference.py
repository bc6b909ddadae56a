"""The CorrGAN paper's advice: what profiles generated for a query's label hold, and it lacks."""

import numpy as np
from jaxtyping import Float
from sklearn.naive_bayes import MultinomialNB

from cddgen.records.labels import UNKNOWN
from cddgen.records.schema import Rows
from cddgen.records.sets import Sets
from cddgen.sets.methods.method import Probabilities
from cddgen.sets.model import Model


class Adviser:
    """An item's chance is its share among the generated profiles that have the query's labels.

    The paper takes the profession as given. Where a query has none, it gets the likeliest one by
    naive Bayes on generated profiles.
    """

    def __init__(self, model: Model) -> None:
        self.model = model
        self.generated = Rows.stack(list(model.draw(model.config.advice_samples)))
        held = self.generated.sets.matrix()
        self.classifiers = [MultinomialNB().fit(held, column) for column in self.generated.labels.T]
        self.shares_by_labels: dict[tuple[int, ...], np.ndarray] = {}

    def probabilities(self, queries: Rows) -> Probabilities:
        labels, label_probabilities = queries.labels.copy(), []
        for column, classifier in enumerate(self.classifiers):
            probabilities = np.zeros((len(labels), self.model.schema.label_sizes[column]))
            probabilities[:, classifier.classes_] = classifier.predict_proba(queries.sets.matrix())
            is_unknown = labels[:, column] == UNKNOWN
            labels[is_unknown, column] = probabilities.argmax(axis=1)[is_unknown]
            label_probabilities.append(probabilities)
        items = np.array([self._item_shares(tuple(row)) for row in labels.tolist()])
        return Probabilities(items, label_probabilities)

    def _item_shares(self, labels: tuple[int, ...]) -> Float[np.ndarray, " items"]:
        if labels not in self.shares_by_labels:
            profiles = self._profiles_with(labels)
            self.shares_by_labels[labels] = profiles.counts / len(profiles)
        return self.shares_by_labels[labels]

    def _profiles_with(self, labels: tuple[int, ...]) -> Sets:
        """A rare value of a lone label gets profiles of its own. If none matches, all count."""
        matching = np.flatnonzero((self.generated.labels == labels).all(axis=1))
        fewest = self.model.config.advice_samples_per_label
        if len(matching) < fewest and len(labels) == 1:
            label = self.model.schema.labels[0]
            return next(self.model.draw(fewest, labels={label.name: label.values[labels[0]]})).sets
        return self.generated.sets.take(matching) if len(matching) else self.generated.sets
