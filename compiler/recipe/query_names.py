"""How one query's tables, columns and literals are named, and how a construct finds its wording."""

import re
from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from datetime import date

from sqlglot import exp

from orkeon.compiler.recipe.display_names import count_text, date_text, heading_of, listed
from orkeon.compiler.recipe.query_parts import arguments, bare, conjuncts, query_behind, sources, stages
from orkeon.grammar.ir import Column
from orkeon.grammar.sql import column_of
from orkeon.grammar.texts import say, texts

_CONTRACTIONS = {"de le": "du", "de les": "des", "à le": "au", "à les": "aux"}
_YEARS = range(1000, 10_000)


class Vocabulary(ABC):
    def __init__(
        self,
        tree: exp.Expr,
        columns: Mapping[str, Sequence[Column]],
        language: str,
        labels: Mapping[str, str],
    ) -> None:
        self.language = language if language == "fr" else "en"
        self.stages = list(stages(tree))
        self.columns = {name.lower(): known for name, known in columns.items()}
        self._labels = {name.lower(): label for name, label in labels.items()}
        self._has_one_table = len(list(tree.find_all(exp.Table))) == 1

    @abstractmethod
    def value(self, node: exp.Expr) -> str: ...

    def say(self, name: str, /, **values: object) -> str:
        text = say(self.language, f"recipe_sql.{name}", **values)
        if self.language == "fr":
            return re.sub(r"\b(de|à) les?(?= )", lambda found: _CONTRACTIONS[found[0]], text)
        return text

    def listed(self, items: Sequence[str], word: str = "and") -> str:
        return listed(items, self.language, word)

    def worded(self, node: exp.Expr, prefix: str, kind: str = "") -> str:
        """From the text named after the node that has a place for each of its arguments. Empty if none."""
        given = {name: value for name, value in arguments(node).items() if name != "negate"}
        catalogue = texts(self.language, "recipe_sql")
        name = f"{prefix}_{node.key}"
        for candidate in (f"{name}_{kind}", name, f"{name}_2"):
            if candidate in catalogue and set(re.findall(r"\{(\w+)}", catalogue[candidate])) == set(given):
                values = {
                    name: ", ".join(map(self.operand, value if isinstance(value, list) else [value]))
                    for name, value in given.items()
                }
                return self.say(candidate, **values)
        return ""

    def operand(self, node: exp.Expr) -> str:
        """In brackets wherever its end would be unclear."""
        text, inner = self.value(node), bare(node)
        if isinstance(node.parent, exp.Predicate) and not isinstance(inner, exp.Predicate | exp.Connector):
            return text
        return f"({text})" if isinstance(inner, exp.Binary | exp.Case | exp.If | exp.Predicate) else text

    def sql(self, node: exp.Expr) -> str:
        if self._has_one_table:
            node = node.transform(
                lambda part: exp.column(part.name) if isinstance(part, exp.Column) else part
            )
        return f"`{node.sql('duckdb', comments=False)}`"

    def type_of(self, node: exp.Expr) -> str:
        column = column_of(node)
        if column is None:
            return ""
        return {"datetime": "date", "integer": "number", "decimal": "number"}.get(column.type, column.type)

    def heading(self, node: exp.Expr) -> str:
        return heading_of(column_of(node) or Column(node.alias_or_name))

    def column(self, node: exp.Column) -> str:
        """With its table, when the heading alone could mean another column."""
        heading, own = self.heading(node), node.find_ancestor(exp.Select)
        select = own
        while select and not any(source.alias_or_name == node.table for source in sources(select)):
            select = select.find_ancestor(exp.Select)
        if select is None:
            return heading
        source = next(source for source in sources(select) if source.alias_or_name == node.table)
        if len(self.holders(select, node.name)) > 1 and not _is_shared_key(node, select):
            heading = self.say("column_in", column=heading, source=self.source(source))
        return heading if select is own else self.say("outer_column", column=heading)

    def holders(self, select: exp.Expr, name: str) -> list[exp.Expr]:
        return [source for source in sources(select) if name in self.names_in(source)]

    def names_in(self, source: exp.Expr) -> list[str]:
        if isinstance(query := query_behind(source), exp.Query):
            return query.named_selects
        return [column.name for column in self.columns.get(source.name.lower(), ())]

    def source(self, node: exp.Expr) -> str:
        if query := query_behind(node):
            label = self.stage(query)
        else:
            label = self._labels.get(node.name.lower()) or self.quoted(node.name)
        select = node.find_ancestor(exp.Select)
        is_repeated = select and node.name and [other.name for other in sources(select)].count(node.name) > 1
        return f"{label} ({node.alias_or_name})" if is_repeated else label

    def stage(self, query: exp.Expr) -> str:
        if isinstance(query.parent, exp.CTE):
            return self.quoted(query.parent.alias)
        return self.say("stage", number=self.number_of(query) + 1)

    def number_of(self, query: exp.Expr) -> int:
        return next(number for number, stage in enumerate(self.stages) if stage is query)

    def quoted(self, text: str) -> str:
        return say(self.language, "recipe.quoted", text=text)

    def literal(self, node: exp.Literal) -> str:
        text = node.name
        if not node.is_string:
            if node.is_int and int(text) not in _YEARS:
                return count_text(int(text), self.language)
            return text.replace(".", ",") if self.language == "fr" else text
        others = node.parent.iter_expressions() if node.parent else ()
        if isinstance(node.parent, exp.Cast) or any(self.type_of(other) == "date" for other in others):
            try:
                return self.say("date", date=date_text(date.fromisoformat(text), self.language))
            except ValueError:
                pass
        # A bare word must be neither a column nor a word of the sentence, such as "empty" or "today".
        headings = {heading_of(column) for known in self.columns.values() for column in known}
        return text if text.isalpha() and text[0].isupper() and text not in headings else self.quoted(text)


def _is_shared_key(node: exp.Column, select: exp.Expr) -> bool:
    """A column on which two tables are matched is the same in both."""
    joins = select.args.get("joins", ())
    if len(joins) != 1 or node.find_ancestor(exp.Join, exp.Select) is joins[0]:
        return False
    if joins[0].side and (joins[0].side != "LEFT" or node.table == joins[0].this.alias_or_name):
        return False
    return any(same_column(test) == node.name for test in conjuncts(joins[0].args.get("on")))


def same_column(test: exp.Expr) -> str:
    """The name that `a.name = b.name` compares. Empty for any other test."""
    left, right = test.args.get("this"), test.args.get("expression")
    if isinstance(test, exp.EQ) and isinstance(left, exp.Column) and isinstance(right, exp.Column):
        return left.name if left.name == right.name and left.table != right.table else ""
    return ""
