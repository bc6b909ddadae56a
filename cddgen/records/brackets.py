"""Lists in brackets, as JSON, Python, NumPy, R, Spark and PostgreSQL write them."""

import ast
import json
import re
from collections.abc import Callable, Sequence

from cddgen.errors import UserError
from cddgen.files.cells import as_text

JSON, PYTHON, NUMPY, POSTGRES, BARE = "<json>", "<python>", "<numpy>", "<postgres>", "<bare>"
CALL = re.compile(r"(?:frozenset|set|list|array|c|WrappedArray|character)\((.*)\)", re.DOTALL)
DTYPE = re.compile(r",\s*dtype=[^,\]]*\Z")
QUOTED = re.compile(r""""(?:[^"\\]|\\.)*+"|'(?:[^'\\]|\\.)*+'""", re.DOTALL)
ENTRY = re.compile(
    rf"(?:np\.str_\(|[ub])?(?P<quoted>{QUOTED.pattern})\)?(?=[\s,]|\Z)|(?P<bare>[^,\s][^,]*)",
    re.DOTALL,
)
NUMPY_NUMBER = re.compile(r"np\.\w+\((.*)\)")
NUMBERS = re.compile(r"[-\d.\s]+")
NOTHING = {"None", "NULL", "null", "nan", "NaN", "<NA>"}
NEEDS_QUOTES = re.compile(r'[\s,{}"\\]|\Anull\Z', re.IGNORECASE)


def inside(text: str) -> str | None:
    """What stands between the brackets of a list, or None if `text` is not one."""
    if call := CALL.fullmatch(text):
        text = DTYPE.sub("", call[1]).strip()
        if not text.startswith(("[", "{")):
            return "" if text == "0" else text  # R's empty list is character(0).
    ends, inner = text[:1] + text[1:][-1:], text[1:-1].strip()
    if ends == "()":  # Names are put in parentheses too, so a tuple needs its quotes.
        return inner if not inner or QUOTED.match(inner) else None
    if ends not in ("[]", "{}"):
        return None
    bare = QUOTED.sub("", inner)
    closes_early = 0 <= bare.find(ends[1]) < (bare + ends[0]).find(ends[0])  # "[a];[b]"
    return None if closes_early else inner


def bracketed(text: str) -> list[str] | None:
    """The entries of a list, or None if `text` is not one. A mapping lists its keys."""
    inner = inside(text)
    if inner is None:
        return None
    first = QUOTED.match(inner)
    if first and inner[first.end() :].lstrip().startswith(":"):
        return held_keys(text)
    if inner.startswith(("[", "{", "('", '("')):
        raise UserError(f"Found {text[:60]} where a list of names should be.")
    if "," not in inner and NUMBERS.fullmatch(inner):
        inner = ",".join(inner.split())
    return entries(inner)


def entries(inner: str) -> list[str]:
    names = []
    for entry in ENTRY.finditer(inner):
        if entry["quoted"]:
            names.append(unquoted(entry["quoted"]))
        elif entry["bare"].startswith("..."):
            raise UserError(f"A list was cut short when it was printed: {inner[:60]}.")
        elif (name := entry["bare"].strip()) not in NOTHING:
            name = NUMPY_NUMBER.sub(r"\1", name)
            names.append(re.sub(r"\A(-?\d+)\.0?\Z", r"\1", name))
    return names


def unquoted(quoted: str) -> str:
    if "\\" not in quoted:
        return quoted[1:-1]
    try:
        return json.loads(quoted)
    except ValueError:
        escaped = quoted[1:-1].encode("latin-1", "backslashreplace")
        # An escape that Python lacks is left as it is.
        return re.sub(rb"\\([^\\'\"nrtxuU])|(\\\\)", rb"\\\\\1", escaped).decode(
            "unicode_escape", "replace"
        )


def held_keys(text: str) -> list[str]:
    """The items of a mapping from each to its count."""
    try:
        counts = ast.literal_eval(re.sub(r":\s*(true|false)\b", lambda m: m[0].title(), text))
    except ValueError, SyntaxError, RecursionError, MemoryError, TypeError:
        counts = None
    if not isinstance(counts, dict) or not all(isinstance(n, int | float) for n in counts.values()):
        raise UserError(f"Found {text[:60]} where a list of names should be.")
    return [as_text(name) for name, count in counts.items() if count]


def style_of(texts: Sequence[str]) -> str:
    """The style that writes lists most like `texts`."""
    whole = "\n".join(texts)
    quoted = {
        entry["quoted"][0]
        for text in texts
        for entry in ENTRY.finditer(inside(text) or "")
        if entry["quoted"]
    }
    if whole.startswith("{") and "'" not in quoted:
        return POSTGRES
    if not quoted:
        return BARE
    if len(re.findall(r"""['"] +['"]""", whole)) > len(re.findall(r"""['"], ?['"]""", whole)):
        return NUMPY
    return PYTHON if "'" in quoted else JSON


def as_postgres(names: list[str]) -> str:
    spelt = [
        '"' + re.sub(r'(["\\])', r"\\\1", name) + '"' if NEEDS_QUOTES.search(name) else name
        for name in names
    ]
    return "{" + ",".join(spelt) + "}"


WRITERS: dict[str, Callable[[list[str]], str]] = {
    JSON: lambda names: json.dumps(names, ensure_ascii=False),
    PYTHON: repr,
    NUMPY: lambda names: "[" + " ".join(map(repr, names)) + "]",
    POSTGRES: as_postgres,
    BARE: lambda names: "[" + ", ".join(names) + "]",
}
