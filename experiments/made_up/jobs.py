"""A made-up taxonomy, with postings and messy profiles to match."""

import numpy as np
import pandas as pd

from cddgen.text.misspelling import mistyped
from experiments.made_up import skills as made_up

# The first name is the main one. The last is kept out of the taxonomy, to be tested on.
NAMES = {
    "web developer": "front end developer;website programmer;php developer;web programmer",
    "java developer": "java programmer;android developer;j2ee engineer;java engineer",
    ".net developer": "c# programmer;dotnet engineer;asp.net developer;c# engineer",
    "data scientist": "statistician;machine learning engineer;data analyst;learning scientist",
    "data engineer": "etl developer;big data developer;pipeline engineer;etl engineer",
    "designer": "graphic artist;ux designer;illustrator;graphic designer",
}
FORMS = ("{}", "{}", "Senior {}", "Jr. {}", "{} (Remote)", "{} - Lisbon", "{}s", "{}, $70k")
SENTENCES = ("I have three years of experience with {}.", "Strong knowledge of {} is my asset.")
REGIONS = ("north", "south", "east", "west")


def code_of(profession: str) -> str:
    return f"{list(NAMES).index(profession) + 1:03}"


def skills_of(profession: str) -> str:
    return ", ".join(dict.fromkeys(";".join(made_up.STACKS[profession]).split(";")))


def taxonomy() -> pd.DataFrame:
    rows = []
    for main, others in NAMES.items():
        code, group = code_of(main), "data" if "data" in main else "product"
        rows.append((code, main, group, f"Works with {skills_of(main)}."))
        rows += [(code, name, group, "") for name in others.split(";")[:-1]]
    return pd.DataFrame(rows, columns=["code", "title", "group", "description"])


def free_title(profession: str, rng: np.random.Generator) -> str:
    name = rng.choice([profession, *NAMES[profession].split(";")]).item()
    return rng.choice(FORMS).format(mistyped([name], 0.1, rng)[0].title())


def postings(count: int, seed: int = 0) -> pd.DataFrame:
    """Returns columns `title`, `description` and the true `code`."""
    rng = np.random.default_rng(seed)
    rows = [
        (free_title(label, rng), f"You will use {items.replace(';', ', ')}.", code_of(label))
        for label, items in made_up.profiles(count, seed).itertuples(index=False)
    ]
    return pd.DataFrame(rows, columns=["title", "description", "code"])


def in_prose(names: list[str]) -> str:
    *others, last = names
    return f"{', '.join(others)} and {last}" if others else last


def raw_profiles(count: int, seed: int = 0) -> pd.DataFrame:
    """Skills come as lists with typos in them, as sentences, as filler, or not at all."""
    rng, rows = np.random.default_rng(seed), []
    for label, items in made_up.profiles(count, seed).itertuples(index=False):
        skills, style = rng.permutation(items.split(";")).tolist(), rng.random()
        typed = [
            name.title() if rng.random() < 0.5 else name for name in mistyped(skills, 0.02, rng)
        ]
        listed, about = rng.choice([", ", "; ", " | "]).join(typed), ""
        sentence = rng.choice(SENTENCES).format(in_prose(skills))
        if style < 0.1:
            listed = sentence
        elif style < 0.2:
            listed, about = "SEE BELOW", f"I like to go the extra mile. {sentence}"
        elif style < 0.23:
            listed = ""
        rows.append((free_title(label, rng), listed, about, rng.choice(REGIONS)))
    return pd.DataFrame(rows, columns=["Job title", "Key skills", "About", "region"])
