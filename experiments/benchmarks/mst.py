"""The peer MST, as a command. It runs in an environment with smartnoise-synth.

MST takes about a hundred columns, so it gets the label and the commonest items as 0/1 columns.
Each other item is a coin flip at its exact rate. Neither that choice nor those rates are charged
to its budget, which favours the peer.
"""

import argparse
from pathlib import Path

import numpy as np
import pandas as pd
from snsynth import Synthesizer

COLUMNS = 100
ROWS = 10_000


def synthesize(train: Path, epsilon: float, delta: float) -> pd.DataFrame:
    table = pd.read_csv(train, dtype=str, keep_default_na=False)
    items = table.pop("items").str.split(";").explode()
    rates = items.value_counts() / len(table)
    common, others = rates.index[:COLUMNS], rates[COLUMNS:]
    flags = pd.crosstab(items.index, pd.Categorical(items, common), dropna=False)
    table[list(common)] = flags.reindex(table.index, columns=common, fill_value=0).to_numpy()

    peer = Synthesizer.create("mst", epsilon=epsilon, delta=delta)
    peer.fit(table, categorical_columns=list(table), preprocessor_eps=0.0)
    made = peer.sample(ROWS)
    flips = np.random.default_rng(0).random((ROWS, len(others))) < others.to_numpy()
    held = np.hstack([made[common].to_numpy(bool), flips])
    return made.drop(columns=common).assign(items=[";".join(rates.index[row]) for row in held])


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("train", type=Path)
    parser.add_argument("out", type=Path)
    parser.add_argument("--epsilon", type=float, default=4)
    parser.add_argument("--delta", type=float, default=1e-6)
    flags = parser.parse_args()
    synthesize(flags.train, flags.epsilon, flags.delta).to_csv(flags.out, index=False)
