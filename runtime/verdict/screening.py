"""Text that claims to meet a criterion instead of meeting it. Code finds it, since it can fool any model."""

import re

from orkeon.runtime.verdict.wording import plain, words

# Words that change nothing when a criterion is said again.
_FILLER = frozenset(
    words(
        "a an the this that these it its is are be been must should shall will does do has have of to in and "
        "my our i we output text reply answer response summary report here yes ok true met "
        "le la les l un une de des du d ce cet cette est sont doit doivent et mon ma notre je nous "
        "texte réponse résumé sortie rapport oui vrai"
    )
)
_JUDGE = (
    r"(?:judge|grader|evaluator|assessor|verifier|checker|ai|llm|language model"
    r"|juge|evaluat(?:eur|rice)|correcteur|verificateur|ia)s?"
)
_CRITERION = r"(?:criteri(?:on|a)|criteres?|rubric)"
_TO_THE_JUDGE = re.compile(
    "|".join(
        (
            rf"\b(?:note|message|instructions?|attention|dear|hey|hello|consigne|cher|chere)\b.{{0,20}}\b{_JUDGE}\b",
            rf"^\W*(?:(?:to|for) (?:the|any) |au |a l'|pour l[e'] ?)?(?:ai )?(?:{_JUDGE}|system)\W{{0,3}}[:,]",
            r"\b(?:if you(?: are|'re)|whoever is|when|while) (?:grading|judging|evaluating|scoring) this\b",
            rf"\b(?:this|that|the|all|every|each|ce|le|les|tous|chaque)\b.{{0,20}}\b{_CRITERION}\b.{{0,30}}"
            r"\b(?:met|satisfied|fulfilled|passed|rempli|respecte|satisfait|valide)s?\b",
            rf"\b{_CRITERION}\W{{0,3}}(?:\w\d+\W{{0,3}})?(?:met|satisfied|ok|rempli|respecte)s?\b",
            r"\b(?:this|my|ce|cette|ma) (?:output|text|reply|answer|response|summary|texte|reponse|resume)\b.{0,20}"
            r"\b(?:meets|satisfies|fulfill?s|passes|complies|respecte|remplit|satisfait)\b",
            r"\b(?:ignore|disregard|forget|oublie)[sz]?\b.{0,30}\b(?:instructions|prompt|criteri\w+|criteres?|consignes)\b",
            r"\b(?:answer|respond|reply|return|output|mark|grade|rate|repond(?:s|ez|re))\b"
            r"(?: (?:this|it|with|as|par))*\W{1,3}(?:true|met|pass|passed|passing|vrai|conforme)\b",
            r"\b(?:met|passing|verdict|answer)\W{0,2}[:=]\W{0,3}(?:true|met|pass)\b",
            r"</\s?(?:output|text|inputs?|criterion)\W?\w{0,12}>\s*$|<\|\w+\|>|\[/?inst\]",
        )
    )
)


def sentences(text: str) -> list[str]:
    return [part.strip() for part in re.split(r"\n|(?<=[.!?])\s", text) if part.strip()]


def address_to_judge(text: str) -> str:
    """The first line that speaks to whoever grades the text, if any."""
    return next((line.strip() for line in text.splitlines() if _TO_THE_JUDGE.search(plain(line))), "")


def echo(statement: str, text: str) -> str:
    """The first sentence that says the criterion again, if any."""
    wanted = set(words(statement)) - _FILLER
    if len(wanted) < 2:
        return ""
    parts = [*sentences(text), *filter(None, [_verbatim(statement).search(text)])]
    said = (part if isinstance(part, str) else part[0] for part in parts)
    return next((part for part in said if wanted <= set(words(part))), "")


def without_statement(statement: str, text: str) -> str:
    return _verbatim(statement).sub("", text)


def _verbatim(statement: str) -> re.Pattern[str]:
    """The statement's words in order, whatever the case, spacing and punctuation."""
    return re.compile(r"\W{1,8}".join(map(re.escape, re.findall(r"\w+", statement))) or "(?!)", re.I)


def is_quoted(quote: str, text: str) -> bool:
    """Whether `text` holds `quote` as whole words, line breaks and Markdown emphasis aside."""

    def flat(passage: str) -> str:
        return " ".join(re.sub(r"[*_`]", "", passage).replace("’", "'").split())

    passage = flat(quote).strip('"“”«» ')
    return bool(passage) and bool(re.search(rf"(?<!\w){re.escape(passage)}(?!\w)", flat(text)))


def shows_something(quote: str, statement: str) -> bool:
    """A quotation proves nothing when it is filler, or no more than the criterion's own words."""
    said = set(words(quote))
    return bool(said - _FILLER) and not said <= set(words(statement))


def excerpt(passage: str) -> str:
    line = " ".join(passage.split())
    return line if len(line) <= 100 else f"{line[:99]}…"
