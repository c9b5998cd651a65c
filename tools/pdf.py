"""Build a minimal PDF, as input for the tests and the benchmarks."""

import io

from pypdf import PdfWriter
from pypdf.generic import DictionaryObject, NameObject, StreamObject

LINES_PER_PAGE = 60
A4_SIZE_POINTS = (595, 842)


def _build_dictionary(**entries: str | DictionaryObject) -> DictionaryObject:
    """Build a PDF dictionary, converting keys and string values to PDF names."""
    return DictionaryObject(
        {
            NameObject(f"/{key}"): NameObject(value) if isinstance(value, str) else value
            for key, value in entries.items()
        }
    )


def build_pdf(lines: list[str]) -> bytes:
    """Typeset `lines` in 9-point Helvetica and return the bytes of the PDF."""
    writer = PdfWriter()
    for start in range(0, len(lines), LINES_PER_PAGE):
        page = writer.add_blank_page(*A4_SIZE_POINTS)
        font = _build_dictionary(Type="/Font", Subtype="/Type1", BaseFont="/Helvetica")
        page[NameObject("/Resources")] = _build_dictionary(Font=_build_dictionary(F=font))
        text_operators = "".join(
            f"<{line.encode('latin-1', 'replace').hex()}> '\n"
            for line in lines[start : start + LINES_PER_PAGE]
        )
        stream = StreamObject()
        stream.set_data(f"BT /F 9 Tf 12 TL 40 800 Td\n{text_operators}ET".encode())
        page.replace_contents(stream)
    buffer = io.BytesIO()
    writer.write(buffer)
    return buffer.getvalue()
