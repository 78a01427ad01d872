import pytest

from wikigate.errors import RefusedError
from wikigate.sources.extract import extract


@pytest.mark.parametrize("text", ["Price: £450", "Add 3½ cups at 180 °C", "Total ¥300, 5 µg"])
def test_a_few_words_in_a_legacy_encoding_are_read_rightly_or_refused(text):
    try:
        lines = extract("raw/a.txt", text.encode("cp1252")).lines
    except RefusedError as refusal:
        assert "raw/a.txt: its encoding is ambiguous" in str(refusal)
    else:
        assert lines[1:] == (text,)


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        ("Price: £450", "utf-8"),
        ("Café Süd", "cp1252"),
        ("The fee is £450 per year.", "cp1252"),
        ("Łódź jest miastem w środkowej Polsce, położonym na wyżynie.", "cp1250"),
        ("北风货运在利兹拥有四十辆卡车。", "gbk"),
    ],
)
def test_short_text_that_can_be_told_is_read(text, encoding):
    assert extract("raw/a.txt", text.encode(encoding)).lines[1:] == (text,)


def test_a_coloured_log_is_text():
    assert extract("raw/a.log", b"\x1b[1;32mINFO\x1b[0m started\n").lines[1:] == ("INFO started",)
