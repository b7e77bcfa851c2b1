"""The SQL that a filled-in form stands for."""

from attrs import evolve
from sqlglot import exp

from orkeon.forge.planning.queries.clause_options import Options, Term, term_of
from orkeon.forge.planning.queries.form import Form
from orkeon.forge.planning.queries.offered_conditions import FIGURE
from orkeon.grammar.texts import say
from orkeon.rules.planning import phrases

Clauses = dict[str, str]


def sql_of(form: Form, options: Options, language: str) -> str:
    writer = _Writer(form, options, language)
    clauses = writer.summary() if writer.is_summary() else writer.listing()
    clauses["LIMIT"] = str(form.top or "")
    return "\n".join(f"{word} {sql}" for word, sql in clauses.items() if sql)


class _Writer:
    def __init__(self, form: Form, options: Options, language: str) -> None:
        self.form, self.options, self.language = form, options, language
        self.groups = [options.groups[name] for name in form.per]
        self.figures = [options.figures[name] for name in form.figures]
        conditions = [options.scope.source.condition, *(options.conditions[name] for name in form.where)]
        self.on_rows = [sql for sql in conditions if sql and not sql.startswith(f"{FIGURE} ")]
        self.on_figure = [sql.removeprefix(FIGURE) for sql in conditions if sql.startswith(f"{FIGURE} ")]
        if options.best_within:
            self.groups = list(dict.fromkeys([*options.best_within, *self.groups]))
            # "Each owner's biggest contract" is a row, and "each region's best product" a sum.
            if (
                self.figures and self.figures[0].aggregate in ("MIN", "MAX", "")
            ) or self.groups == options.best_within:
                self.groups = options.best_within
                self.figures = [
                    evolve(term, aggregate=options.extreme) if term.aggregate in ("SUM", "") else term
                    for term in self.figures[:1]
                ]
        self.sort, _, self.direction = options.orders[form.sort].rpartition(" ")

    def is_summary(self) -> bool:
        """Whether rows are merged into figures. A lone extreme is shown with the row that has it."""
        aggregates = [term.aggregate for term in self.figures]
        if aggregates in (["MIN"], ["MAX"]):
            return bool(self.groups and (self.form.top or self.on_figure))
        if self.groups:
            return bool(aggregates or self.on_figure)
        if set(aggregates) == {"COUNT"} and not self.options.scope.says("count_word"):
            return False
        return any(aggregates) and not (self.options.wants_list or self.form.top)

    def summary(self) -> Clauses:
        figures = [evolve(term, aggregate=term.aggregate or "SUM") for term in self.figures]
        figures = figures or [self.options.figures["count"]]
        first = _aggregated(figures[0])
        limits = (
            own
            for own in self.options.scope.fields
            if any(sql.endswith(f" {own.sql}") for sql in self.on_figure)
        )
        groups = [*self.groups, *(term_of(field) for field in limits)]
        shown = [self._named(term.sql, term) for term in groups]
        shown += [self._named(_aggregated(term), term) for term in figures]
        within = ", ".join(term.sql for term in self.options.best_within)
        is_ranked = within and self.groups != self.options.best_within
        return {
            "SELECT": ", ".join(dict.fromkeys(shown)),
            "FROM": self.options.scope.source.sql,
            "WHERE": " AND ".join(self.on_rows),
            "GROUP BY": ", ".join(term.sql for term in groups),
            "HAVING": " AND ".join(first + sql for sql in self.on_figure),
            "QUALIFY": f"{first} = {self.options.extreme}({first}) OVER (PARTITION BY {within})"
            if is_ranked
            else "",
            "ORDER BY": self._order_of_groups(first) if groups else "",
        }

    def listing(self) -> Clauses:
        values = [term for term in self.figures if term.aggregate != "COUNT"]
        fields = list(self.options.scope.fields)
        # Rows that are kept for how much they changed show that change, after its two ends in their order.
        for change in (term for term in self.options.figures.values() if term.kind == "change"):
            before, after = change.fields
            if not change.aggregate and any(
                sql.startswith(f"{after.sql} ") and " * " in sql for sql in self.on_rows
            ):
                fields = [*(field for field in fields if field not in change.fields), before, after]
                values.append(change)
        shown = [self._named(field.sql, term_of(field)) for field in fields]
        shown += [
            self._named(term.sql, evolve(term, aggregate="")) for term in values if term.kind != "column"
        ]
        value, keys = next((term.sql for term in values), ""), ", ".join(term.sql for term in self.groups)
        sort = value if self.sort == FIGURE else self.sort
        order, best = f"{sort} {self.direction}" if sort else keys, ""
        if values and values[0].aggregate in ("MIN", "MAX"):
            if self.form.top:
                order = f"{value} {'ASC' if values[0].aggregate == 'MIN' else 'DESC'}"
            elif keys or not (self.on_figure or self.options.wants_order):
                best = f"{value} = {_aggregated(values[0])} OVER ({keys and f'PARTITION BY {keys}'})"
        return {
            "SELECT": ", ".join(dict.fromkeys(shown)),
            "FROM": self.options.scope.source.sql,
            "WHERE": " AND ".join([*self.on_rows, *(value + sql for sql in self.on_figure if value)]),
            "QUALIFY": best,
            "ORDER BY": order,
        }

    def _order_of_groups(self, figure: str) -> str:
        """Periods read best in their own order, and other groups with the largest figure first."""
        if any(term.sql == self.sort for term in self.groups) and not self.form.top:
            return f"{self.sort} {self.direction}"
        periods = [term.sql for term in self.groups if term.kind != "column" or term.fields[0].is_date]
        if periods and not (self.form.top or self.options.wants_order):
            return periods[0]
        return f"{figure} {self.direction or 'DESC'}"

    def _named(self, sql: str, term: Term) -> str:
        return headed(sql, term, self.options, self.language)


def headed(sql: str, term: Term, options: Options, language: str) -> str:
    if term.kind == "column" and sql == term.fields[0].column.name:
        return sql
    title = say(language, f"planning.term_{term.kind}", names=[field.title for field in term.fields])
    # Quantity times price goes by the user's own word for it, such as "revenue".
    own = next(filter(options.scope.wording.says, phrases("value_word")), "")
    if own and term.kind == "product":
        title = own.capitalize()
    if term.aggregate not in ("", "COUNT") and (title, term.aggregate) != (own.capitalize(), "SUM"):
        title = say(language, f"planning.figure_{term.aggregate.lower()}", name=title)
    return f"{sql} AS {exp.to_identifier(title, quoted=True).sql('duckdb')}"


def _aggregated(term: Term) -> str:
    return f"{term.aggregate}({term.sql})"
