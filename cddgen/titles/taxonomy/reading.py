"""Reads whatever `--taxonomy` names."""

import pandas as pd

from cddgen.errors import UserError
from cddgen.files.passthrough import Table, whole_table
from cddgen.titles.taxonomy import onet
from cddgen.titles.taxonomy.columns import CODE_NAMES, TITLE_NAMES, Columns
from cddgen.titles.taxonomy.onet_download import locate
from cddgen.titles.taxonomy.release import Release, is_release, table_name
from cddgen.titles.taxonomy.table import from_table
from cddgen.titles.taxonomy.taxonomy import Taxonomy

# ESCO's tables end in their language, as occupations_en.csv does.
ESCO_OCCUPATIONS, ESCO_GROUPS = "occupations [a-z]{2}", "iscogroups [a-z]{2}"


def read_taxonomy(
    source: Table,
    encoding: str | None = None,
    sheet: str | None = None,
    columns: Columns | None = None,
) -> Taxonomy:
    """`source` is a table, a release of O*NET or ESCO, or the word "onet" to download that."""
    columns = columns or Columns()
    wanted = [*columns.names(), *CODE_NAMES, *TITLE_NAMES]
    if isinstance(source, pd.DataFrame) or not is_release(path := locate(source)):
        return from_table(whole_table(source, wanted, encoding, sheet), columns)

    if sheet is not None:
        raise UserError(f"--sheet is for workbooks, and {path} is not one.")
    release = Release(path, encoding)
    file = release.find(f"{onet.OCCUPATIONS}|{ESCO_OCCUPATIONS}") or release.find(ESCO_GROUPS)
    if file is None:
        raise UserError(
            f"{path} has neither O*NET's 'Occupation Data' nor ESCO's 'occupations_en' or the "
            "like, as a text, CSV or spreadsheet file. For your own taxonomy, give its file."
        )
    if table_name(file) != onet.OCCUPATIONS:
        return from_table(release.table(file, wanted), columns)
    if columns.names():
        raise UserError("O*NET's database has known columns, so it takes no option that names one.")
    return onet.read_onet(release, file)
