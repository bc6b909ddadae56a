"""Time and peak memory of the largest jobs: wide sets, a huge sample and a long corpus."""

import json
import shutil
from pathlib import Path

from cddgen.files.text import stream_text, writing
from experiments.benchmarks.measure import CDDGEN, arguments, files, fit_command, measure


def main() -> None:
    parser = arguments(__doc__)
    parser.set_defaults(sets=["retail", "groceries"])
    parser.add_argument("--rows", nargs="+", type=int, default=[100_000, 10_000_000])
    parser.add_argument("--corpus", type=Path, help="train one epoch on it, and on ten copies")
    flags = parser.parse_args()
    folder, jobs = flags.workdir / "scale", {}
    shutil.rmtree(folder, ignore_errors=True)
    for name in flags.sets:
        jobs[f"fit {name}"] = fit_command(files(flags.data, name)[0], folder / name)
    for rows in flags.rows:
        sample = ["sample", folder / flags.sets[-1], "--rows", rows, "--out", folder / "out.csv"]
        jobs[f"sample {rows} of {flags.sets[-1]}"] = [*CDDGEN, *sample]
    for copies in (1, 10) if flags.corpus else ():
        with writing(text := folder / f"text{copies}.txt") as stream:
            for _ in range(copies):
                stream.writelines(stream_text(flags.corpus))
        # With ten copies every word passes the minimum count, so the tables are at their largest.
        train = ["words", "train", text, "--set=epochs=1", "--set=mimic_epochs=1"]
        jobs[f"words train, {copies} copies"] = [*CDDGEN, *train, "--out", text.with_suffix("")]
    for job, command in jobs.items():
        print(json.dumps({"job": job, **vars(measure(*command))}), flush=True)


if __name__ == "__main__":
    main()
