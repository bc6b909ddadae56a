"""The peer, TabularARGN, as a command. It runs in an environment with the `benchmark` extra.

A set is a sequence of items in alphabetical order, and its label is the sequence's context.
"""

import argparse
from pathlib import Path

import pandas as pd
from mostlyai import engine
from mostlyai.engine.domain import DifferentialPrivacyConfig

CATEGORICAL = "TABULAR_CATEGORICAL"
DELTA = 1e-6


def fit(train: Path, workspace: Path, seconds: float | None, epsilon: float | None) -> None:
    table = pd.read_csv(train, dtype=str, keep_default_na=False).rename_axis("id").reset_index()
    items = table[["id"]].assign(item=table["items"].str.split(";")).explode("item")
    context = table.drop(columns="items")
    engine.set_random_state(0)
    engine.split(
        tgt_data=items.reset_index(drop=True),
        ctx_data=context,
        tgt_context_key="id",
        ctx_primary_key="id",
        tgt_encoding_types={"item": CATEGORICAL},
        ctx_encoding_types=dict.fromkeys(context.columns[1:], CATEGORICAL),
        model_type="TABULAR",
        workspace_dir=workspace,
    )
    privacy = epsilon and DifferentialPrivacyConfig(max_epsilon=epsilon, delta=DELTA)
    engine.analyze(workspace_dir=workspace, differential_privacy=privacy)
    engine.encode(workspace_dir=workspace)
    limit = {"max_training_time": seconds / 60} if seconds else {}
    engine.train(workspace_dir=workspace, differential_privacy=privacy, **limit)
    context.to_parquet(workspace / "context.parquet")


def sample(workspace: Path, rows: int, out: Path) -> None:
    """Labels are drawn from the real ones, which spares the peer a second model."""
    context = pd.read_parquet(workspace / "context.parquet")
    context = context.sample(rows, replace=True, random_state=0, ignore_index=True)
    context["id"] = context.index
    engine.set_random_state(0)
    engine.generate(ctx_data=context, workspace_dir=workspace)
    items = pd.read_parquet(workspace / "SyntheticData").query("item != '_RARE_'")
    joined = items.groupby("id")["item"].agg(";".join)
    context.assign(items=joined.reindex(context["id"], fill_value="")).drop(columns="id").to_csv(
        out, index=False
    )


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("action", choices=("fit", "sample"))
    parser.add_argument("workspace", type=Path)
    parser.add_argument("file", type=Path, help="to learn from, or to write")
    parser.add_argument("--seconds", type=float, help="for training alone, after preparation")
    parser.add_argument("--epsilon", type=float, help="train with its own privacy option")
    parser.add_argument("--rows", type=int, default=50_000)
    flags = parser.parse_args()
    if flags.action == "fit":
        fit(flags.file, flags.workspace, flags.seconds, flags.epsilon)
    else:
        sample(flags.workspace, flags.rows, flags.file)
