"""Which language a text is in, from its commonest words. Names, figures and quotations leave those alone."""

import re
from collections import Counter
from collections.abc import Collection

from orkeon.grammar.frozen import frozen

_COMMON = {
    "en": """
        the and of to is are was were be been that this these with for it its you your we our they their
        have has had not from by at will would can which what who there but or an as in on a all if no so he
        she his her my me i do does did about into than then when how each every more very please thank
        thanks hello dear new
    """,
    "fr": """
        le la les un une des du de et est sont était été être que qui ne pas pour dans sur avec par ce cette
        ces il elle ils nous vous je votre vos notre nos son sa ses au aux mais ou où plus très en a à ont
        avons sera se y on l' d' n' qu' c' j' s' tout tous toutes chaque mon ma mes leur merci bonjour chez
        sans aucun as me non si tu sous entre depuis après avant fait
    """,
    "de": """
        der die das den dem des ein eine einen einer und ist sind war nicht mit für von zu auf im in es sie
        wir ich ihr ihre auch aber oder wird werden haben hat dass bei nach aus sich wie an was so will du
        am um
    """,
    "es": """
        el la los las un una de del y es son está están que no para en con por su sus al lo se pero más muy
        como este esta hay ha han fue a me le les si nuestro usted gracias hola todo entre tu
    """,
    "it": """
        il lo la gli le un una di del della dei e è sono che non per in con su al alla nel nella si ma più
        molto come questo questa ha hanno a i da anche grazie ciao l' se
    """,
    "pt": """
        o os a as um uma de do da dos das e é são que não para em no na com por seu sua ao mas mais muito
        como este esta foi se você obrigado olá à nos está
    """,
    "nl": """
        de het een en is zijn was niet met voor van te op in dat die dit wij ik je u ook maar of wordt
        worden hebben heeft bij naar uit aan er we
    """,
}
COMMON_WORDS = {code: frozenset(words.split()) for code, words in _COMMON.items()}
_KNOWN = frozenset().union(*COMMON_WORDS.values())


@frozen
class Likeliest:
    code: str
    # The text's words that are common in that language.
    common: tuple[str, ...]
    # How many favour it over its closest rival, and how many belong to other languages only.
    lead: int
    against: int


def spoken_words(text: str) -> list[str]:
    prose = re.sub(r"https?://\S+", " ", text).lower().replace("’", "'")
    return re.findall(r"(?<![\w'])(?:[ldncjs]'|qu'|[^\W\d_]+(?!\w))", prose)


def likeliest(words: list[str], among: Collection[str] = tuple(COMMON_WORDS)) -> Likeliest:
    uses = Counter(word for word in words if word in _KNOWN)

    def weight(group: frozenset[str]) -> int:
        return sum(count for word, count in uses.items() if word in group)

    best = max(among, key=lambda code: weight(COMMON_WORDS[code]))
    rivals = [COMMON_WORDS[code] for code in among if code != best]
    return Likeliest(
        best,
        tuple(word for word in words if word in COMMON_WORDS[best]),
        min(weight(COMMON_WORDS[best] - rival) for rival in rivals),
        weight(frozenset().union(*rivals) - COMMON_WORDS[best]),
    )


def language_of(text: str, default: str = "en") -> str:
    """English or French, or `default` when nothing tells. One sentence is enough."""
    found = likeliest(spoken_words(text), ("en", "fr"))
    if found.lead > found.against:
        return found.code
    return "fr" if re.search("[éèêàçùâîô]", text.lower()) else default
