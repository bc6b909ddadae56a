import io
import zipfile

import docx
import pypdf
import pytest
from pypdf.generic import ContentStream, DictionaryObject, NameObject

from cddgen import UserError
from cddgen.advice.web import documents
from cddgen.advice.web.documents import document_text

FONT = {"/Type": "/Font", "/Subtype": "/Type1", "/BaseFont": "/Helvetica"}


def saved(write):
    write(stream := io.BytesIO())
    return stream.getvalue()


def pdf(text="I know Python and SQL", pages=1, password=None):
    writer = pypdf.PdfWriter()
    font = DictionaryObject({NameObject(key): NameObject(own) for key, own in FONT.items()})
    for _ in range(pages):
        page, content = writer.add_blank_page(600, 800), ContentStream(None, writer)
        page["/Resources"][NameObject("/Font")] = DictionaryObject({NameObject("/F"): font})
        content.set_data(f"BT /F 12 Tf 50 700 Td ({text}) Tj ET".encode())
        page.replace_contents(content)
    if password is not None:
        writer.encrypt(password, "owner")
    return saved(writer.write)


def word():
    document = docx.Document()
    document.sections[0].header.paragraphs[0].text = "Ann Lee"
    document.add_paragraph("Skills")
    document.add_table(1, 1).cell(0, 0).text = "Figma"
    document.add_paragraph("No Java")
    return saved(document.save)


def zipped(name, content):
    def write(stream):
        with zipfile.ZipFile(stream, "w", zipfile.ZIP_DEFLATED) as archive:
            archive.writestr(name, content)

    return saved(write)


def test_each_kind_of_file_gives_its_text():
    assert document_text(pdf()) == document_text(pdf(password="")) == "I know Python and SQL"
    assert document_text(word()) == "Ann Lee\nSkills\nFigma\nNo Java"
    for encoding in ("utf-8-sig", "utf-16", "cp1252"):
        assert document_text("Café work".encode(encoding)) == "Café work"


REFUSED = {
    "empty": lambda: b"",
    "probably a scan": lambda: pdf("1"),
    "picture": lambda: b"\x89PNG\r\n",
    "PDF is damaged": lambda: pdf()[:200],
    "has a password": lambda: pdf(password="secret"),
    "limit is 30": lambda: pdf(pages=31),
    "Word file is damaged": lambda: word()[:5000],
    "another kind": lambda: zipped("notes.txt", "Python"),
    "too large once": lambda: zipped("word/document.xml", " " * 9_000_000),
    "holds no text": lambda: saved(docx.Document().save),
    "older formats": lambda: b"\xd0\xcf\x11\xe0" + bytes(100),
    "50,000 characters": lambda: b"Python " * 10_000,
    "no PDF, Word or text": lambda: b"MZ\x02\x01" + bytes(99),
}


@pytest.mark.parametrize("message", REFUSED)
def test_a_file_that_cannot_be_read_is_explained(message):
    with pytest.raises(UserError, match=message):
        document_text(REFUSED[message]())


def test_a_pdf_gets_limited_time(monkeypatch):
    monkeypatch.setattr(documents, "MOST_SECONDS", -1)
    with pytest.raises(UserError, match="too intricate"):
        document_text(pdf())
