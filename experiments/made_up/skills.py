"""Made-up skill profiles, for running the experiments and the tests without any download."""

import numpy as np
import pandas as pd

# A profile takes one or two stacks of its profession, and most of the skills of each.
STACKS = {
    "web developer": [
        "javascript;react;redux;css;html",
        "javascript;vue;sass;css;html",
        "php;laravel;mysql;apache",
    ],
    "java developer": [
        "java;spring;hibernate;maven",
        "java;kotlin;android;gradle",
        "sql;oracle;jdbc",
    ],
    ".net developer": ["c#;asp.net;iis;sql server", "c#;wpf;xaml;linq", "azure;powershell;bicep"],
    "data scientist": [
        "python;pandas;scikit-learn;statistics",
        "r;tidyverse;shiny;statistics",
        "python;jax;deep learning;cuda",
    ],
    "data engineer": ["scala;spark;hadoop;hive", "python;airflow;dbt;sql", "kafka;flink;java"],
    "designer": ["figma;prototyping;user research", "photoshop;illustrator;indesign", "css;html"],
}
GENERAL = ["git", "agile", "linux", "docker", "excel", "jira", "communication", "testing"]


def profiles(count: int, seed: int = 0) -> pd.DataFrame:
    """Returns columns `label` and `items`."""
    rng, rows = np.random.default_rng(seed), []
    for profession in rng.choice(list(STACKS), count).tolist():
        stacks = rng.permutation(STACKS[profession])[: rng.integers(1, 3)]
        first, *others = ";".join(stacks).split(";")
        skills = {first, *(skill for skill in others if rng.random() < 0.8)}
        skills |= {skill for skill in GENERAL if rng.random() < 0.15}
        rows.append((profession, ";".join(sorted(skills))))
    return pd.DataFrame(rows, columns=["label", "items"])
