"""word2vec's file formats: text both ways, and binary to read."""

import itertools
import re
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import IO

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from jaxtyping import Float

from cddgen.errors import UserError
from cddgen.files.text import file_type, lines_of, reading, stream_text

MOST_DIMENSIONS = 4096
LONGEST_NAME = 2**16
Row = tuple[str, Float[np.ndarray, " dimensions"]]


def write_header(stream: IO[str], rows: int, dimensions: int) -> None:
    stream.write(f"{rows} {dimensions}\n")


def write_rows(stream: IO[str], names: Sequence[str], vectors: Float[np.ndarray, "rows _"]) -> None:
    """Every kind of space becomes "_", and so does an empty name: the format splits at spaces."""
    numbers = pa.array(vectors.ravel()).cast(pa.string())
    offsets = np.arange(len(vectors) + 1, dtype=np.int32) * vectors.shape[1]
    texts = pc.binary_join(pa.ListArray.from_arrays(offsets, numbers), " ").to_pylist()
    safe = (re.sub(r"\s", "_", name) or "_" for name in names)
    stream.writelines(f"{name} {text}\n" for name, text in zip(safe, texts, strict=True))


def text_rows(path: Path, encoding: str | None) -> Iterator[Row]:
    """The header may be missing, as in GloVe's files."""
    lines: Iterator[str] = filter(str.strip, lines_of(stream_text(path, encoding)))
    first = next(lines, "")
    cells, promised = first.split(), None
    if len(cells) == 2 and all(map(str.isdigit, cells)):
        promised, dimensions = map(int, cells)
    else:
        lines, dimensions = itertools.chain([first], lines), len(cells) - 1
    require_size(dimensions)
    count = 0
    for count, line in enumerate(lines, 1):
        name, *numbers = line.rsplit(None, dimensions)
        if len(numbers) == dimensions - 1 and line[0].isspace():
            continue  # Its word is a space of some kind.
        if len(numbers) != dimensions:
            raise ValueError(f"row {count} has {len(numbers)} numbers, not {dimensions}")
        yield name, np.array(numbers, np.float32)
    if promised is not None and count < promised:
        raise ValueError(f"it ends after {count:,} of its {promised:,} rows")


def binary_rows(path: Path) -> Iterator[Row]:
    with reading(path) as stream:
        rows, dimensions = map(int, stream.readline(LONGEST_NAME).split())
        require_size(dimensions)
        for _ in range(rows):
            letters = itertools.islice(iter(lambda: stream.read(1), b" "), LONGEST_NAME)
            name = b"".join(letters).decode(errors="replace").strip()
            yield name, np.frombuffer(stream.read(4 * dimensions), "<f4", dimensions)


def require_size(dimensions: int) -> None:
    if not 1 < dimensions <= MOST_DIMENSIONS:
        raise ValueError(f"a row should be a word and 2 to {MOST_DIMENSIONS:,} numbers")


def read_rows(path: Path, encoding: str | None = None) -> Iterator[Row]:
    try:
        for name, vector in (
            binary_rows(path) if file_type(path) == ".bin" else text_rows(path, encoding)
        ):
            if not np.isfinite(vector).all():
                raise ValueError(f"the vector of {name!r} is not finite")
            yield name, vector
    except UserError:
        raise
    except ValueError as error:
        raise UserError(f"Cannot read {path} as word2vec vectors: {error}.") from None
