"""Scores how `suggest` reads made-up profiles: the skills held, denied and wished for."""

import argparse
import collections
import json
import tomllib
from collections.abc import Iterable
from pathlib import Path

import cddgen
from cddgen.text.word_lists import between_commas, lines_of

LABELS = Path(__file__).with_name("labels") / "advice"
COLUMNS = {"held": "recognized_items", "denied": "denied_items", "wished": "wished_items"}


def labelled_profiles(half: str) -> list[dict]:
    return tomllib.loads((LABELS / f"{half}.toml").read_text("utf-8"))["profiles"]


def model_of_labelled_skills() -> cddgen.Model:
    """Only its vocabulary matters to reading."""
    skills = [name for line in lines_of(LABELS / "skills.txt") for name in between_commas(line)]
    return cddgen.fit([skills] * 5, preset="independent", progress=False)


def read(model: cddgen.Model, profiles: list[dict]) -> list[dict[str, set[str]]]:
    advice = cddgen.suggest(model, [[own["text"]] for own in profiles], top=1)
    return [
        {stance: set(row[column].split(";")) - {""} for stance, column in COLUMNS.items()}
        for row in advice.to_dict("records")
    ]


def scores(pairs: Iterable[tuple[set[str], set[str]]]) -> dict[str, float]:
    """From what was read and what was labelled, over all the skills of all the profiles."""
    counts = collections.Counter[str]()
    for found, labelled in pairs:
        counts.update(right=len(found & labelled), read=len(found), labelled=len(labelled))
    return {
        "labelled": counts["labelled"],
        "precision": round(counts["right"] / max(counts["read"], 1), 3),
        "recall": round(counts["right"] / max(counts["labelled"], 1), 3),
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--half", choices=("tuning", "held_out"), default="held_out")
    parser.add_argument("--mistakes", action="store_true", help="list them too")
    options = parser.parse_args()

    profiles = labelled_profiles(options.half)
    readings = list(zip(read(model_of_labelled_skills(), profiles), profiles, strict=True))
    for stance in COLUMNS:
        pairs = [(found[stance], set(own.get(stance, ()))) for found, own in readings]
        print(json.dumps({"stance": stance, **scores(pairs)}))
        for (found, labelled), own in zip(pairs, profiles, strict=True):
            if options.mistakes and found != labelled:
                print(
                    f"  {own['text'][:40]!r}: extra {found - labelled}, missed {labelled - found}"
                )
    for key in ("form", "field"):
        for value in sorted({own[key] for own in profiles}):
            pairs = [
                (found["held"], set(own["held"])) for found, own in readings if own[key] == value
            ]
            print(json.dumps({"stance": "held", key: value, **scores(pairs)}))


if __name__ == "__main__":
    main()
