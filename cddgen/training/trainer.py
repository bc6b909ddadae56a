"""One config applied to one data set: every model is trained, resumed and read back this way."""

import contextlib
import dataclasses
import logging
from collections.abc import Callable, Sequence
from pathlib import Path

from jaxtyping import PyTree
from ml_collections import ConfigDict

from cddgen.errors import UserError
from cddgen.settings import FORMAT_VERSION, Presets
from cddgen.training import devices
from cddgen.training.loop import train
from cddgen.training.phase import Phase
from cddgen.training.run import Run
from cddgen.training.run_record import DamagedRun, RunRecord

log = logging.getLogger("cddgen")


@dataclasses.dataclass(frozen=True, kw_only=True)
class Trainer[Result]:
    """Trains in the shared loop, and exports the last state or a saved one.

    Attributes:
        presets: Where `config` came from. They migrate the config of a stored run.
        data_digest: A run resumes only on the data that it began with.
        start: Makes the first state. It is a call, so that nothing keeps that state in memory.
        export: Turns a training state into the result, such as a model.
    """

    presets: Presets
    config: ConfigDict
    data_digest: str
    phases: Sequence[Phase]
    start: Callable[[], PyTree]
    export: Callable[[PyTree], Result]

    def run(self, workdir: Path | None, *, restart: bool = False, progress: bool = True) -> Result:
        """Trains as a run in `workdir`, or without writing anything.

        A run that is there is resumed. One that differs or is damaged is refused, or with
        `restart` it is replaced.
        """
        run = None if workdir is None else Run(workdir)
        with contextlib.ExitStack() as stack:
            with devices.together():
                if run and devices.is_leader():
                    stack.enter_context(run.locked())
                    if not self._resumes(run, restart):
                        run.begin(self._record())
            state = train(self.phases, self.start(), self.config.seed, run, progress=progress)
        return self.export(state)

    def at(self, workdir: Path, step: int | None = None) -> Result:
        """The result as it was at a saved step of the run in `workdir`, or at the last."""
        if not self.phases and step is None:
            return self.export(self.start())
        return self.export(Run(workdir).restore(self.start(), step)[0])

    def _record(self) -> RunRecord:
        return RunRecord(self.config.to_dict(), self.data_digest)

    def _resumes(self, run: Run, restart: bool) -> bool:
        if not run.steps():
            return False
        try:
            stored = RunRecord.read(run.directory)
            changed = stored.migrated(self.presets).differences(self._record())
            if restart and not changed:
                run.restore(self.start())  # Only reading it shows whether it is whole.
        except DamagedRun:
            if restart:
                return False
            raise
        if changed and not restart:
            raise UserError(
                f"{run.directory} holds a run that differs in {', '.join(changed)}. "
                "Repeat that run's command to resume it, delete it, or choose another place."
            )
        if stored.format_version < FORMAT_VERSION and not restart:
            log.info("An earlier cddgen began %s, so its settings apply.", run.directory)
        return not changed
