"""Downloads O*NET's text database once, to the user's cache."""

import logging
import os
import zipfile
from pathlib import Path

from cddgen.errors import UserError
from cddgen.files.atomic import StrPath

URL = "https://www.onetcenter.org/dl_files/database/db_30_1_text.zip"
TIMEOUT_SECONDS = 30
ADVICE = "Get the text database from onetcenter.org, and give its zip file or folder instead."


def locate(source: StrPath) -> Path:
    """The word "onet" asks for the download, unless a file or folder has that name."""
    return download() if source == "onet" and not Path(source).exists() else Path(source)


def download() -> Path:
    import pooch

    url = os.environ.get("CDDGEN_ONET_URL", URL)
    cache = os.environ.get("CDDGEN_CACHE") or pooch.os_cache("cddgen")
    pooch.get_logger().setLevel(logging.WARNING)
    try:
        fetch = pooch.HTTPDownloader(timeout=TIMEOUT_SECONDS)
        path = Path(pooch.retrieve(url, known_hash=None, path=cache, downloader=fetch))
    except OSError as error:
        raise UserError(f"Cannot download {url} ({type(error).__name__}). {ADVICE}") from None
    if not zipfile.is_zipfile(path):
        path.unlink()
        raise UserError(f"{url} gave something other than a zip file. {ADVICE}")
    return path
