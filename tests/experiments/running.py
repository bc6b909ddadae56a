import json

from experiments import evaluate
from experiments.support import launch


def start(name, workdir, *flags):
    launch.main(name, "", ["--config", f"configs/{name}.py:smoke", f"--workdir={workdir}", *flags])
    return json.loads((workdir / "results.json").read_bytes())


def scored(capsys, workdir, *flags):
    capsys.readouterr()
    evaluate.main([f"--workdir={workdir}", *flags])
    return json.loads(capsys.readouterr().out)
