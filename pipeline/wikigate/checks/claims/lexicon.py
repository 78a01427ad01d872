"""What English words mean, as far as the rules need to know; a few other negations and hedges."""

from collections.abc import Collection, Iterable
from functools import cache, lru_cache

from wikigate.checks.claims.words import fold, stem, word_set

NEGATIONS = word_set("""
    not no never none nothing nobody nowhere neither nor without non
    nicht kein keine keinen keiner nie pas jamais nunca não niet geen не нет
    不 没有 没 未 无 并非 ない ません
""")
# Words that can say what a negation says: "excludes" for "does not cover".
_NEGATIVE_IN_SENSE = """
    absence absent avoid ban bar barely cease decline deny except exclude exempt fail false forbid
    forbidden free hardly ignore instead lack miss omit only outside prevent prohibit rarely rather
    refuse reject seldom stop unless until waive zero
"""
_ROOT = 5
_NEGATIVE_PREFIXES = ("un", "in", "im", "il", "ir", "dis", "non")

HEDGES = word_set("""
    may might could possibly perhaps maybe probably likely potentially presumably reportedly
    allegedly apparently supposedly arguably seemingly purportedly alleged possible potential
    probable suspected partly partially nearly almost approximately roughly estimated
    可能 或许 也许 据说 据称 大约 预计
""")
# These hedge only before "to" or "that": "is expected to", "suggests that".
HEDGING_VERBS = word_set("""
    appear appears appeared seem seems seemed believed thought expected expects suggest suggests
    suggested tend tends tended plans planned intends intended hopes aims rumoured rumored projected
""")
# Words that keep a statement short of certain, in place of a hedge.
SOFTENERS = word_set("""
    can would should able allowed allows permitted permits entitled right option optional if about
    around some said says according believe believes claim claims claimed expect plan estimate
    estimates chance risk proposed forecast
""")
OBLIGATIONS = word_set("must shall required")

# How much of the whole a quantifier takes in, from 1 to ALL.
ALL = 5
QUANTIFIERS = {
    word: rank
    for rank, words in enumerate(
        [
            "few rarely seldom minority 少数 很少",
            "some several sometimes occasionally 一些 有些 部分 有时",
            "many often frequently commonly numerous 许多 很多 经常",
            "most mostly usually generally typically normally mainly largely majority primarily "
            "大多数 大部分 通常",
            "all every each always entirely completely everyone everything invariably exclusively "
            "solely 所有 全部 总是",
        ],
        1,
    )
    for word in words.split()
}

