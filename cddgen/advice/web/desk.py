"""Answers the page's questions, for one client at a time. It knows nothing of HTTP."""

import dataclasses
import threading
from collections.abc import Iterable, Sequence

from cddgen.advice.answer import Named, Occupation, Reading, TitleReading, Understood, unique
from cddgen.advice.counsellor import Counsellor
from cddgen.advice.reasons import Explainer, Likelihood, Plan
from cddgen.errors import UserError
from cddgen.files.cells import folded, tidy

COMPLETIONS = 8
# Reading this once builds the indexes and compiles the network before the first client waits.
REHEARSAL = "I am a cook with no Xyzzy.\nSkills: plugh, frobozz"


@dataclasses.dataclass(frozen=True, kw_only=True)
class Skill:
    """`typed` is how the person put it."""

    name: str
    typed: str


@dataclasses.dataclass(frozen=True, kw_only=True)
class Suggested:
    name: str
    probability: float


@dataclasses.dataclass(frozen=True, kw_only=True)
class Advice:
    """All that the page shows of one person. docs/advice.md explains each field."""

    understood: Understood
    held: Sequence[Skill]
    wished: Sequence[Skill]
    denied: Sequence[Skill]
    unrecognized: Sequence[str]
    goal: TitleReading | None
    professions: Sequence[Likelihood]
    plan: Plan | None
    companions: Sequence[str]
    suggested: Sequence[Suggested]
    onet: Occupation | None


class Desk:
    def __init__(self, counsellor: Counsellor) -> None:
        self.counsellor, self.explainer = counsellor, Explainer(counsellor)
        self.lock = threading.Lock()  # Answers are quicker in turn than interleaved.
        self.unprepared = list(self.explainer.profession_shares)
        self.skills = [(f" {folded(name)}", item) for item, name in counsellor.names.items()]
        self.goals = by_folded_name(self.unprepared)
        self.advise(REHEARSAL, added=list(counsellor.names)[:1], goal="xyzzy")
        if onet := counsellor.onet:
            common = (name for names in onet.common_names.values() for name in names)
            self.goals += by_folded_name([*onet.titles.values(), *common])
            self.advise(goal=next(iter(onet.titles)))
        usual = self.explainer.required(self.unprepared[0]) if self.unprepared else []
        self.example = [own.name for own in usual[::2]][:4] or list(counsellor.names)[:4]

    def prepare(self, stop: threading.Event) -> None:
        """Generates each profession's people ahead of time, the commonest first."""
        while self.unprepared and not stop.is_set():
            # It takes no lock. At worst a client's request works out the same shares too.
            self.explainer.required(self.unprepared[0])
            del self.unprepared[0]

    def advise(
        self,
        text: str = "",
        *,
        added: Sequence[str] = (),
        removed: Sequence[str] = (),
        ticked: Sequence[str] = (),
        goal: str = "",
        top: int = 10,
    ) -> Advice:
        """The answer of `suggest` to `text`, once the counsellor's corrections are made."""
        counsellor, goal = self.counsellor, tidy(goal)
        with self.lock:
            told, extra = counsellor.read([unique([tidy(text)]), unique(map(tidy, added))])
            reading = corrected(told, extra, set(removed))
            title = counsellor.title_reader.read([goal])[goal] if goal else None
            (answer,) = counsellor.answers_to([reading], [title], top=top)
            learnt = [own for own in ticked if own in counsellor.names]
            reasons = self.explainer.reasons(answer, learnt, top)

        reading = answer.reading
        typed = {own.item: own.typed for own in reversed(reading.names)}

        def skills(items: Sequence[str]) -> list[Skill]:
            return [Skill(name=item, typed=typed[item]) for item in items]

        return Advice(
            understood=answer.understood,
            held=skills(reading.held),
            wished=skills(reading.wished),
            denied=skills(reading.denied),
            unrecognized=reading.unrecognized,
            goal=answer.title,
            professions=reasons.professions,
            plan=reasons.plan,
            companions=reasons.companions,
            suggested=[
                Suggested(name=name, probability=round(probability, 4))
                for name, probability in answer.suggestion.items
            ],
            onet=answer.occupation,
        )

    def complete_skill(self, text: str) -> list[str]:
        with self.lock:
            meant = self.counsellor.finder.named(text)
        return unique([*meant, *completions(text, self.skills)])[:COMPLETIONS]

    def complete_goal(self, text: str) -> list[str]:
        return completions(text, self.goals)

    def code_titles(self, titles: Sequence[str], top: int) -> list[dict]:
        """The rows of `titles normalize`."""
        if self.counsellor.title_model is None:
            raise UserError("Titles are coded only if the server was started with --titles.")
        with self.lock:
            table = self.counsellor.title_model.normalize(titles, top=top)
        return table.astype(object).where(table.notna(), None).to_dict("records")


def corrected(told: Reading, added: Reading, removed: set[str]) -> Reading:
    """What is added is held, whatever the text says. A tag is removed by the name that it shows."""
    held = set(added.held)

    def is_kept(own: Named) -> bool:
        return (own.item or own.typed) not in removed and own.item not in held

    names = [*filter(is_kept, told.names), *added.names]
    return dataclasses.replace(told, names=names)


def by_folded_name(names: Iterable[str]) -> list[tuple[str, str]]:
    return [(f" {folded(name)}", name) for name in names]


def completions(text: str, names: Sequence[tuple[str, str]]) -> list[str]:
    """The names that start so, and then those in which a later word does. Else the order holds."""
    start = f" {folded(text)}"
    matching = [own for own in names if start in own[0]]
    matching.sort(key=lambda own: not own[0].startswith(start))
    return unique(name for _, name in matching)[:COMPLETIONS]
