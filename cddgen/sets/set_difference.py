"""The paper's advice: the set difference between a query and profiles generated for its label."""

import numpy as np
from sklearn.naive_bayes import MultinomialNB

from cddgen.records.labels import UNKNOWN
from cddgen.records.schema import Rows
from cddgen.sets.methods.method import Probabilities
from cddgen.sets.model import Model


class Adviser:
    """An item's chance is its share among the generated profiles that have the query's labels.

    The paper takes the profession as given. Where a query has none, it gets the likeliest one by
    naive Bayes on generated profiles.
    """

    def __init__(self, model: Model) -> None:
        self.model, self.shares = model, dict[tuple[int, ...], np.ndarray]()
        self.profiles, self.labels = Rows.stack(list(model.draw(model.config.advice_samples)))
        self.classifiers = [MultinomialNB().fit(self.profiles.matrix(), y) for y in self.labels.T]

    def item_shares(self, labels: tuple[int, ...]) -> np.ndarray:
        if labels not in self.shares:
            chosen = np.flatnonzero((self.labels == labels).all(axis=1))
            profiles = self.profiles.take(chosen)
            fewest = self.model.config.advice_samples_per_label
            if len(chosen) < fewest and len(labels) == 1:
                label = self.model.schema.labels[0]
                wanted = {label.name: label.values[labels[0]]}
                profiles = next(self.model.draw(fewest, labels=wanted)).sets
            profiles = profiles if len(profiles) else self.profiles
            self.shares[labels] = profiles.counts / len(profiles)
        return self.shares[labels]

    def probabilities(self, queries: Rows) -> Probabilities:
        labels, label_odds = queries.labels.copy(), []
        for column, classifier in enumerate(self.classifiers):
            odds = np.zeros((len(labels), self.model.schema.label_sizes[column]))
            odds[:, classifier.classes_] = classifier.predict_proba(queries.sets.matrix())
            unknown = labels[:, column] == UNKNOWN
            labels[unknown, column] = odds.argmax(axis=1)[unknown]
            label_odds.append(odds)
        return Probabilities(np.array([self.item_shares(tuple(row)) for row in labels]), label_odds)
