"""A scripted model for the whole forge: it fills in any schema, and plays results for the tasks."""

import re

from support.model_server import prompt_of, schema_of

NEED = "Summarise my supplier's offers every morning"
SLUG = "summarise-my-supplier-s-offers-every-mor"
OFFERS = "product,price_eur\nBrass hinge,2.40\nOak handle,5.10\nFelt pad,0.12\n"
GOOD = "- Brass hinge: 2.40\n- Oak handle: 5.10\n- Felt pad: 0.12"
INCOMPLETE = "- Brass hinge: 2.40\n- Oak handle: 5.10"
INVENTED = "- Brass hinge: 9.99"


def twice(*results):
    """A task that misses a must is tried once more within its run, so a fault must come twice to show."""
    return [result for result in results for _ in range(2)]


def plainest(schema):
    """The first choice, the shortest list, a plain word."""
    if "enum" in schema:
        return schema["enum"][0]
    match schema.get("type"):
        case "object":
            return {name: plainest(field) for name, field in schema["properties"].items()}
        case "array":
            return [plainest(schema["items"]) for _ in range(schema.get("minItems", 0))]
        case "boolean":
            return True
    return "Analyst"


def digest_of(request):
    """What a careful model would write: each product of the prompt, with its price."""
    offers = re.findall(r"([A-Z][a-z]+ [a-z]+)[^\d\n]{1,20}(\d+\.\d\d)", prompt_of(request))
    return "\n".join(f"- {product}: {price}" for product, price in dict(offers).items())


def reading_of(request, **answers):
    """The interview's questions, answered as for prose that goes through every row. None for any other."""
    fields = (schema_of(request) or {}).get("properties", {})
    if "Reply in one line of JSON" not in prompt_of(request):
        return None
    usual = {"job": "write", "rows": "every row", "save_as": "no"}
    if "files" in fields:
        usual["files"] = fields["files"]["items"]["enum"][:1]
    return {name: (usual | answers).get(name, plainest(field)) for name, field in fields.items()}


def play(server, *results, tasks=1, **reading):
    """Tasks get `results` in order, then a correct digest. Plans have `tasks` tasks.

    `reading` overrides fields of the interview's replies, such as job="calculate".
    """
    queued = list(results)

    def answer(request):
        if heard := reading_of(request, **reading):
            return heard
        if schema := schema_of(request):
            return plainest(schema) | ({"tasks": tasks} if "tasks" in schema["properties"] else {})
        return queued.pop(0) if queued else digest_of(request)

    server.answer = answer
