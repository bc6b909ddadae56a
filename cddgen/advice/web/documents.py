"""The text of a CV that comes as PDF, Word or plain text. Nothing of it touches the disk."""

import codecs
import io
import json
import logging
import time
import zipfile
from collections.abc import Iterator

import docx
import pypdf
from docx.opc.constants import RELATIONSHIP_TYPE
from docx.oxml.ns import qn

from cddgen.advice.items import LONGEST_TEXT
from cddgen.errors import UserError
from cddgen.files.text import as_windows_1252

LARGEST_FILE = 10 * 2**20
LARGEST_UNPACKED = 50 * 2**20
LARGEST_TEXT_PART = 8 * 2**20
MOST_PAGES = 30
MOST_SECONDS = 5
FEWEST_PDF_LETTERS = 10  # A scan may still have a page number.
OLD_OFFICE = b"\xd0\xcf\x11\xe0"
PICTURES = (b"\x89PNG", b"\xff\xd8\xff", b"GIF8", b"II*\0", b"MM\0*")
PASTE = "Paste the text instead."
FALLBACK = "cddgen_documents"

codecs.register_error(FALLBACK, as_windows_1252)
# Its warnings quote the file.
logging.getLogger("pypdf").setLevel(logging.CRITICAL)


def document_text(data: bytes) -> str:
    """The kind of file is told from its content, since its name may mislead."""
    if not data:
        raise UserError("This file is empty.")
    if data.startswith(PICTURES):
        raise UserError(f"This is a picture, and text in pictures cannot be read. {PASTE}")
    if data.startswith((OLD_OFFICE, b"{\\rtf")):
        raise UserError(
            "This file has a password, or is in one of Word's older formats. "
            "Save it as .docx or PDF, without a password."
        )
    if b"%PDF-" in data[:1024]:
        kind, read = "PDF", pdf_text
    elif data.startswith(b"PK\3\4"):
        kind, read = "Word file", word_text
    else:
        kind, read = "file", plain_text
    try:
        text = read(data).strip()
    except UserError:
        raise
    except Exception:  # A damaged file makes these parsers raise errors of every kind.
        raise UserError(f"This {kind} is damaged, or of another kind. {PASTE}") from None
    if not text:
        raise UserError(f"This {kind} holds no text. If it holds a scan, paste the text instead.")
    if len(text) > LONGEST_TEXT:
        raise too_long()
    return text.encode(errors="replace").decode()


def too_long() -> UserError:
    return UserError(f"This file holds over {LONGEST_TEXT:,} characters, which is no CV's length.")


def pdf_text(data: bytes) -> str:
    deadline = time.monotonic() + MOST_SECONDS

    def check_time(*_: object) -> None:
        if time.monotonic() > deadline:
            raise UserError(f"This PDF is too intricate to read quickly. {PASTE}")

    with pypdf.apply_configuration(zlib_maximum_output_length=LARGEST_TEXT_PART):
        reader = pypdf.PdfReader(io.BytesIO(data))
        if reader.is_encrypted and not reader.decrypt(""):
            raise UserError("This PDF has a password. Save a copy without one.")
        if len(reader.pages) > MOST_PAGES:
            raise UserError(f"This PDF has {len(reader.pages):,} pages; the limit is {MOST_PAGES}.")
        pages = [page.extract_text(visitor_operand_before=check_time) for page in reader.pages]
    text = "\n".join(pages)
    if sum(map(str.isalpha, text)) < FEWEST_PDF_LETTERS:
        raise UserError(f"This PDF holds no text, so it is probably a scan. {PASTE}")
    return text


def word_text(data: bytes) -> str:
    parts = zipfile.ZipFile(io.BytesIO(data)).infolist()
    text_bytes = sum(part.file_size for part in parts if part.filename.endswith(".xml"))
    if sum(part.file_size for part in parts) > LARGEST_UNPACKED or text_bytes > LARGEST_TEXT_PART:
        raise UserError(f"This Word file is too large once it is unpacked. {PASTE}")
    return "\n".join(paragraphs(docx.Document(io.BytesIO(data))))


def paragraphs(document: "docx.document.Document") -> Iterator[str]:
    """Many CVs keep their text in headers, tables and text boxes."""
    relations = document.part.rels.values()
    headers = [own.target_part for own in relations if own.reltype == RELATIONSHIP_TYPE.HEADER]
    for part in [*headers, document.part]:
        for paragraph in part.element.iter(qn("w:p")):
            # A text box is stored again for older programs.
            if not any(own.tag.endswith("}Fallback") for own in paragraph.iterancestors()):
                yield paragraph.text


def plain_text(data: bytes) -> str:
    text = data.decode(json.detect_encoding(data), FALLBACK)
    if "\0" in text:
        raise UserError("This is no PDF, Word or text file.")
    return text
