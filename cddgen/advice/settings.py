"""The numbers that shape advice. docs/advice.md explains each."""

import dataclasses

from cddgen.errors import UserError
from cddgen.profiles.settings import ReadingSettings


@dataclasses.dataclass(frozen=True)
class AdviceSettings(ReadingSettings):
    # Reading.
    shortest_with_two_typos: int = 10
    fewest_skills: int = 3
    title_candidates: int = 5
    least_title_confidence: float = 0.2
    # Suggestions and reasons.
    least_goal_probability: float = 0.01
    profiles_per_profession: int = 2000
    required_skills: int = 10
    least_required_share: float = 0.05
    least_pointing_ratio: float = 1.5

    def __post_init__(self) -> None:
        for name in ("title_candidates", "profiles_per_profession", "required_skills"):
            if getattr(self, name) < 1:
                raise UserError(f"The setting {name} must be 1 or more.")
