"""Goes once titles/onet.py reads its files with `whole_table`."""

from cddgen.files.grid import Grid


def Sheets(name: str, sheets: dict[str, list[list[str]]]) -> Grid:
    return Grid.of(name, sheets[""], "\t")
