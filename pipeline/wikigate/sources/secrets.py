"""Well-known token formats and private keys: found by kind, and never repeated."""

import re

_BODY = "[A-Za-z0-9_-]"
# Kind: (literal prefixes, the rest).
_TOKENS = {
    "Anthropic API key": (("sk-ant-",), _BODY + "{20,}"),
    "OpenAI API key": (
        ("sk-",),
        rf"(?:(?:proj|svcacct|admin|or-v1)-{_BODY}{{20,}}|[A-Za-z0-9]{{32,}})",
    ),
    "GitHub token": (("ghp_", "gho_", "ghu_", "ghs_", "ghr_", "github_pat_"), r"\w{30,}"),
    "GitLab token": (("glpat-",), _BODY + "{20,}"),
    "AWS access key": (("AKIA", "ASIA"), r"[A-Z0-9]{16}(?![A-Za-z0-9])"),
    "Google API key": (("AIza",), _BODY + "{35,}"),
    "Google OAuth secret": (("GOCSPX-", "ya29."), _BODY + "{24,}"),
    "Slack token": (("xoxb-", "xoxp-", "xoxa-", "xoxr-", "xoxs-", "xapp-"), r"\d[\w-]{10,}"),
    "Slack webhook": (("hooks.slack.com/services/",), r"T\w+/B\w+/\w{16,}"),
    "Stripe key": (("sk_live_", "rk_live_", "sk_test_", "whsec_"), "[A-Za-z0-9]{20,}"),
    "Hugging Face token": (("hf_",), "[A-Za-z0-9]{34,}"),
    "npm token": (("npm_",), "[A-Za-z0-9]{36,}"),
    "PyPI token": (("pypi-AgE",), _BODY + "{50,}"),
    "SendGrid key": (("SG.",), rf"{_BODY}{{22}}\.{_BODY}{{43}}"),
    "Azure storage key": (("AccountKey=",), "[A-Za-z0-9+/]{86}=="),
    "JSON Web Token": (("eyJ",), rf"{_BODY}{{10,500}}+\.eyJ{_BODY}{{10,}}+\.{_BODY}{{16,}}"),
}
# Kind, literal start and pattern. Most texts hold no such start, so nothing is compiled for them.
_PATTERNS = [
    (kind, start, rf"(?a){re.escape(start)}(?<![A-Za-z0-9]{re.escape(start)}){rest}")
    for kind, (prefixes, rest) in _TOKENS.items()
    for start in prefixes
]
_PATTERNS += [
    (
        "AWS secret key",
        name,
        rf"""{name}["']?\s{{0,9}}[:=]\s{{0,9}}["']?(?P<secret>[A-Za-z0-9+/]{{40}})""",
    )
    for name in ("secret_access_key", "SECRET_ACCESS_KEY", "SecretAccessKey")
]
# To its END line where there is one; a cut-off key runs to the end of its base64 lines.
_PRIVATE_KEY = r"""(?sx)BEGIN[ ][A-Z0-9 ]{0,24}PRIVATE[ ]KEY(?:[ ]BLOCK)?
    (?: (?=(?:(?!BEGIN[ ]|END[ ]).){0,300}?[A-Za-z0-9+/]{16})
        (?=[-–—]{0,5}+[^A-Za-z0-9]{0,40}+(?:[\w+/]{16}|Proc-Type|Version|Comment|r\\n))
        (?:(?!BEGIN[ ]).){1,20000}?END[ ][A-Z0-9 ]{0,24}PRIVATE[ ]KEY(?:[ ]BLOCK)?[-–—]{0,5}
      | [-–—]{1,5}(?:(?:[\s\0>]|\\[rn])*+[A-Za-z0-9+/=]{16,}+)++ )"""
_PATTERNS.insert(0, ("private key", "BEGIN ", _PRIVATE_KEY))
_PREFIXES = tuple(prefix for prefixes, _ in _TOKENS.values() for prefix in prefixes)


def _is_placeholder(match: re.Match[str]) -> bool:
    """Manuals are full of `ghp_xxxx…` and of AWS's own `…EXAMPLE` keys."""
    found = match[0]
    return found.endswith(("EXAMPLE", "EXAMPLEKEY")) or set(found[-16:]) <= set("xX")


def find_secrets(text: str) -> list[str]:
    return sorted(
        {
            kind
            for kind, start, pattern in _PATTERNS
            if start in text and not all(map(_is_placeholder, re.finditer(pattern, text)))
        }
    )


def redact(text: str) -> str:
    """NUL characters survive, so that texts joined by them can be redacted as one and split."""
    for kind, start, pattern in _PATTERNS:
        pieces, done = [], 0
        for match in re.finditer(pattern, text) if start in text else ():
            if not _is_placeholder(match):
                before = text[done : match.start(match.lastgroup or 0)]
                pieces += [
                    before.rstrip("-–—") if pattern is _PRIVATE_KEY else before,
                    f"[redacted {kind}]" + "\0" * match[0].count("\0"),
                ]
                done = match.end()
        text = "".join([*pieces, text[done:]])
    return text


def continues_secret(line: str, next_word: str) -> bool:
    """Whether a line break fell inside a token, which only shows once the halves are joined."""
    last_word = line.rpartition(" ")[2]
    if not any(prefix in last_word for prefix in _PREFIXES) or next_word.startswith(_PREFIXES):
        return False
    if not find_secrets(last_word):
        return bool(find_secrets(last_word + next_word))
    return bool(re.fullmatch(r"(?=.+[A-Z0-9])[\w-]{6,}[.,;]?", next_word, re.ASCII))
