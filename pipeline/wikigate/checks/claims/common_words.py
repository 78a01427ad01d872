"""Ordinary English words, which a capital at the start of a sentence or heading leaves ordinary."""

import re
from functools import cache

from wikigate.checks.claims.words import STOP_WORDS, stem

_ORDINARY_ENDING = re.compile(
    r"[a-z]{3}(?:ing|ed|ly|tion|sion|ment|ness|ity|ities|ance|ence|ship|ism|ist|ive|able|ible|ous"
    r"|ful|less|ical|ional|ology|ure|ize|ise|ency|ancy|ory|ary|ics)s?$"
)
_WORDS = """
    abstract access according account act action add address admin adult advantage advice age
    agency agenda agent agree aim air allow alternative amount analysis animal annual answer anyone
    appendix apply approach approval area argument army article aspect asset audit author average
    avoid award back background bank base basic basis begin benefit best better bill biography
    board body book border brief budget build business buyer call campaign capital car care career
    cargo carrier case cash category cause cell central challenge change chapter character charge
    check child choice church city claim class clause client climate close club code college
    comment committee common company comparison compliance component computer concept concern
    conflict cons consider consumer contact content context contract contractor control controversy
    copy core cost council country course court cover coverage create credit crew criteria critic
    current customer damage data date day deadline deal death debt default defence defense delay
    delivery demand department deposit description design despite detail developer device different
    director discount discovery disease dispute doctor document draft driver due duty early earlier
    economy effect effort eight email employee employer end energy engine engineer enter entry
    error estimate event everyone example exchange executive expense expert export extra facility
    fact factor family farmer fault feature fee field figure file final finance financial find fire
    firm first fit five fleet focus follow food force forecast form format four framework free
    freight fresh frozen fuel full function fund future game gap general geography get give global
    glossary goal good goods government great ground group growth guest guide guideline hardware
    head health heat help high highlight history home hospital hour house human idea impact import
    important incident include income increase index industry info initial input inside install
    instead insurance interest interface internal international introduction invoice issue item job
    keep key know labor labour land landlord language large last late later law lead leader lease
    legacy legal lesson level liability licence license licensee licensor life like limit line link
    list local long look loss low machine main major make man manager manual market material matter
    meanwhile measure media member memo menu method metric milestone minute miscellaneous mode
    model modern money month moreover motor move music name national natural need network
    nevertheless new news next nine normal note notice number object offer office officer official
    oil old open operator order origin outcome outline outlook output outside overall overview
    owner package page paper parameter parent part participant partner party passenger past patient
    pattern pay penalty people period person personal personnel phase place plan plant player
    please point police policy popular power practice prerequisite present president press previous
    price principle prior privacy private problem process product profile profit program programme
    progress project property proposal pros provider public purchase purpose quality quarter
    question quick range rate read reason recent record recovery reform refund region regional
    release remark remedy remove renewal rent repair report request research researcher resident
    resource response result return revenue review right risk road role route rule run safety
    salary sale sample schedule school science scope season second section sector security see
    seller send series server service set setup seven share ship short show side similar simple
    site six size skill small social society software soldier source space special staff stage
    stakeholder standard start state status step stock storage store story strategy student study
    style subject success summary supplier supply support survey symptom syntax system table take
    takeaway target task tax teacher team ten tenant term test text theme theory thing three ticket
    time timeline tip title today together tool topic total town trade traffic train transport
    travel trend trial truck try turn two type union unit university unless unlike update usage use
    user value variant vehicle vendor version view visitor volume voter wage war warehouse warranty
    water way weather week weight whole woman word work worker workflow world write year yes
    yesterday young
"""


@cache
def _stems() -> frozenset[str]:
    return frozenset(map(stem, _WORDS.split()))


def is_common_word(word: str) -> bool:
    """A guess from a short list and from endings: false means unknown, not that it is a name."""
    lower = word.lower()
    return lower in STOP_WORDS or stem(lower) in _stems() or bool(_ORDINARY_ENDING.search(lower))
