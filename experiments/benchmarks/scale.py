"""Time and peak memory of each command and Python call, on small and large jobs."""

import json
import shutil
import sys

from experiments.benchmarks.measure import CDDGEN, arguments, files, fit_command, measure


def main() -> None:
    parser = arguments(__doc__)
    parser.add_argument("--rows", nargs="+", type=int, default=[100, 50_000, 1_000_000])
    parser.add_argument("--keep", action="store_true", help="reuse a model of an earlier run")
    flags = parser.parse_args()
    print(json.dumps({"job": "--help", **vars(measure(*CDDGEN, "--help"))}))
    for name in flags.sets:
        (train, test), folder = files(flags.data, name), flags.workdir / "scale" / name
        model, out = folder / "model", folder / "out.csv"
        jobs = {}
        if not (flags.keep and model.exists()):
            shutil.rmtree(folder, ignore_errors=True)
            jobs["fit"] = fit_command(train, model)
        for rows in flags.rows:
            jobs[f"sample {rows}"] = [*CDDGEN, "sample", model, "--rows", rows, "--out", out]
        call = "import sys, cddgen; cddgen.load(sys.argv[1]).sample(50_000)"
        jobs["Model.sample 50000"] = [sys.executable, "-c", call, model]
        jobs["suggest one"] = [*CDDGEN, "suggest", model]
        jobs["suggest test file"] = [*CDDGEN, "suggest", model, test, "--out", out]
        scored = ["--train", train, "--test", test, "--model", model, "--out", folder / "page.html"]
        jobs["evaluate"] = [*CDDGEN, "evaluate", *scored]
        for job, command in jobs.items():
            print(json.dumps({"set": name, "job": job, **vars(measure(*command))}), flush=True)


if __name__ == "__main__":
    main()
