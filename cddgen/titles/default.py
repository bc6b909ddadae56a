"""Sets up the default's training, and turns its state into the arrays that rank."""

from collections.abc import Sequence

import numpy as np
from ml_collections import ConfigDict

from cddgen import words
from cddgen.titles.classifier import Classifier, State
from cddgen.titles.examples import Examples
from cddgen.titles.presets import PRESETS
from cddgen.titles.ranking import Classifying
from cddgen.titles.taxonomy import Taxonomy
from cddgen.titles.wording import terms_of
from cddgen.training.run_record import digest_of
from cddgen.training.trainer import Trainer
from cddgen.words.tables import compressed, unit

MOST_OTHER_TERMS = 30_000
MOST_PRIOR_TITLES = 50_000
PRIOR_DEPTH = 5


def centred(values: np.ndarray) -> np.ndarray:
    return (values - values.mean()).astype(np.float32)


class Training:
    """One config applied to one taxonomy, with the titles of any postings and any word model."""

    def __init__(
        self,
        config: ConfigDict,
        taxonomy: Taxonomy,
        posted: Sequence[str] = (),
        word_model: words.Model | None = None,
    ) -> None:
        self.config, self.posted = config, sorted(set(filter(str.strip, posted)))
        spellings: dict[str, str] = {}
        for word in word_model.words[:MOST_OTHER_TERMS] if word_model else ():
            if len(terms_of(word)) == 1 and word.isalnum():
                spellings.setdefault(terms_of(word)[0], word)
        self.examples = Examples(config, taxonomy, spellings)
        meanings = np.zeros((len(self.examples.terms), 0), np.float32)
        if word_model:
            spelt = [spellings.get(term, term) for term in self.examples.terms]
            meanings = unit(word_model.word_vectors(spelt))[:, : word_model.config.dimensions]
        self.classifier = Classifier(config, self.examples, meanings)
        self.digest = digest_of(meanings.ravel().view(np.int32), names=taxonomy.entries)

    def trainer(self) -> Trainer[dict]:
        return Trainer(
            presets=PRESETS,
            config=self.config,
            data_digest=self.digest,
            phases=[self.classifier.phase()],
            start=self.classifier.start,
            export=self._export,
        )

    def _export(self, state: State) -> dict:
        examples, table = self.examples, compressed(self.classifier.table(state))
        named = np.flatnonzero(examples.is_name)
        named = named[np.argsort(examples.codes[named], kind="stable")]
        wordings, sizes = [examples.wordings[n] for n in named], np.bincount(examples.codes[named])
        names = examples.features.embed(table, wordings, 1.0)
        mains = np.flatnonzero(examples.kinds[named] == "main")
        priors = {
            "size": -centred(np.log(sizes)),
            "postings": np.zeros(len(sizes), np.float32),
        }
        arrays = {
            "hashes": examples.features.hashes,
            "table": table,
            "classes": unit(np.asarray(state.dense["classes"])),
            "mains": names[mains],
            "names": compressed(names),
            "name_offsets": np.concatenate([[0], sizes.cumsum()]),
            "priors": priors,
        }
        if self.posted:
            some = self.posted[:: 1 + len(self.posted) // MOST_PRIOR_TITLES]
            ranker = Classifying(self.config, examples.features.strings, arrays)
            places, confidences = ranker.rank(some, PRIOR_DEPTH)
            landed = np.bincount(places.ravel(), confidences.ravel(), len(sizes))
            priors["postings"] = centred(np.log1p(landed))
        return arrays
