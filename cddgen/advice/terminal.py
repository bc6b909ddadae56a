"""One person's answer as lines for the terminal."""

from collections.abc import Iterable

from cddgen.advice.answer import Answer
from cddgen.sets.suggestions import Candidate


def as_lines(answer: Answer) -> list[str]:
    lines = [f"Read {own.typed} as {', '.join(own.items)}." for own in answer.reworded]
    if answer.title:
        lines.append(f"Read {answer.title.typed} as {answer.title.value}.")
    if answer.unrecognized:
        lines.append(f"Not recognized: {', '.join(answer.unrecognized)}.")
    for label, values in answer.suggestion.labels.items():
        lines += [f"Likeliest {label}:", *with_percentages(values)]
    return [*lines, "To add next:", *with_percentages(answer.suggestion.items)]


def with_percentages(candidates: Iterable[Candidate]) -> list[str]:
    return [f"{own.probability:8.1%}  {own.name or '(none)'}" for own in candidates]
