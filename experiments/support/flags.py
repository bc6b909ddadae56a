"""Reads `--config FILE[:PRESET]` and each `--config.FIELD=VALUE`.

ml_collections' config_flags cannot serve here. It reads `--config.methods=paper,medgan` as one
name and refuses a list of paths, it lets the last of two values win, and it returns only the
config, where a sweep needs the file's `sweep` too.
"""

import argparse
import runpy
import textwrap
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import NamedTuple

from ml_collections import ConfigDict

from cddgen.cli.options import one_value_each
from cddgen.errors import unknown
from cddgen.settings import override
from experiments.support.workdir import CONFIG, CONFIGS, saved_config

PREFIX = "--config."


class ConfigFile(NamedTuple):
    config: ConfigDict
    presets: Sequence[str] = ()
    sweep: Callable[..., None] | None = None


def load(spec: str) -> ConfigFile:
    """`spec` is a Python file with or without a preset, or a work directory's own config."""
    stem, colon, preset = spec.partition(".py:")
    path = Path(f"{stem}.py" if colon else spec)
    if path.name == CONFIG:
        return ConfigFile(saved_config(path.parent))
    if not path.is_file():
        names = {file.name for file in CONFIGS.glob("*.py")} - {"__init__.py", "common.py"}
        raise unknown("config file", str(path), sorted(f"configs/{name}" for name in names))
    module = runpy.run_path(str(path))
    config = module["get_config"](preset) if preset else module["get_config"]()
    return ConfigFile(config, list(module.get("PRESETS", ())), module.get("sweep"))


def described(file: ConfigFile) -> str:
    """The presets and the fields with their values, for `--help`."""

    def paragraph(title: str, words: Sequence[str]) -> str:
        lines = textwrap.wrap("  ".join(words), 96, break_long_words=False, break_on_hyphens=False)
        return "\n  ".join([f"{title}:", *lines])

    def assignments(config: ConfigDict) -> list[str]:
        return [
            f"{name}={','.join(map(str, value)) if isinstance(value, tuple) else value}"
            for name, value in config.items()
            if not isinstance(value, ConfigDict)
        ]

    paragraphs = [
        paragraph("presets, as --config FILE:PRESET", file.presets or ["(none)"]),
        paragraph(f"fields, as {PREFIX}FIELD=VALUE", assignments(file.config)),
    ]
    for name, section in file.config.items():
        if isinstance(section, ConfigDict):
            paragraphs.append(paragraph(f"{PREFIX}{name}.FIELD=VALUE", assignments(section)))
    return "\n\n".join(paragraphs)


def changes_in(words: Sequence[str], parser: argparse.ArgumentParser) -> dict[str, str]:
    pairs, remaining = [], iter(words)
    for word in remaining:
        if not word.startswith(PREFIX):
            parser.error(f"unrecognized argument: {word}")
        name, equals, value = word.removeprefix(PREFIX).partition("=")
        pairs.append((name, value if equals else next(remaining, "")))
    return one_value_each(pairs, "--config")


def parse(
    parser: argparse.ArgumentParser, argv: Sequence[str] | None
) -> tuple[argparse.Namespace, ConfigFile]:
    """Returns the parser's own flags, and the config file with every change applied."""
    flags, rest = parser.parse_known_args(argv)
    file = load(flags.config)
    file = file._replace(config=override(file.config, changes_in(rest, parser)))
    if getattr(flags, "help", False):
        parser.print_help()
        print(f"\n{described(file)}")
        parser.exit()
    return flags, file