_OPPOSITES = """
    more greater higher larger bigger longer above over exceed / less fewer lower smaller shorter
        below under;
    most highest largest biggest greatest longest maximum / least fewest lowest smallest shortest
        minimum;
    high large big long major huge / low small short minor tiny;
    increase rise grow gain raise climb expand up growth / decrease fall drop decline reduce shrink
        lower cut down reduction lose contract;
    before earlier prior precede / after later follow since; early earliest / late latest;
    first / last final; faster fast quickly fastest rapidly / slower slow slowly slowest;
    better best good improve / worse worst bad worsen; older oldest old / younger youngest newer
        newest young new;
    stronger strong strongest strengthen / weaker weak weakest weaken; cheaper cheap / expensive;
    warmer warm hot hotter / colder cold cool cooler; heavier heavy / lighter light;
    easier easy / harder hard difficult; wider wide / narrower narrow; majority / minority;
    win victory winner / lose defeat loser; profit surplus / loss deficit;
    accept approve support pass / reject refuse deny oppose decline veto;
    allow permit / forbid forbidden prohibit ban prevent; include cover / exclude omit;
    start begin open / end finish stop close; succeed success / fail failure; buy / sell;
    add / remove delete; enable / disable; import / export; true / false; positive / negative;
    north northern / south southern; east eastern / west western; inside within / outside;
    internal / external; public / private; required mandatory compulsory / optional voluntary;
    always often frequently usually / rarely seldom; same similar / different; upper / lower;
    present / absent; hire / dismiss fire; temporary / permanent; left / right; for / against;
    if / unless; say confirm admit / deny; join / leave resign quit; full complete / partial;
    stable / experimental; gross / net; direct / indirect; legal / illegal; lend / borrow;
    增 升 涨 / 减 降 跌; 高 / 低; 多 / 少; 大 / 小; 前 / 后; 早 / 晚; 上 / 下
"""
# Words of one kind, of which no two mean the same.
_RIVALS = """
    second minute hour day week month quarter year decade; hourly daily weekly monthly annually;
    man woman child adult; father mother son daughter brother sister wife husband;
    spring summer autumn winter; morning afternoon evening night; north south east west;
    black white red green blue yellow; profit revenue cost debt; buy sell lease; client server;
    landlord tenant; buyer seller; employer employee; supplier customer; plaintiff defendant;
    sender recipient; read write; input output; upload download; mean median;
    length width height depth weight
"""
# Relations that hold both ways round.
_MUTUAL = """
    adjacent border close differ equal equivalent face far join marry match meet near neighbour next
    opposite play related resemble same similar versus vs
"""
_SYNONYMS = """
    agreement contract deal; end terminate cancel finish stop cease conclude expire; party side;
    start begin commence launch open; buy purchase acquire; company firm business corporation;
    found establish create form; make produce manufacture build construct; employ staff worker
    employee workforce; increase rise grow climb growth raise; decrease fall drop decline reduce
    cut; big large huge; small little; need require; allow permit let; use utilize utilise;
    show demonstrate indicate reveal; say state report announce tell; help assist aid;
    get obtain receive; cost price fee charge; goods product item; customer client;
    supplier vendor; include cover contain comprise; choose select pick elect appoint;
    film movie; die kill; live reside; located situated based lie headquartered; city town;
    year annual yearly annually; month monthly; week weekly; day daily;
    main chief primary principal;
    name call title; give provide supply offer grant; keep retain maintain store; error fault bug;
    change modify alter amend; remove delete; fix repair; check verify inspect; ship deliver;
    lead head run manage direct; win victory; reject refuse; forbid prohibit ban; car vehicle;
    child kid; doctor physician; quick fast rapid; happen occur; revenue sales turnover;
    publish release issue; write author; leave quit resign depart; late delay; goal aim purpose;
    important significant key; operate run; complete finish make perform conduct carry; close shut;
    need require demand oblige; part portion section; area region; people person population;
    method way technique approach; result outcome; problem issue; whole entire; often frequently;
    try attempt; find discover; believe think consider regard; stay remain; move shift transfer;
    add introduce; reach hit total; limit cap restrict; cause lead result; famous known noted;
    last run continue; enough sufficient; however nevertheless; use employ; modern contemporary;
    hold contain; job role position post; buyer purchaser; expand extend enlarge; rule regulation
"""


@cache
def _opposites() -> dict[str, set[str]]:
    found: dict[str, set[str]] = {}
    for axis in _OPPOSITES.split(";"):
        one, other = ({stem(word) for word in side.split()} for side in axis.split("/"))
        for words, reverse in ((one, other), (other, one)):
            for word in words:
                found.setdefault(word, set()).update(reverse)
    return found


@cache
def _groups(table: str) -> dict[str, frozenset[str]]:
    """For each stem, the stems of every group that it is in."""
    found: dict[str, frozenset[str]] = {}
    for group in table.split(";"):
        stems = frozenset(map(stem, group.split()))
        found |= {word: found.get(word, frozenset()) | stems for word in stems}
    return found


@lru_cache(maxsize=10_000)
def opposites(word_stem: str) -> frozenset[str]:
    """The stems that reverse this one: "fall" for "rise", and "unsafe" for "safe"."""
    found = set(_opposites().get(word_stem, ()))
    for prefix in _NEGATIVE_PREFIXES:
        # The stemmer keeps the e of "safe" and drops that of "unsafe".
        forms = {prefix + word_stem, prefix + word_stem.removesuffix("e")}
        if (rest := word_stem.removeprefix(prefix)) != word_stem:
            forms |= {rest, f"{rest}e"}
        found |= {other for other in forms if min(len(other), len(word_stem)) >= 4}
    return frozenset(found - {word_stem})


def synonyms(word_stem: str) -> frozenset[str]:
    """The stem itself and the stems that often mean the same."""
    return _groups(_SYNONYMS).get(word_stem) or frozenset({word_stem})


def held_by(stems: Iterable[str], others: Collection[str]) -> set[str]:
    """The stems that are among the others, or have a synonym or a derived form there."""
    roots = {other[:_ROOT] for other in others if len(other) >= _ROOT and other.isalpha()}
    return {
        word
        for word in stems
        if word[:_ROOT] in roots or any(synonym in others for synonym in synonyms(word))
    }


def rivals(word_stem: str) -> frozenset[str]:
    """The stems that cannot stand for this one: "week" for "month", say."""
    return _groups(_RIVALS).get(word_stem, frozenset()) - {word_stem}


def is_mutual(word_stem: str) -> bool:
    return word_stem in _groups(_MUTUAL)


def is_negative(word: str) -> bool:
    in_sense = stem(word) in _groups(_NEGATIVE_IN_SENSE)
    return word.lower() in NEGATIONS or in_sense or fold(word)[:2] == "un"
