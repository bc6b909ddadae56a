import ast
from pathlib import Path

ROOT = Path(__file__).parent.parent
# A package may import from those before it.
LAYERS = [
    "errors",
    "lazy",
    "settings",
    "progress",
    "signals",
    "top_k",
    "arrays",
    "files",
    "records",
    "text",
    "training",
    "sets",
    "words",
    "titles",
    "profiles",
    "advice",
    "cli",
]


def imported(path):
    for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
        if isinstance(node, ast.ImportFrom):
            yield from (f"{node.module}.{alias.name}" for alias in node.names)
        elif isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)


def test_imports_point_one_way():
    for rank, layer in enumerate(LAYERS):
        paths = [*ROOT.glob(f"cddgen/{layer}/**/*.py"), *ROOT.glob(f"cddgen/{layer}.py")]
        assert paths
        above = (*(f"cddgen.{name}" for name in LAYERS[rank + 1 :]), "experiments", "configs")
        for path in paths:
            assert not [name for name in imported(path) if name.startswith(above)], path
