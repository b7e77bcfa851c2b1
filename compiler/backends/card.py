"""FORGE.md: what a colleague reads on receiving a team."""

import re
from collections.abc import Iterable, Iterator, Mapping
from typing import Any

from orkeon import __version__
from orkeon.compiler.backends.markup import escape, one_line
from orkeon.compiler.backends.placement import Placement, folder_of
from orkeon.compiler.graph import in_order
from orkeon.compiler.recipe import recipe
from orkeon.compiler.recipe.display_names import source_name
from orkeon.compiler.roots import Rights
from orkeon.grammar.checks.description import describe
from orkeon.grammar.checks.syntax import parse_check
from orkeon.grammar.ir import Brief, Crew, Criterion, EachStep, QueryStep, ReportStep, Step, TableStep, Task
from orkeon.grammar.paths import WORKSPACE
from orkeon.grammar.phrases.criteria import with_checks
from orkeon.grammar.steps import columns_of, inputs_of
from orkeon.grammar.texts import say

_PICTURED_STEPS = 30
# The criterion that a verdict adds for a crew with queries.
_RECIPE = "RECIPE"


def render_card(brief: Brief | None, crew: Crew, mounts: Mapping[str, Rights], placement: Placement) -> bytes:
    language = brief.language if brief else ""
    sections = {
        "goal": [escape(brief.goal if brief else crew.goal)],
        "recipe": _recipe(crew, placement, language),
        "criteria": _criteria(brief, placement, language),
        "verdict": _verdict(placement, language),
        "team": _picture(crew, language),
        "running": _running(brief, crew, mounts, placement, language),
        "schedule": _schedule(crew, placement, language),
    }
    stamp = "card.generated_on" if placement.date else "card.generated"
    blocks = [
        f"# {escape(placement.title)}",
        say(language, stamp, version=__version__, date=placement.date[:10]),
    ]
    for name, paragraphs in sections.items():
        if paragraphs:
            blocks += [f"## {say(language, f'card.{name}')}", *paragraphs]
    return ("\n\n".join(blocks) + "\n").encode()


def _recipe(crew: Crew, placement: Placement, language: str) -> list[str]:
    if not crew.steps:
        return []
    tried = (placement.verdict or {}).get("recipe")
    if tried and isinstance(tried, list):
        paragraphs = [say(language, "card.as_tried"), "\n".join(f"- {escape(str(line))}" for line in tried)]
    else:
        paragraphs = ["\n".join(f"- {escape(line)}" for line in _sentences(crew, language))]
    if not any(isinstance(step, QueryStep) for step in crew.steps):
        return paragraphs
    row = next((item for item in _listed(placement, "criteria") if item.get("id") == _RECIPE), {})
    voucher = "refuted" if row.get("result") == "unmet" else "unvouched"
    if row.get("result") == "met" and row.get("by") in ("user", "check", "model"):
        voucher = f"vouched_{row['by']}"
    paragraphs.append(say(language, f"card.{voucher}", evidence=escape(str(row.get("evidence", "")))))
    return [*paragraphs, say(language, "card.authors_word")] if voucher.startswith("vouched") else paragraphs


def _sentences(crew: Crew, language: str) -> Iterator[str]:
    columns = columns_of(crew)
    for step in in_order(crew):
        if isinstance(step, Task):
            yield say(language, "card.task", description=step.description)
        else:
            yield from recipe(step, columns, language, crew=crew)


def _criteria(brief: Brief | None, placement: Placement, language: str) -> list[str]:
    if not brief:
        return [say(language, "card.no_criteria")]
    results = {item.get("id"): item.get("result") for item in _listed(placement, "criteria")}

    def row(criterion: Criterion) -> list[str]:
        checks = [escape(describe(parse_check(check), language or "en")) for check in criterion.checks]
        if criterion.partial:
            checks.append(f"({say(language, 'card.partial')})")
        result = results.get(criterion.id)
        return [
            escape(criterion.id),
            say(language, f"card.{criterion.kind}"),
            escape(criterion.statement),
            "<br>".join(checks) or say(language, "card.no_check"),
            say(language, f"card.{result}" if result in ("met", "unmet", "unverified") else "card.no_result"),
        ]

    rows = [row(with_checks(criterion)) for criterion in brief.acceptance]
    return [_table(say(language, "card.columns"), rows)] if rows else []


