"""cddgen learns from discrete records: correlated sets, any string's vector, and job titles."""

from typing import TYPE_CHECKING

from cddgen.errors import UserError
from cddgen.lazy import on_first_use

if TYPE_CHECKING:
    from cddgen import profiles, titles, words
    from cddgen.advice.suggesting import suggest
    from cddgen.advice.web.serving import serve
    from cddgen.sets.fitting import fit
    from cddgen.sets.model import Model, load
    from cddgen.sets.reports.evaluation import evaluate
    from cddgen.sets.synthesis import synthesize

__all__ = [
    "Model",
    "UserError",
    "evaluate",
    "fit",
    "load",
    "profiles",
    "serve",
    "suggest",
    "synthesize",
    "titles",
    "words",
]
__version__ = "0.3.0"
__getattr__ = on_first_use(
    __name__,
    Model="sets.model",
    load="sets.model",
    fit="sets.fitting",
    suggest="advice.suggesting",
    serve="advice.web.serving",
    evaluate="sets.reports.evaluation",
    synthesize="sets.synthesis",
    profiles="profiles",
    titles="titles",
    words="words",
)


def __dir__() -> list[str]:
    return __all__
