import pytest

from discas.core.errors import InputError
from discas.core.limits import MAX_XML_DEPTH
from discas.formats.xml import parse_xml, xml_safe


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "iso-8859-1"])
def test_the_declared_encoding_is_used(encoding):
    declared = encoding.removesuffix("-sig")
    xml = f'<?xml version="1.0" encoding="{declared}"?>\r\n<a>dé<!-- note -->jà</a>'
    assert parse_xml(xml.encode(encoding), "a.xml").text == "déjà"


@pytest.mark.parametrize(("xml", "line"), [(b"<a>\n<b>\n</a>", 3), (b"", 1), (b"<a>\n\xe9</a>", 2)])
def test_a_fault_names_file_and_line(xml, line):
    with pytest.raises(InputError, match=rf"^a.xml:{line}: not well-formed"):
        parse_xml(xml, "a.xml")


def test_nothing_outside_the_file_is_read(tmp_path):
    (tmp_path / "other.txt").write_text("private")
    (tmp_path / "other.dtd").write_text('<!ENTITY e "private">')
    for doctype in (
        f'[<!ENTITY e SYSTEM "{tmp_path}/other.txt">]',
        f'SYSTEM "{tmp_path}/other.dtd"',
        f'[<!ENTITY % p SYSTEM "{tmp_path}/other.dtd"> %p;]',
    ):
        with pytest.raises(InputError, match="never read"):
            parse_xml(f"<!DOCTYPE a {doctype}><a>&e;</a>".encode(), "a.xml")


def test_a_file_may_name_a_dtd_and_define_entities():
    xml = b'<!DOCTYPE a SYSTEM "absent.dtd" [<!ENTITY e "so">]><a>&e;</a>'
    assert parse_xml(xml, "a.xml").text == "so"


def test_entities_cannot_blow_a_file_up():
    entities = "".join(f'<!ENTITY e{i + 1} "{f"&e{i};" * 10}">' for i in range(7))
    with pytest.raises(InputError, match="amplification"):
        parse_xml(f'<!DOCTYPE a [<!ENTITY e0 "ha">{entities}]><a>&e7;</a>'.encode(), "a.xml")


def test_the_depth_limit_is_exact():
    assert parse_xml(b"<a>" * MAX_XML_DEPTH + b"</a>" * MAX_XML_DEPTH, "a.xml").tag == "a"
    for depth in MAX_XML_DEPTH + 1, 100_000:
        with pytest.raises(InputError, match=f"limit of {MAX_XML_DEPTH}"):
            parse_xml(b"<a>" * depth + b"</a>" * depth, "a.xml")


def test_forbidden_characters_keep_their_width():
    assert xml_safe("a\x00\x0c\ud800\r\t😀") == "a\ufffd \ufffd\r\t😀"