def _verdict(placement: Placement, language: str) -> list[str]:
    verdict = placement.verdict
    if not verdict:
        return [say(language, "card.no_verdict")]
    summary = "card.passing" if verdict.get("passing") else "card.failing"
    score, judge = escape(str(verdict.get("score"))), escape(str(verdict.get("judge")))
    paragraphs = [say(language, summary, score=score, judge=judge)]
    if placement.accepted_on_sight:
        paragraphs.append(say(language, "card.on_sight"))
    findings = [
        "- " + escape(" — ".join(str(item[key]) for key in ("statement", "evidence") if item.get(key)))
        for item in _listed(placement, "findings")
    ]
    return [*paragraphs, "\n".join(findings)] if findings else paragraphs


def _picture(crew: Crew, language: str) -> list[str]:
    steps = in_order(crew)
    nodes = {step.key: f"t{number}" for number, step in enumerate(steps[:_PICTURED_STEPS], 1)}
    roles = {agent.key: agent.role for agent in crew.agents}
    lines = ["```mermaid", "flowchart LR"]
    for step in steps[:_PICTURED_STEPS]:
        node = nodes[step.key]
        role = roles.get(step.agent) if isinstance(step, Task | EachStep) else None
        lines.append(f'  {node}["{"<br>".join(_label(part) for part in (step.key, role) if part)}"]')
        if isinstance(step, TableStep):
            lines.append(f'  {node}source[/"{_label(source_name(step.source))}"/] --> {node}')
        lines += [f"  {nodes[key]} --> {node}" for key in inputs_of(step) if key in nodes]
        for number, path in enumerate(_deliverables(step)):
            lines.append(f'  {node} --> {node}file{number or ""}[/"{_label(path)}"/]')
    paragraphs = ["\n".join([*lines, "```"])]
    if len(nodes) < len(steps):
        paragraphs.append(say(language, "card.more_steps", shown=len(nodes), total=len(steps)))
    return paragraphs


def _deliverables(step: Step | Task) -> tuple[str, ...]:
    if isinstance(step, Task) and step.deliverable:
        return (step.deliverable.path,)
    return step.paths if isinstance(step, ReportStep) else ()


def _running(
    brief: Brief | None, crew: Crew, mounts: Mapping[str, Rights], placement: Placement, language: str
) -> list[str]:
    folders = {WORKSPACE: placement.workspace}
    rows = [
        [escape(root), escape(folders.get(root) or f"{folder_of(root)}/"), say(language, f"card.{rights}")]
        for root, rights in mounts.items()
    ]
    paragraphs = [say(language, "card.launch")]
    if rows:
        paragraphs.append(_table(say(language, "card.mount_columns"), rows))
    if brief and brief.sample:
        inputs = (f"- {escape(name)} = {escape(value[:200])}" for name, value in brief.sample.items())
        paragraphs += [say(language, "card.inputs"), "\n".join(inputs)]
    model = "card.own_settings" if placement.settings else "card.settings"
    paragraphs.append(
        say(language, model if crew.agents else "card.no_model", settings=escape(placement.settings))
    )
    if placement.send:
        paragraphs.append(say(language, "card.sends", names=", ".join(map(escape, placement.send))))
    return [*paragraphs, say(language, "card.afterwards")]


def _schedule(crew: Crew, placement: Placement, language: str) -> list[str]:
    if not placement.schedule:
        return []
    paragraphs = [say(language, "card.install", when=f"`{placement.schedule.strip()}`")]
    return [*paragraphs, say(language, "card.bare")] if crew.agents else paragraphs


def _listed(placement: Placement, key: str) -> list[Mapping[str, Any]]:
    items = (placement.verdict or {}).get(key)
    return [item for item in items if isinstance(item, dict)] if isinstance(items, list) else []


def _table(headings: str, rows: Iterable[list[str]]) -> str:
    columns = headings.split(" | ")
    return "\n".join(f"| {' | '.join(cells)} |" for cells in (columns, ["---"] * len(columns), *rows))


def _label(text: str) -> str:
    """Mermaid spells any character as #code;."""
    return re.sub(r"[^\w ./,'-]", lambda match: f"#{ord(match[0])};", one_line(text)[:60])
