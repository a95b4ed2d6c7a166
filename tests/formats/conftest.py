import io

import openpyxl
import pytest

from mteval.formats.text import InputFile


@pytest.fixture
def saved(tmp_path):
    """``saved(content)`` writes text, bytes, or a workbook given as {sheet: rows}."""

    def save(content, name="in.csv", encoding="utf-8"):
        if isinstance(content, dict):
            book, stream = openpyxl.Workbook(), io.BytesIO()
            book.remove(book.active)
            for title, rows in content.items():
                sheet = book.create_sheet(title)
                for row in rows:
                    sheet.append(row)
            book.save(stream)
            content = stream.getvalue()
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_bytes(content if isinstance(content, bytes) else content.encode(encoding))
        return InputFile(tmp_path / name, name, encoding)

    return save
