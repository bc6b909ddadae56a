"""Why: the skills that point to each profession, and how much of a profession holds each skill.

Every figure is the model's own estimate. Nothing is counted in the training data, which is gone.
"""

import dataclasses
import functools
import itertools
from collections.abc import Sequence

import numpy as np
from jaxtyping import Float

from cddgen.advice.answer import Answer, TitleReading, unique
from cddgen.advice.counsellor import SPARE_CANDIDATES, Counsellor
from cddgen.records.labels import MISSING
from cddgen.sets.methods.method import Probabilities
from cddgen.sets.suggestions import BATCH_SIZE, Candidate, ranked

PROFESSIONS_SHOWN, POINTERS_SHOWN = 5, 4
NOW, LATER = 0, 1  # The rows for a person as they are, and with the ticked skills.
TINY = 1e-12
RAREST_PART = 20  # The rarest twentieth of the items shows how rare the floor is.
FLOOR_MARGIN = 2  # The estimates on both sides are rough.
LARGEST_FLOOR_SHARE = 0.01


@dataclasses.dataclass(frozen=True, kw_only=True)
class Likelihood:
    """A profession's chance, now and once the ticked skills are learnt, and what points to it."""

    name: str
    probability: float
    probability_after: float
    pointing_skills: Sequence[str]


@dataclasses.dataclass(frozen=True, kw_only=True)
class Requirement:
    """`share` is how much of the profession holds the skill, or None if that is too few people."""

    name: str
    share: float | None
    held: bool


@dataclasses.dataclass(frozen=True, kw_only=True)
class Plan:
    """The way to one profession.

    Attributes:
        required: Its commonest skills, whoever asks. The commonest is first.
        fit: How much of those the person holds, where each weighs as much as its share.
        fit_after: The same once the ticked skills are learnt.
    """

    profession: Likelihood
    required: Sequence[Requirement]
    fit: float
    fit_after: float


@dataclasses.dataclass(frozen=True, kw_only=True)
class Reasons:
    """`companions` go with the person's present skills, and the plan does not require them."""

    professions: Sequence[Likelihood]
    plan: Plan | None
    companions: Sequence[str]


