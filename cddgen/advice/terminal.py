"""One person's answer as lines for the terminal."""

from collections.abc import Iterable, Iterator

from cddgen.advice.answer import Answer, Occupation
from cddgen.advice.reasons import Reasons
from cddgen.sets.suggestions import Candidate
from cddgen.titles.taxonomy.onet import CREDIT


def as_lines(answer: Answer, reasons: Reasons | None = None) -> list[str]:
    lines = list(what_was_understood(answer))
    pointers = {own.name: own.pointing_skills for own in reasons.professions} if reasons else {}
    for label, values in answer.suggestion.labels.items():
        lines += [f"Likeliest {label}:"] if values else []
        for value in values:
            why = ", ".join(pointers.get(value.name, ()))
            lines.append(with_percentage(value) + (f" (from {why})" if why else ""))
    if answer.suggestion.items:
        lines += ["To add next:", *map(with_percentage, answer.suggestion.items)]
    if answer.occupation:
        lines += from_onet(answer.occupation)
    return lines + list(requirements(reasons) if reasons else ())


def what_was_understood(answer: Answer) -> Iterator[str]:
    reading, title = answer.reading, answer.title
    for own in reading.reworded:
        if own.typed.casefold() != own.item.casefold():
            yield f"Read {own.typed} as {own.item}."
    if title and title.typed != title.value:
        meant = answer.occupation.title if answer.occupation else title.value
        yield f"Read {title.typed} as {meant}." if meant else f"The model lacks {title.typed}."
    yield from listed("Held", reading.held)
    yield from listed("Not held", reading.denied)
    yield from listed("Wished for", reading.wished)
    yield from listed("Not recognized", reading.unrecognized)
    has_advice = answer.suggestion.items or answer.occupation
    if answer.understood == "nothing" and not has_advice:
        yield "Nothing that is held was recognized, so there is no advice."
    elif answer.understood == "little":
        yield "Little was recognized, so the advice is only a rough guide."


def requirements(reasons: Reasons) -> Iterator[str]:
    if (plan := reasons.plan) and plan.required:
        yield f"How much of {plan.profession.name} holds its usual skills (fit {plan.fit:.0%}):"
        for own in plan.required:
            share = "few" if own.share is None else f"{own.share:.0%}"
            yield f"{share:>8}  {own.name}" + (" (held)" if own.held else "")
    yield from listed("These only go with what is held", reasons.companions)


def from_onet(occupation: Occupation) -> Iterator[str]:
    yield f"From O*NET, not the model: {occupation.title} ({occupation.code})"
    yield from listed("Preparation", filter(None, [occupation.preparation]))
    yield from listed("Technologies held", (t.name for t in occupation.technologies if t.held))
    yield from listed("To learn", (t.name for t in occupation.technologies if not t.held))
    if occupation.tasks:
        yield from ["Tasks:", *(f"  {task}" for task in occupation.tasks)]
    if occupation.related:
        yield from ["Related occupations:", *(f"  {title}" for title in occupation.related)]
    yield CREDIT


def listed(heading: str, names: Iterable[str]) -> list[str]:
    text = ", ".join(names)
    return [f"{heading}: {text}."] if text else []


def with_percentage(candidate: Candidate) -> str:
    return f"{candidate.probability:8.1%}  {candidate.name or '(none)'}"
