"""The detection gap of TabularARGN with its own privacy option, and of MST, at one epsilon."""

import json
import shutil
from pathlib import Path

from cddgen.records.reader import read_like
from experiments.benchmarks.measure import arguments, files, measure
from experiments.benchmarks.private import ROWS, Detector


def main() -> None:
    parser = arguments(__doc__)
    parser.add_argument("--argn-python", help="has mostlyai-engine")
    parser.add_argument("--mst-python", help="has smartnoise-synth")
    parser.add_argument("--epsilon", type=float, default=4)
    parser.add_argument("--seconds", type=float, default=80, help="for TabularARGN's training")
    flags = parser.parse_args()
    if not (flags.argn_python or flags.mst_python):
        parser.error("Give the Python of one peer or both.")
    argn = flags.argn_python, Path(__file__).with_name("argn.py")
    mst = flags.mst_python, Path(__file__).with_name("mst.py")
    epsilon = f"--epsilon={flags.epsilon}"
    for name in flags.sets:
        (train, test), folder = files(flags.data, name), flags.workdir / "private_peers" / name
        shutil.rmtree(folder, ignore_errors=True)
        folder.mkdir(parents=True)
        detector, out, commands = Detector(train, test), folder / "rows.csv", {}
        if flags.mst_python:
            commands["MST"] = [[*mst, train, out, epsilon]]
        if flags.argn_python:
            commands["TabularARGN"] = [
                [*argn, "fit", folder / "argn", train, epsilon, "--seconds", flags.seconds],
                [*argn, "sample", folder / "argn", out, "--rows", ROWS],
            ]
        for tool, steps in commands.items():
            seconds = round(sum(measure(*step).seconds for step in steps))
            gap = detector.gap(read_like(out, detector.train.layout))
            print(
                json.dumps({"set": name, "tool": tool, "seconds": seconds, "gap": gap}), flush=True
            )


if __name__ == "__main__":
    main()