class Explainer:
    def __init__(self, counsellor: Counsellor) -> None:
        self.counsellor, self.settings = counsellor, counsellor.settings
        self.model, self.label = counsellor.model, counsellor.title_label
        self.screen, self.items = counsellor.screen, counsellor.model.schema.items
        self.required = functools.cache(self._required)

    def _ask(self, sets: Sequence[Sequence[str]], professions: Sequence[str] = ()) -> Probabilities:
        """Empty rows fill up the batch, so that the network is compiled once."""
        filled = [*sets, *[[]] * (BATCH_SIZE - len(sets))]
        titles = [TitleReading(typed=name, value=name) for name in professions]
        return self.counsellor.adviser.probabilities(self.counsellor.rows(filled, titles))

    def _profession_chances(self, probabilities: Probabilities) -> Float[np.ndarray, "rows values"]:
        assert self.label is not None
        return probabilities.labels[self.model.schema.find_label(self.label.name)]

    @functools.cached_property
    def usual(self) -> Probabilities:
        """What the model expects of a person of whom it knows nothing."""
        return self._ask([])

    @functools.cached_property
    def profession_shares(self) -> dict[str, float]:
        """Each profession's share of all people, the commonest first."""
        if self.label is None:
            return {}
        shares = self._profession_chances(self.usual)[0].tolist()
        pairs = sorted(zip(self.label.values, shares, strict=True), key=lambda own: -own[1])
        return {name: share for name, share in pairs if name != MISSING}

    @functools.cached_property
    def overall_shares(self) -> Float[np.ndarray, " items"]:
        return self.usual.items[0]

    @functools.cached_property
    def floor_share(self) -> float:
        """The share of all people that a figure must rest on.

        A model holds no counts, but its rarest items are those that just reached the floor. Where
        even they are common, as in a tidy vocabulary, they say nothing of it.
        """
        rarest = self.overall_shares[-max(len(self.items) // RAREST_PART, 1) :]
        return min(FLOOR_MARGIN * float(rarest.mean()), LARGEST_FLOOR_SHARE)

    def _required(self, profession: str) -> list[Candidate]:
        """The shares among generated people, which are nearer the truth than the network's own."""
        assert self.label is not None
        count = self.settings.profiles_per_profession
        blocks = self.model.draw(count, labels={self.label.name: profession})
        holders = np.sum([block.sets.counts for block in blocks], axis=0)
        least = self.settings.least_required_share
        most = self.settings.required_skills
        (commonest,) = ranked(holders[None] / count, self.items, most + SPARE_CANDIDATES)
        kept = self.screen.worth_naming(commonest, (), profession)
        return [own for own in itertools.islice(kept, most) if own.probability >= least]

    def reasons(self, answer: Answer, ticked: Sequence[str] = (), top: int = 10) -> Reasons:
        """The plan is for the answer's title, or else for the likeliest profession."""
        held = answer.reading.held
        chances = self._ask([held, [*held, *ticked]])
        likeliest = self._likeliest(chances) if held else []
        goal = answer.title.value if answer.title else None
        if goal is None and likeliest and not answer.occupation:
            goal = likeliest[0]
        likelihoods = self._likelihoods(unique([*likeliest, goal or ""]), chances, held)
        plan = self._plan(likelihoods[goal], held, ticked) if goal else None

        (next_items,) = ranked(chances.items[NOW : NOW + 1], self.items, top + SPARE_CANDIDATES)
        listed = [*held, *(own.name for own in plan.required)] if plan else held
        kept = self.screen.worth_naming(next_items if held else [], listed, goal or "")
        return Reasons(
            professions=[likelihoods[name] for name in likeliest],
            plan=plan,
            companions=[own.name for own in itertools.islice(kept, top)],
        )

    def _likeliest(self, chances: Probabilities) -> list[str]:
        if self.label is None:
            return []
        now = self._profession_chances(chances)[NOW : NOW + 1]
        (likeliest,) = ranked(now, self.label.values, PROFESSIONS_SHOWN + 1)
        return [own.name for own in likeliest if own.name != MISSING][:PROFESSIONS_SHOWN]

    def _likelihoods(
        self, professions: Sequence[str], chances: Probabilities, held: Sequence[str]
    ) -> dict[str, Likelihood]:
        if not professions or self.label is None:
            return {}
        own_chances = self._profession_chances(chances)[:, self.label.encode(professions)].tolist()
        item_shares = self._ask([], professions).items
        return {
            name: Likelihood(
                name=name,
                probability=round(own_chances[NOW][n], 4),
                probability_after=round(own_chances[LATER][n], 4),
                pointing_skills=self._pointing(item_shares[n], held),
            )
            for n, name in enumerate(professions)
        }

    def _pointing(self, shares: Float[np.ndarray, " items"], held: Sequence[str]) -> list[str]:
        """The held skills that are much commoner in a profession than among all people."""
        ids = self.model.schema.item_ids(held)
        ratios = shares[ids] / np.maximum(self.overall_shares[ids], TINY)
        is_pointing = ratios >= self.settings.least_pointing_ratio
        is_pointing &= shares[ids] >= self.settings.least_required_share
        order = np.argsort(-shares[ids] * np.log(np.maximum(ratios, 1)), kind="stable")
        return [held[n] for n in order.tolist() if is_pointing[n]][:POINTERS_SHOWN]

    def _plan(self, profession: Likelihood, held: Sequence[str], ticked: Sequence[str]) -> Plan:
        concept, skills = self.screen.concept, self.required(profession.name)
        now = self.screen.covered(held)

        def fit(concepts: set[str]) -> float:
            covered = sum(share for name, share in skills if concept(name) in concepts)
            return round(covered / sum(share for _, share in skills), 4) if skills else 0.0

        def shown(share: float) -> float | None:
            of_everybody = share * self.profession_shares[profession.name]
            return round(share, 2) if of_everybody >= self.floor_share else None

        return Plan(
            profession=profession,
            required=[
                Requirement(name=name, share=shown(share), held=concept(name) in now)
                for name, share in skills
            ],
            fit=fit(now),
            fit_after=fit(now | self.screen.covered(ticked)),
        )
