"""The checker of annotations under pytest. NumPy's scalars count as numbers."""

import numpy as np
from beartype import BeartypeConf, FrozenDict, beartype

NUMBERS = {int: int | np.integer, float: float | int | np.floating, bool: bool | np.bool_}
checked = beartype(conf=BeartypeConf(hint_overrides=FrozenDict(NUMBERS)))
