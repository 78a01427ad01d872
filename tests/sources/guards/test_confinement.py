import os
import sys
import zlib
from itertools import count

import pytest

from tests.support.sources import docx, evidence_of, lines_of, pdf, text_at
from wikigate.errors import RefusedError
from wikigate.sources.guards import limits
from wikigate.sources.guards.confinement import confined
from wikigate.sources.scanning import secrets_in_file

on_linux = pytest.mark.skipif(sys.platform != "linux", reason="only Linux applies both caps")


def packed_pdf(megabytes):
    packer = zlib.compressobj(1)
    chunks = [text_at(50, 600, "Shown.").encode(), *[b" " * 1_000_000] * megabytes]
    stream = b"".join([*map(packer.compress, chunks), packer.flush()])
    return pdf("CONTENT").replace(
        b"<</Length 7>>\nstream\nCONTENT",
        b"<</Filter/FlateDecode/Length %d>>\nstream\n%s" % (len(stream), stream),
    )


def endless():
    yield sum(count())


@on_linux
def test_a_pdf_that_unpacks_past_the_memory_limit_is_refused(monkeypatch):
    monkeypatch.setattr(limits, "MEMORY_BYTES", 80_000_000)
    assert lines_of("a.pdf", packed_pdf(1)) == ["@page 1", "Shown."]
    with pytest.raises(RefusedError, match=r"^raw/a.pdf: .*80,000,000 bytes of memory"):
        evidence_of("a.pdf", packed_pdf(90))


def test_the_search_for_secrets_refuses_a_stream_past_the_limit(monkeypatch):
    monkeypatch.setattr(limits, "PART_BYTES", limits.Limit(500_000, "bytes"))
    with pytest.raises(RefusedError, match=r"^a.pdf: .*limit of 500,000"):
        secrets_in_file("a.pdf", packed_pdf(1))


@on_linux
def test_large_text_is_read_under_the_memory_limit(monkeypatch):
    monkeypatch.setattr(limits, "MEMORY_BYTES", 100_000_000)
    assert lines_of("a.json", '{"a": 1}' + " " * 2_000_000) == ["a: 1"]
    with pytest.raises(RefusedError, match="bytes of memory"):
        evidence_of("a.json", "[[[]]]" * 600_000)


@on_linux
def test_a_small_zipped_file_that_unpacks_past_the_memory_limit_is_refused(monkeypatch):
    monkeypatch.setattr(limits, "OFFICE_MEMORY_BYTES", 80_000_000)
    paragraph = "<w:p><w:r><w:t>Shown.</w:t></w:r></w:p>"
    assert lines_of("a.docx", docx(paragraph)) == ["Shown."]
    with pytest.raises(RefusedError, match="80,000,000 bytes of memory"):
        evidence_of("a.docx", docx(paragraph + '<w:p a="1" b="2"/>' * 500_000))


@on_linux
def test_work_that_never_ends_is_refused(monkeypatch):
    monkeypatch.setattr(limits, "STEP_SECONDS", 0)
    with pytest.raises(RefusedError, match="0 seconds"):
        list(confined(endless))


def test_modules_in_the_current_folder_are_not_imported(tmp_path, monkeypatch):
    (tmp_path / "pickle.py").write_text("raise SystemExit")
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "path", [entry for entry in sys.path if entry])
    assert lines_of("a.pdf", packed_pdf(0)) == ["@page 1", "Shown."]


def test_a_reader_that_fails_to_run_is_not_said_to_be_over_a_limit():
    with pytest.raises(RefusedError, match="stopped unexpectedly"):
        list(confined(sys.exit, 1))


def variables():
    yield from os.environ


def test_a_reader_is_not_given_the_keys(monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", "0123456789abcdef" * 2)
    names = list(confined(variables))
    assert "PATH" in names
    assert "OPENAI_API_KEY" not in names
