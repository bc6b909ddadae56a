"""The paper counts epochs, and the shared loop counts chunks of steps."""

import dataclasses
import math

LONGEST_CHUNK = 100


@dataclasses.dataclass(frozen=True)
class Epochs:
    """Passes over `rows` rows."""

    rows: int
    batch_size: int

    @property
    def epoch_steps(self) -> int:
        return math.ceil(self.rows / self.batch_size)

    @property
    def chunk_steps(self) -> int:
        return min(self.epoch_steps, LONGEST_CHUNK)

    def chunks(self, epochs: int) -> int:
        """Rounded up: a shorter last chunk would compile again."""
        return math.ceil(epochs * self.epoch_steps / self.chunk_steps)

    def steps(self, epochs: int) -> int:
        return self.chunks(epochs) * self.chunk_steps
