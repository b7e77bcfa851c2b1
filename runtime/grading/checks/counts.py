"""How many of something a text has, under each fair way of counting."""

import re

from attrs import evolve

from orkeon.grammar.checks.description import unit_name
from orkeon.grammar.checks.tree import PARTS, Count
from orkeon.runtime.grading.check_context import Output
from orkeon.runtime.grading.facts import text_parts
from orkeon.runtime.grading.facts.data_text import tables_of
from orkeon.runtime.grading.facts.markdown import outline
from orkeon.runtime.grading.outcome import Outcome, Translator, agreed

_IDEOGRAPHS = "\u3040-\u30ff\u3400-\u9fff"
_BOLD = r"\*\*[^*\n]+\*\*|(?<!\w)__[^_\n]+__(?!\w)"
_ITALIC = r"(?<![*\w])\*[^*\s][^*\n]*\*(?!\*)|(?<!\w)_[^_\s][^_\n]*_(?!\w)"
_MARKDOWN = rf"{_BOLD}|{_ITALIC}|^#{{1,6}} |^```|`[^`\n]+`|\]\(\S|^[ |:]*-{{3,}}+[ :]*\||~~\w"
_PICTURES = "\U0001f000-\U0001faff\u2705\u274c\u2728\u2b50\u26a1\u2753\u2757\u23f0"
_JOINED = "(?:[\ufe0f\U0001f3fb-\U0001f3ff]|\u200d.)*"

# One pattern for each way of counting, the most usual first.
_PATTERNS = {
    "words": (
        r"(?<!\S)[^\w\s]*+\w\S*",
        r"\S+",
        rf"https?://\S+|\d+(?:[.,]\d+)+|[{_IDEOGRAPHS}]|[^\W{_IDEOGRAPHS}]+",
        r"(?<!\S)(?!\d{1,3}[.)]\s)[^\w\s]*+\w\S*",
    ),
    "characters": (r"[\s\S]", r"[^\n]"),
    "lines": (r"^.*?\S", r"^"),
    "links": (text_parts.URL.pattern, r"(?i:https?://|www\.)\S+|\]\((?!http)\S|\w\.(?:com|org|net|io|fr)\b"),
    "emails": (r"\w@[\w-]+\.\w",),
    "phones": (
        r"(?<![\w.,+/-])(?:\+\d(?:[ .()-]{0,2}\d){7,13}|0\d(?:[ .-]?\d){8,9}"
        r"|\(\d{3}\) ?\d{3}-\d{4}|\d{3}-\d{3}-\d{4})(?!\w)",
        r"(?<![\w.,/-])(?!\d{4}-\d\d-\d\d|\d\d[.-]\d\d[.-]\d{4})\d(?:[ .()-]{0,2}\d){6,}(?![\w]|[.,]\d)",
    ),
    "digits": (r"\d",),
    "numbers": (r"\d+(?:[.,]\d+)*", r"(?<![\w.,])(?!(?<![^\n])\d{1,3}[.)] )\d+(?:[.,]\d+| \d{3}\b)*"),
    "emojis": (
        rf"(?:[{_PICTURES}]|[^\w\s](?=\ufe0f)){_JOINED}",
        rf"[{_PICTURES}\u2600-\u27bf\u2b00-\u2bff]|(?<!\S)[:;]-?[()D](?!\w)",
    ),
    "hashtags": (r"(?<![\w#/&])#[^\W\d]\w*",),
    "bold": (_BOLD,),
    "italics": (_ITALIC,),
    "markdown": (_MARKDOWN, rf"{_MARKDOWN}|^ *> "),
    "html-tags": (r"(?<!<)</?[a-zA-Z][a-zA-Z0-9]*(?: [^<>]*)?/?>",),
    "placeholders": (r"\[[^\W\d][^\[\]\n]+\](?!\()",),
    "capital-words": (r"\b[A-ZÀ-Þ]{2,}\b", r"\b[A-ZÀ-Þ]+\b"),
    "punctuation": (r"[.,;:!?…()\"“”«»—]", r"[^\w\s]"),
    "commas": (r"[,，、،]",),
    "full-stops": (r"\.(?!\w)", r"\."),
    "colons": (r":(?!//)", r":"),
    "semicolons": (r"[;；]",),
    "exclamations": (r"[!！]",),
    "question-marks": (r"[?？](?!\w)", r"[?？]"),
    "quote-marks": (r"[\"“”«»„]", r"[\"“”«»„]|(?<!\w)['‘]|['’](?!\w)"),
    "parentheses": (r"(?<!\])\(", r"[()]"),
    "dashes": (r"[—–]|(?<=\S) --? ", r"[-—–]"),
    "em-dashes": ("—", r"[—–]|\w ?-- ?\w"),
}


def counts(text: str, unit: str) -> list[int]:
    if unit in _PATTERNS:
        found = [len(re.findall(pattern, text, re.MULTILINE)) for pattern in _PATTERNS[unit]]
        if unit == "markdown":
            # Plain text has lists too, so only some take one for Markdown.
            found[-1] += len(outline(text).items)
        return found
    if unit == "bullets" and not text_parts.parts(text, "bullet")[0]:
        # Some call the items of a numbered list bullets.
        return [0, *counts(text, "numbered-items")]
    if unit.removesuffix("s") in PARTS:
        return [len(way) for way in text_parts.parts(text, unit.removesuffix("s"))]
    match unit:
        case "numbered-items":
            return [len(way) for way in text_parts.list_items(text, is_numbered=True)]
        case "code-blocks":
            return [len(outline(text).fences)]
        case "tables":
            return [len(outline(text).tables)]
        case "rows":
            return [len(table.rows) for table in tables_of(text)] or [0]
    return [len(table.columns) for table in tables_of(text)] or [0]


def count(check: Count, output: Output, say: Translator) -> Outcome:
    text = output.text.strip()
    if check.unit == "rows" and output.tables:
        # A report's row of totals is not one of its rows.
        found = [len(table.rows) for table in output.tables]
    else:
        found = counts(text, check.unit)
    result = agreed(map(check.bound.allows, found))
    unit = unit_name(check.unit, max(found) if result == "unverified" else found[0], say.language)
    if result == "met":
        return say.met("count", count=found[0], unit=unit)
    values = {"count": found[0], "unit": unit, "wanted": say.describe(check)}
    if result == "unverified":
        outcome = say.unverified("count_unclear", least=min(found), most=max(found), **values)
    elif check.bound.most == 0 and check.unit in _PATTERNS:
        first = next(re.finditer(_PATTERNS[check.unit][0], text, re.MULTILINE))
        place = say.quote(text[max(0, first.start() - 20) : first.end() + 20])
        outcome = say.unmet("count_banned", place=place, **values)
    else:
        outcome = say.unmet("count_wrong", **values)
    return evolve(outcome, advice=_advice(check, say))


def _advice(check: Count, say: Translator) -> str:
    least, most = check.bound.least, check.bound.most
    wanted = say.describe(check)
    if most == 0:
        return say.advice("use", wanted=wanted)
    if check.unit in ("words", "characters") and least != most:
        # Aiming at the bound itself lands on the wrong side of it.
        aim = least * 5 // 4 if most is None else (least + most) // 2 if least else most * 3 // 4
        return say.advice("write_about", wanted=wanted, aim=aim)
    return say.advice(f"write_{check.unit}", wanted=wanted) or say.advice("write", wanted=wanted)
