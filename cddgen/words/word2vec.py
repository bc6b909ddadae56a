"""word2vec's file formats: text both ways, and binary to read."""

import itertools
import re
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import IO

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from jaxtyping import Float

from cddgen.errors import UserError
from cddgen.files.text import lines_of, name_of, reading, stream_text

MOST_DIMENSIONS = 4096
LONGEST_NAME = 2**16
HEAD_BYTES = 2**18  # Enough for the header and the longest first row.
FASTTEXT_MAGIC = (793712314).to_bytes(4, "little")
NOT_PLAIN_TEXT = re.compile(rb"[^\t\n\r -~]")
ENDS_IN_A_FRACTION = re.compile(r"\s-?\d+\.\d+(e-?\d+)?$")

Vector = Float[np.ndarray, " dimensions"]
Wanted = Callable[[str], bool]


def write_header(stream: IO[str], rows: int, dimensions: int) -> None:
    stream.write(f"{rows} {dimensions}\n")


def write_rows(stream: IO[str], names: Sequence[str], vectors: Float[np.ndarray, "rows _"]) -> None:
    """Every kind of space becomes "_", and so does an empty name: the format splits at spaces."""
    numbers = pa.array(vectors.ravel()).cast(pa.string())
    offsets = np.arange(len(vectors) + 1, dtype=np.int32) * vectors.shape[1]
    texts = pc.binary_join(pa.ListArray.from_arrays(offsets, numbers), " ").to_pylist()
    safe_names = (re.sub(r"\s", "_", name) or "_" for name in names)
    stream.writelines(f"{name} {text}\n" for name, text in zip(safe_names, texts, strict=True))


def read_rows(
    path: Path, wanted: Wanted, encoding: str | None = None
) -> Iterator[tuple[str, Vector]]:
    """The name and vector of each row that is `wanted`. Other rows' numbers are not parsed."""
    rows = binary_rows(path, wanted) if is_binary(path) else text_rows(path, wanted, encoding)
    try:
        for name, vector in rows:
            if not np.isfinite(vector).all():
                raise ValueError(f"the vector of {name!r} is not finite")
            yield name, vector
    except UserError:
        raise
    except ValueError as error:
        raise UserError(f"Cannot read {name_of(path)} as word2vec vectors: {error}.") from None


def is_binary(path: Path) -> bool:
    """Both formats go by any name, so the first row decides. A pipe is read once, as text."""
    if not path.is_file():
        return False
    with reading(path) as stream:
        head = stream.read(HEAD_BYTES)
    if head.startswith(FASTTEXT_MAGIC):
        raise UserError(
            f"{path} is a fastText binary model, which cddgen does not read. "
            "Give its .vec file, which fastText writes beside it."
        )
    header, _, body = head.partition(b"\n")
    sizes = header.split()
    if len(sizes) != 2 or not all(map(bytes.isdigit, sizes)):
        return False
    dimensions = int(sizes[1])
    fields = body.lstrip().partition(b"\n")[0].split()
    if len(fields) > dimensions and not NOT_PLAIN_TEXT.search(b"".join(fields[-dimensions:])):
        return False
    # What is left may still be a faulty row of text, which the text reader explains best.
    first_vector = body.partition(b" ")[2][: 4 * dimensions]
    return bool(NOT_PLAIN_TEXT.search(first_vector))


def text_rows(path: Path, wanted: Wanted, encoding: str | None) -> Iterator[tuple[str, Vector]]:
    """The header may be missing, and a name may hold spaces, as in GloVe's files."""
    lines: Iterator[str] = filter(str.strip, lines_of(stream_text(path, encoding)))
    first = next(lines, "")
    cells, promised = first.split(), 0
    if len(cells) == 2 and all(map(str.isdigit, cells)):
        promised, dimensions = map(int, cells)
    else:
        lines, dimensions = itertools.chain([first], lines), len(cells) - 1
    require_size(dimensions)
    count = 0
    for count, line in enumerate(lines, 1):
        name, *numbers = line.rsplit(None, dimensions)
        if len(numbers) == dimensions - 1 and line[0].isspace():  # Its word is a kind of space.
            name, numbers = "", [name, *numbers]
        if len(numbers) < dimensions:
            raise ValueError(f"row {count} has {len(numbers)} numbers, not {dimensions}")
        if ENDS_IN_A_FRACTION.search(name):
            raise ValueError(f"row {count} has more than {dimensions} numbers")
        if wanted(name := name.strip()):
            yield name, np.array(numbers, np.float32)
    if count < promised:
        raise ValueError(f"it ends after {count:,} of its {promised:,} rows")


def binary_rows(path: Path, wanted: Wanted) -> Iterator[tuple[str, Vector]]:
    with reading(path) as stream:
        promised, dimensions = map(int, stream.readline().split())
        require_size(dimensions)
        for count in range(promised):
            name, numbers = read_name(stream.read), stream.read(4 * dimensions)
            if len(numbers) < 4 * dimensions:
                raise ValueError(f"it ends after {count:,} of its {promised:,} rows")
            if wanted(name):
                yield name, np.frombuffer(numbers, "<f4")


def read_name(read: Callable[[int], bytes]) -> str:
    """Reads up to the space that ends a name."""
    name = bytearray()
    while (byte := read(1)) not in (b" ", b""):
        name += byte
        if len(name) > LONGEST_NAME:
            raise ValueError(f"a name is longer than {LONGEST_NAME:,} bytes")
    return name.decode(errors="replace").strip()


def require_size(dimensions: int) -> None:
    if not 1 < dimensions <= MOST_DIMENSIONS:
        raise ValueError(f"a row should be a word and 2 to {MOST_DIMENSIONS:,} numbers")
