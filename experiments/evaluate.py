"""Scores a saved step of an experiment from its work directory alone."""

import json
from collections.abc import Sequence
from pathlib import Path

from cddgen.cli.console import console
from cddgen.cli.options import Parser
from cddgen.errors import UserError, unknown
from cddgen.training.run import Run
from cddgen.training.run_record import RECORD
from experiments.support.workdir import experiment_named, saved_config


def main(argv: Sequence[str] | None = None) -> None:
    parser = Parser("python -m experiments.evaluate", description=__doc__)
    parser.add_argument("--workdir", type=Path, required=True, metavar="DIR")
    parser.add_argument("--run", metavar="METHOD", help="every method if left out")
    parser.add_argument("--step", type=int, metavar="N", help="the latest if left out")
    flags = parser.parse_args(argv)
    with console():
        config = saved_config(flags.workdir)
        records = sorted(flags.workdir.glob(f"*/**/{RECORD}"))
        runs = [(path.relative_to(flags.workdir).parts[0], Run(path.parent)) for path in records]
        methods = [name for name in dict(runs) if name in config]
        if flags.run:
            if flags.run not in methods:
                raise unknown("run", flags.run, methods)
            methods = [flags.run]
        elif flags.step is not None:
            saved = {method: run.steps() for method, run in runs}
            methods = [method for method in methods if flags.step in saved[method]]
            if not methods:
                raise UserError(f"No run saved step {flags.step}. The saved steps are {saved}.")
        score = experiment_named(config.experiment).score
        scores = {method: score(config, flags.workdir, method, flags.step) for method in methods}
        print(json.dumps(scores, indent=1))


if __name__ == "__main__":
    main()
