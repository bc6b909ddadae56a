"""A user's own answers, which win over the model's."""

from cddgen.errors import UserError
from cddgen.files.cells import tidy
from cddgen.files.passthrough import Table, texts
from cddgen.text.tokens import spelling
from cddgen.titles.tables import side_table
from cddgen.titles.taxonomy.soc import soc_code
from cddgen.titles.taxonomy.taxonomy import Occupations

NO_CODE_SPELLINGS = ("no code", "none")


def read_corrections(
    source: Table | None, occupations: Occupations, encoding: str | None = None
) -> dict[str, str]:
    """The code of each title, by its spelling: letter case and punctuation do not count.

    The code is empty where the cell is, or says "no code".
    """
    if source is None:
        return {}
    table = side_table(source, ["title", "code"], encoding, may_be_empty=True)
    known = {*occupations.codes, ""}
    corrections: dict[str, str] = {}
    for title, cell in zip(texts(table, "title"), texts(table, "code"), strict=True):
        words, code = spelling(title), tidy(cell)
        if code not in known and spelling(code) in NO_CODE_SPELLINGS:
            code = ""
        if code not in known and occupations.scheme == "soc" and (soc := soc_code(code)):
            code = soc.onet
        if code not in known:
            raise UserError(f"{title!r} is corrected to {cell!r}, which the taxonomy lacks.")
        if not (words or code):
            continue  # Such a title gets no code anyway.
        if not words:
            raise UserError(f"The correction to {cell!r} has no title.")
        earlier = corrections.setdefault(words, code)
        if earlier != code:
            raise UserError(f"{title!r} is corrected to both {earlier!r} and {code!r}.")
    return corrections
