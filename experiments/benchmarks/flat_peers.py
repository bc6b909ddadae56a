"""The peers for whole tables, as a command: TabularARGN, and SDV's synthesizers.

It runs in the peers' own environment. Each item of a list becomes a column of 0 and 1.
"""

import argparse
import json
from pathlib import Path

import pandas as pd

ARGN = "TabularARGN"
TOOLS = (ARGN, "GaussianCopula", "TVAE", "CTGAN")
MOST_CODES = 30  # A column of numbers with no more values than this is left as a category.
TABLE = "table"


def flattened(table: pd.DataFrame) -> tuple[pd.DataFrame, dict[str, list[str]]]:
    """Also returns the items of each list."""
    columns: dict[str, pd.Series] = {}
    lists = {}
    for name, cells in table.items():
        numbers = pd.to_numeric(cells, errors="coerce")
        if cells.str.contains(";").any():
            flags = cells.str.get_dummies(";").astype(str)
            lists[name] = list(flags)
            columns |= {f"{name}_{place}": flags[item] for place, item in enumerate(flags)}
        elif numbers.notna().equals(cells != "") and numbers.nunique() > MOST_CODES:
            columns[name] = numbers
        else:
            columns[name] = cells
    return pd.DataFrame(columns), lists


def with_lists(flat: pd.DataFrame, lists: dict[str, list[str]]) -> pd.DataFrame:
    for name, items in lists.items():
        flags = [f"{name}_{place}" for place in range(len(items))]
        held = (flat[flags].astype(str) == "1").to_numpy()
        joined = [";".join(pd.Index(items)[row]) for row in held]
        flat = flat.drop(columns=flags).assign(**{name: joined})
    return flat


def fit_argn(flat: pd.DataFrame, flags: argparse.Namespace) -> None:
    from mostlyai import engine

    types = dict.fromkeys(flat, "TABULAR_CATEGORICAL")
    types |= dict.fromkeys(flat.select_dtypes("number"), "TABULAR_NUMERIC_AUTO")
    engine.set_random_state(flags.seed)
    engine.split(flat, tgt_encoding_types=types, workspace_dir=flags.workspace)
    engine.analyze(workspace_dir=flags.workspace)
    engine.encode(workspace_dir=flags.workspace)
    limit = {"max_training_time": flags.seconds / 60} if flags.seconds else {}
    engine.train(workspace_dir=flags.workspace, **limit)


def sample_argn(flags: argparse.Namespace) -> pd.DataFrame:
    from mostlyai import engine

    engine.set_random_state(flags.seed)
    engine.generate(sample_size=flags.rows, workspace_dir=flags.workspace)
    return pd.read_parquet(flags.workspace / "SyntheticData").replace("_RARE_", "")


def fit_sdv(flat: pd.DataFrame, flags: argparse.Namespace) -> None:
    import torch
    from sdv import single_table
    from sdv.metadata import Metadata

    columns = {name: {"sdtype": "categorical"} for name in flat}
    columns |= {name: {"sdtype": "numerical"} for name in flat.select_dtypes("number")}
    metadata = Metadata.load_from_dict({"tables": {TABLE: {"columns": columns}}})
    limit = {"epochs": flags.epochs} if flags.epochs and flags.tool != "GaussianCopula" else {}
    torch.manual_seed(flags.seed)
    synthesizer = getattr(single_table, f"{flags.tool}Synthesizer")(metadata, **limit)
    synthesizer.fit({TABLE: flat})
    synthesizer.save(flags.workspace / "synthesizer.pkl")


def sample_sdv(flags: argparse.Namespace) -> pd.DataFrame:
    from sdv.utils import load_synthesizer

    return load_synthesizer(flags.workspace / "synthesizer.pkl").sample(flags.rows)[TABLE]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("tool", choices=TOOLS)
    parser.add_argument("action", choices=("fit", "sample"))
    parser.add_argument("workspace", type=Path)
    parser.add_argument("file", type=Path, help="to learn from, or to write")
    parser.add_argument("--ignore", nargs="*", default=[], help="the columns of ids")
    parser.add_argument("--seconds", type=float, help="for TabularARGN's training alone")
    parser.add_argument("--epochs", type=int, help="for SDV's networks")
    parser.add_argument("--rows", type=int, default=50_000)
    parser.add_argument("--seed", type=int, default=0)
    flags = parser.parse_args()
    fit, sample = (fit_argn, sample_argn) if flags.tool == ARGN else (fit_sdv, sample_sdv)
    lists_file = flags.workspace / "lists.json"
    if flags.action == "fit":
        table = pd.read_csv(flags.file, dtype=str, keep_default_na=False)
        flat, lists = flattened(table.drop(columns=flags.ignore))
        flags.workspace.mkdir(parents=True, exist_ok=True)
        fit(flat, flags)
        lists_file.write_text(json.dumps(lists))
    else:
        flat = sample(flags)
        with_lists(flat, json.loads(lists_file.read_text())).to_csv(flags.file, index=False)


if __name__ == "__main__":
    main()
