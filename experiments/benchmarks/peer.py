"""Fits and samples beside TabularARGN, which trains for twice as long as our command takes."""

import json
import shutil
import sys
from pathlib import Path

import cddgen
from experiments.benchmarks.measure import CDDGEN, arguments, files, fit_command, measure

ROWS = 50_000


def main() -> None:
    parser = arguments(__doc__)
    parser.add_argument("--peer-python", default=sys.executable, help="has mostlyai-engine")
    parser.add_argument(
        "--uncapped", nargs="*", default=["skills"], help="also run to its own stop"
    )
    flags = parser.parse_args()
    peer = flags.peer_python, Path(__file__).with_name("argn.py")
    for name in flags.sets:
        (train, test), folder = files(flags.data, name), flags.workdir / "peer" / name
        shutil.rmtree(folder, ignore_errors=True)
        folder.mkdir(parents=True)
        out, ours = folder / "cddgen.csv", folder / "cddgen"
        fit = measure(*fit_command(train, ours))
        costs = {"cddgen": (fit, measure(*CDDGEN, "sample", ours, "--rows", ROWS, "--out", out))}
        limits = {"argn": ["--seconds", 2 * fit.seconds]}
        for tool, limit in (
            limits | {"argn_uncapped": []} if name in flags.uncapped else limits
        ).items():
            costs[tool] = (
                measure(*peer, "fit", folder / tool, train, *limit),
                measure(*peer, "sample", folder / tool, folder / f"{tool}.csv", "--rows", ROWS),
            )
        for tool, (fit, sample) in costs.items():
            gap = cddgen.evaluate(train, test, synthetic=folder / f"{tool}.csv")["gap"]
            row = {"set": name, "tool": tool, "fit": vars(fit), "sample": vars(sample), "gap": gap}
            print(json.dumps(row), flush=True)


if __name__ == "__main__":
    main()
