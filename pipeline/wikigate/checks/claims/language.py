"""Whether two texts are in different languages, so that their words cannot be compared."""

import re
import unicodedata
from collections import Counter

from wikigate.checks.claims.words import STOP_WORDS, word_set

_FUNCTION_WORDS = {
    "English": STOP_WORDS - word_set("a i s in on no me as do so am an was also will her to by"),
    "German": word_set("""
        der die das den dem des und ist sind nicht mit von für ein eine einen einer wird wurde
        werden auf zu im bei kann hat beträgt nach aus sich keine
    """),
    "French": word_set("""
        le la les des du de et est sont une un dans pour avec pas ne au aux que qui sur peut été ce
        cette par en l d
    """),
    "Spanish": word_set("""
        el la los las de del y es son una un en para con por que se al puede fue su sus como más
    """),
    "Italian": word_set("""
        il lo la gli le di del della e è sono una un per con che non nel nella può da dei al
    """),
    "Portuguese": word_set("""
        o os de da dos das e é são uma um em para com por que não na ao pode foi
    """),
    "Dutch": word_set("""
        de het een en zijn van voor met niet op dat wordt werd kan door aan bij heeft geen
    """),
}
_LETTERS = re.compile(r"[^\W\d_]+")


def language_of(text: str) -> str:
    """A language, or else a script; "LATIN" is a language that the tables here do not know."""
    words = _LETTERS.findall(text[:4000])
    scripts: Counter[str] = Counter()
    for word in words:
        script = "LATIN" if word.isascii() else unicodedata.name(word[0], "").partition(" ")[0]
        # Names keep their Latin spelling in any language, so they say little.
        scripts[script] += 1 if script == "LATIN" else len(word)
    if re.search("[\u3041-\u3096]", text[:4000]) and scripts["LATIN"] * 2 < scripts.total():
        return "Japanese"
    if scripts["LATIN"] * 2 < scripts.total():
        return scripts.most_common(1)[0][0]
    lower = [word.lower() for at, word in enumerate(words) if word.islower() or at == 0]
    votes = {name: sum(word in known for word in lower) for name, known in _FUNCTION_WORDS.items()}
    best = max(votes, key=votes.__getitem__)
    if votes[best] and votes[best] * 12 >= len(lower):
        return best
    return "English" if all(map(str.isascii, lower)) else "LATIN"
