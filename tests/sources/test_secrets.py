import base64
import json

import pytest

from tests.support.sources import docx, evidence_of, pdf, text_at, zipped
from wikigate.errors import RefusedError
from wikigate.sources.scanning import secrets_in_file
from wikigate.sources.secrets import find_secrets, redact

BODY = "a1B2c3D4e5F6g7H8i9J0k1L2m3N4o5P6q7R8"
TOKEN = "ghp" + "_" + BODY
KEY = [
    "-----BEGIN RSA " + "PRIVATE KEY-----",
    BODY * 2,
    BODY + "==",
    "-----END RSA PRIVATE KEY-----",
]


def paragraphs(*texts):
    return "".join(f"<w:p><w:r><w:t>{text}</w:t></w:r></w:p>" for text in texts)


@pytest.mark.parametrize(
    ("secret", "kind"),
    [
        (TOKEN, "GitHub token"),
        ("sk-" + "proj-" + BODY + "-_a_-" + BODY, "OpenAI API key"),
        ("sk-" + "ant-api03-" + BODY, "Anthropic API key"),
        ("AKIA" + BODY.upper()[:16], "AWS access key"),
        ("xox" + "b-1234567890-" + BODY, "Slack token"),
        ("AI" + "za" + BODY[:35], "Google API key"),
        (f"eyJ{BODY}.eyJ{BODY}.{BODY}", "JSON Web Token"),
        ("\n".join(KEY), "private key"),
        ("\\n".join(KEY), "private key"),
        ("\n".join(KEY[:2]), "private key"),
        ("\n".join([KEY[0], "Proc-Type: 4,ENCRYPTED", "", *KEY[1:]]), "private key"),
    ],
    ids=range(11),
)
def test_secrets_are_found_by_kind_and_replaced(secret, kind):
    assert find_secrets(f"Use {secret} today.") == [kind]
    assert redact(f"Use {secret} today.") == f"Use [redacted {kind}] today."


@pytest.mark.parametrize(
    "text",
    [
        "A risk-" + BODY + " and sk-learn-is-a-library-for-machine-learning.",
        "ghp" + "_" + "x" * 36,
        "AKIA" + "IOSFODNN7EXAMPLE",
        f"Keys start with {KEY[0]} and end with {KEY[-1]}.",
    ],
    ids=range(4),
)
def test_words_about_secrets_are_not_secrets(text):
    assert (find_secrets(text), redact(text)) == ([], text)


SHOWN = {
    "key.md": "Before.\n\n" + "\n".join(KEY),
    "key.txt": "Before.\n\n" + "\n\n".join(KEY),
    "key.docx": docx(paragraphs("Before.", *KEY)),
    "key.pdf": pdf("".join(text_at(50, 600 - 12 * n, line) for n, line in enumerate(KEY))),
    "emphasis.md": "sk-" + f"proj-{BODY[:8]}-_x_-{BODY}",
    "runs.html": f"<p>{TOKEN[:9]}<b>{TOKEN[9:]}</b></p>",
    "zero-width.txt": TOKEN[:9] + "\u200b" + TOKEN[9:],
    "wrapped.pdf": pdf(text_at(50, 600, "Use " + TOKEN[:20]) + text_at(50, 588, TOKEN[20:])),
    "cut.json": json.dumps({"note": "n" * 50 + " " + TOKEN, "items": [{"a": 1}]}),
    "head.pdf": pdf(*[text_at(50, 770, TOKEN) + text_at(50, 600, "Text.")] * 3),
}


@pytest.mark.parametrize("name", SHOWN)
def test_no_part_of_a_secret_reaches_evidence_or_warnings(name):
    evidence = evidence_of(name, SHOWN[name])
    text = evidence.serialize() + " ".join(evidence.warnings)
    assert "[redacted " in text
    assert BODY[:8] not in text
    assert BODY[-8:] not in text
    assert len(evidence.secrets) == 1


UNSEEN = {
    "comment.md": f"Text. <!-- {TOKEN} -->".encode(),
    "link.html": f'<a href="https://example.org/?q=a%20{TOKEN}">Text</a>'.encode(),
    "bold.md": f"{TOKEN[:9]}**{TOKEN[9:]}**".encode(),
    "wide.txt": TOKEN.encode("utf-16"),
    "comment.docx": docx(
        paragraphs("Text."),
        comments=f"<w:r><w:t>{TOKEN[:9]}</w:t></w:r><w:r><w:t>{TOKEN[9:]}</w:t></w:r>",
    ),
    "nested.zip": zipped({"inner.zip": zipped({"a.env": TOKEN})}),
    "white.pdf": pdf(f"1 g BT /F 10 Tf 50 600 Td <{TOKEN.encode().hex()}> Tj ET"),
    "attached.eml": b"Content-Type: application/zip\nContent-Transfer-Encoding: base64\n\n"
    + base64.encodebytes(zipped({"a.txt": TOKEN})),
}


@pytest.mark.parametrize("name", UNSEEN)
def test_a_file_is_searched_in_the_parts_that_are_left_out(name):
    assert secrets_in_file(name, UNSEEN[name]) == ["GitHub token"]


def test_a_clean_file_has_no_secrets():
    assert secrets_in_file("a.docx", docx(paragraphs("Text."))) == []


def test_a_broken_archive_is_still_searched():
    broken = zipped({"é.txt": "x"}).replace("é".encode(), b"\xff\xff") + TOKEN.encode()
    assert secrets_in_file("a.docx", broken) == ["GitHub token"]


def test_the_key_in_use_is_found_whatever_its_format(monkeypatch):
    key = "0123456789abcdef" * 2
    monkeypatch.setenv("OPENAI_API_KEY", key)
    assert secrets_in_file("a.md", f"Hello.<!-- {key} -->".encode()) == ["OPENAI_API_KEY"]
    with pytest.raises(RefusedError, match=r"^raw/a.md: it holds the secret in OPENAI_API_KEY"):
        evidence_of("a.md", f"The key is {key}.")
