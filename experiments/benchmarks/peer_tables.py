"""Whole tables beside TabularARGN, which trains for twice as long as our command takes, and SDV."""

import json
import shutil
import sys
from pathlib import Path

from experiments.benchmarks.flat_peers import ARGN, TOOLS
from experiments.benchmarks.measure import CDDGEN, arguments, measure
from experiments.benchmarks.tables import READING, table_files, table_scores

ROWS = 50_000


def main() -> None:
    parser = arguments(__doc__)
    parser.set_defaults(sets=["developers", "stays"])
    parser.add_argument("--peer-python", default=sys.executable, help="has the peers")
    parser.add_argument("--peers", nargs="+", default=TOOLS, choices=TOOLS)
    parser.add_argument("--epochs", type=int, default=300, help="for SDV's networks")
    parser.add_argument("--seeds", nargs="+", type=int, default=[0, 1, 2])
    flags = parser.parse_args()
    peer = flags.peer_python, Path(__file__).with_name("flat_peers.py")
    for name in flags.sets:
        train = table_files(flags.data, name)[0]
        keys = [f"--{option}={column}" for option, column in READING[name].items()]
        for seed in flags.seeds:
            folder = flags.workdir / "peer_tables" / f"{name}-{seed}"
            shutil.rmtree(folder, ignore_errors=True)
            seeded, ours = f"--seed={seed}", folder / "cddgen"
            drawing = [seeded, "--rows", ROWS]
            fit = measure(*CDDGEN, "fit", train, "--all-columns", *keys, seeded, "--out", ours)
            sample = measure(*CDDGEN, "sample", ours, *drawing, "--out", f"{ours}.csv")
            options = [seeded, "--ignore", *READING[name].values()]
            limits = {ARGN: ["--seconds", 2 * fit.seconds]}
            for tool in ("cddgen", *flags.peers):
                out = folder / f"{tool}.csv"
                if tool != "cddgen":
                    limit = limits.get(tool, ["--epochs", flags.epochs])
                    fit = measure(*peer, tool, "fit", folder / tool, train, *options, *limit)
                    sample = measure(*peer, tool, "sample", folder / tool, out, *drawing)
                scores = table_scores(flags.data, name, out)
                costs = {"fit": vars(fit), "sample": vars(sample)}
                row = {"set": name, "seed": seed, "tool": tool, **costs, **scores}
                print(json.dumps(row), flush=True)


if __name__ == "__main__":
    main()
