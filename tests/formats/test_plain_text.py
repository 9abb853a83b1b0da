import pytest
from format_support import read, saved

from discas.core.errors import InputError


@pytest.mark.parametrize("text", ["", "One.\r\n\r\n  Two\x0c e\u0301 🌉\x00 and more\r"])
def test_text_is_never_rewritten(tmp_path, text):
    [document] = read(saved(tmp_path / "a.b.txt", "\ufeff" + text))
    assert (document.id, document.text, document.tokens) == ("a.b", text, ())


@pytest.mark.parametrize(("text", "encoding"), [("Un\nété", "cp1252"), ("Two words", "utf-16-le")])
def test_another_encoding_must_be_named(tmp_path, text, encoding):
    path = saved(tmp_path / "note.txt", text.encode(encoding))
    with pytest.raises(InputError, match="--encoding"):
        read(path)
    assert read(path, encoding=encoding)[0].text == text
