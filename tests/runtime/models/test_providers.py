"""The three protocols and their servers' habits, against scripted replies."""

import json

import pytest

from orkeon.runtime.models.base import (
    BadReply,
    Message,
    ModelError,
    PromptTooLong,
    Refused,
    Request,
    ToolCall,
    ToolSpec,
    ToolsUnsupported,
)
from orkeon.runtime.models.connect import connect
from orkeon.runtime.models.meter import BudgetExhausted, Meter, Metered
from orkeon.runtime.models.structured import ask_json
from orkeon.runtime.settings_layers import load_settings
from support.model_server import Raw, completion, prompt_of, schema_of

HI = (Message("user", "hi"),)
TOOLS = (ToolSpec("look", "Look at a file", {"type": "object", "properties": {"path": {"type": "string"}}}),)
SCHEMA = {
    "type": "object",
    "properties": {
        "names": {"type": "array", "uniqueItems": True, "items": {"type": "string", "maxLength": 5}}
    },
    "required": ["names"],
}
GOOD = {"names": ["bolt"]}


@pytest.fixture
def using(model):
    return lambda provider: connect(load_settings(provider=provider, base_url=model.url, model="m").model)


def rejection(message, status=400):
    return Raw(status, {"error": {"message": message}})


def claude(*blocks, stop="end_turn"):
    usage = {"input_tokens": 5, "cache_read_input_tokens": 30, "output_tokens": 7}
    return Raw(200, {"content": list(blocks), "stop_reason": stop, "usage": usage})


def test_openai_gets_a_strict_schema_and_the_rest_is_checked_afterwards(model, using):
    model.replies = [{"names": ["grommet"]}, GOOD]
    assert ask_json(using("openai"), HI, SCHEMA) == GOOD
    assert model.requests[0]["response_format"]["json_schema"]["strict"] is True
    sent = schema_of(model.requests[0])
    assert sent["additionalProperties"] is False
    assert sent["properties"]["names"] == {
        "type": "array",
        "items": {"type": "string", "description": "(maxLength: 5)"},
        "description": "(uniqueItems: true)",
    }
    assert "$.names[0]: the text has 7 characters" in prompt_of(model.requests[1])


def test_an_optional_property_is_not_forced_on_the_model(model, using):
    model.replies = [{}]
    optional = SCHEMA | {"required": []}
    assert ask_json(using("openai"), HI, optional) == {}
    assert model.requests[0]["response_format"]["json_schema"]["strict"] is False
    assert schema_of(model.requests[0]) == optional


@pytest.mark.parametrize("refusal", [rejection("bad request"), rejection("response_format: unknown", 500)])
def test_a_server_that_rejects_schemas_is_told_in_words_from_then_on(model, using, refusal):
    model.answer = lambda request: (
        refusal if schema_of(request) else f"Sure:\n```json\n{json.dumps(GOOD)}\n```"
    )
    server = using("custom")
    assert [ask_json(server, HI, SCHEMA) for _ in range(2)] == [GOOD, GOOD]
    assert [bool(schema_of(request)) for request in model.requests] == [True, False, False]
    assert json.dumps(SCHEMA) in prompt_of(model.requests[2])


def test_a_refused_schema_is_announced_and_costs_no_other_its_enforcement(model):
    model.replies = [rejection("unsupported schema"), GOOD, GOOD]
    warnings = []
    server = connect(load_settings().model, lambda kind, **fields: warnings.append(fields["message"]))
    ask_json(server, HI, SCHEMA | {"title": "odd"})
    ask_json(server, HI, SCHEMA)
    assert [bool(schema_of(request)) for request in model.requests] == [True, False, True]
    assert len(warnings) == 1
    assert "unsupported schema" in warnings[0]


@pytest.mark.parametrize("reason", ["bad request", "Invalid schema for function 'look': tools[0] is wrong"])
def test_a_400_that_does_not_say_so_leaves_native_tools_on(model, using, reason):
    model.replies = [rejection(reason)]
    server = using("custom")
    with pytest.raises(ModelError, match="answered 400"):
        server.complete(Request(HI, tools=TOOLS))
    assert server.info.native_tools


def test_repair_is_bounded_and_a_cut_reply_gets_more_room(model, using):
    model.answer = lambda request: completion('{"names": ["bo', finish="length")
    with pytest.raises(BadReply, match="cut at its length limit"):
        ask_json(using("custom"), HI, SCHEMA, max_tokens=10)
    assert [request["max_tokens"] for request in model.requests] == [10, 20, 40]


def test_a_schemas_reference_is_never_fetched(model, using):
    model.replies = [GOOD]
    with pytest.raises(Exception, match="define it in place"):
        ask_json(using("custom"), HI, {"$ref": f"{model.url}/schema.json"})


def test_tool_calls_go_back_as_objects_however_they_came(model, using):
    sent = [("look", '{"path": "a"}'), ("look", {"path": "b"}), ("look", '{"path')]
    model.replies = [completion(tool_calls=sent), "done"]
    server = using("custom")
    calls = server.complete(Request(HI, tools=TOOLS)).tool_calls
    assert [(call.name, call.arguments) for call in calls] == sent
    server.complete(Request((*HI, Message("assistant", "", calls), Message("tool", "x", (), "call0"))))
    _, turn, result = model.requests[1]["messages"]
    echoed = [json.loads(call["function"]["arguments"]) for call in turn["tool_calls"]]
    assert echoed == [{"path": "a"}, {"path": "b"}, {}]
    assert result["tool_call_id"] == "call0"


@pytest.mark.parametrize(
    "refusal",
    [
        rejection("tools param requires --jinja flag", 500),
        rejection("No endpoints found that support tool use", 404),
    ],
)
def test_a_server_without_tools_is_found_out(model, using, refusal):
    model.replies = [refusal]
    server = using("custom")
    assert server.info.native_tools
    with pytest.raises(ToolsUnsupported):
        server.complete(Request(HI, tools=TOOLS))
    assert not server.info.native_tools


def test_a_reasoning_models_objections_are_met_once(model, using):
    def answer(request):
        if "max_tokens" in request:
            return rejection("'max_tokens' is not supported with this model. Use 'max_completion_tokens'.")
        if "temperature" in request:
            return rejection("Unsupported value: 'temperature'")
        if request.get("reasoning_effort") != "none":
            return rejection("Function tools with reasoning_effort are not supported")
        return "fine"

    model.answer = answer
    server = using("openai")
    assert [server.complete(Request(HI, tools=TOOLS)).text for _ in range(2)] == ["fine", "fine"]
    assert len(model.requests) == 5


def test_an_objection_that_cannot_be_met_ends_the_call(model, using):
    model.answer = lambda request: rejection("temperature is broken")
    with pytest.raises(ModelError, match="temperature is broken"):
        using("custom").complete(Request(HI))
    assert len(model.requests) == 2


def test_reasoning_that_eats_the_limit_gets_room_within_the_context_and_the_budget(model, using):
    model.replies = [completion("<think>so", finish="length"), "<think>so</think>No.", "Yes."]
    server = using("custom")
    reply = server.complete(Request(HI, max_tokens=10))
    assert (reply.text, reply.cut, reply.completion_tokens) == ("No.", False, 40)
    assert 1000 < model.requests[1]["max_tokens"] < server.info.context_tokens
    Metered(server, Meter(max_tokens=500)).complete(Request(HI, max_tokens=10))
    assert model.requests[2]["max_tokens"] == 500


def test_a_reply_cut_by_the_budget_is_exhaustion(model, using):
    model.replies = [completion("so", finish="length")]
    with pytest.raises(BudgetExhausted):
        Metered(using("custom"), Meter(max_tokens=50)).complete(Request(HI))


def test_missing_counts_are_estimated_and_half_characters_mended(model, using):
    model.replies = [Raw(200, {"choices": [{"message": {"content": "12 € \ud83d"}}]})]
    reply = using("custom").complete(Request(HI))
    assert reply.text == "12 € ?"
    assert reply.estimated
    assert min(reply.prompt_tokens, reply.completion_tokens) > 0


@pytest.mark.parametrize(
    ("provider", "response", "fault", "words"),
    [
        (
            "openai",
            Raw(200, {"choices": [{"message": {"refusal": "No."}}]}),
            Refused,
            "refused to answer: No",
        ),
        ("openai", completion("half", finish="content_filter"), Refused, "content filter"),
        ("anthropic", claude(stop="refusal"), Refused, "refused"),
        ("openai", rejection("This model's maximum context length is 8192"), PromptTooLong, "context_tokens"),
        ("anthropic", rejection("prompt is too long: 201000 tokens"), PromptTooLong, "does not fit"),
        ("openai", rejection("The model `m` does not exist", 404), ModelError, "has no model `m`"),
        ("anthropic", rejection("model: m", 404), ModelError, "has no model `m`"),
        ("custom", Raw(404, "404 page not found"), ModelError, "base URL"),
        ("custom", Raw(200, "<html>"), ModelError, "did not answer in JSON"),
        ("custom", Raw(200, {"choices": []}), ModelError, "cannot read"),
    ],
)
def test_a_lasting_fault_is_one_line_after_one_request(model, using, provider, response, fault, words):
    model.answer = lambda request: response
    with pytest.raises(fault, match=words) as caught:
        ask_json(using(provider), HI, SCHEMA)
    assert "\n" not in str(caught.value)
    assert len(model.requests) == 1


def test_anthropic_gets_its_signed_turn_back_and_all_results_in_one(model, using):
    blocks = [
        {"type": "thinking", "thinking": "hm", "signature": "s"},
        {"type": "tool_use", "id": "a", "name": "look", "input": {"path": "a"}},
        {"type": "tool_use", "id": "b", "name": "look", "input": {"path": "b"}},
    ]
    model.replies = [
        claude(*blocks, stop="tool_use"),
        claude({"type": "text", "text": "ok"}, stop="max_tokens"),
    ]
    server, opening = using("anthropic"), (Message("system", "Be brief."), *HI)
    first = server.complete(Request(opening, tools=TOOLS))
    assert (first.text, first.prompt_tokens, first.completion_tokens) == ("", 35, 7)
    results = [Message("tool", "x", tool_call_id=call.id) for call in first.tool_calls]
    history = (*opening, Message("assistant", "", first.tool_calls), *results)
    assert server.complete(Request(history, tools=TOOLS)).cut
    request = model.requests[1]
    assert request["system"][0]["text"] == "Be brief."
    assert [turn["role"] for turn in request["messages"]] == ["user", "assistant", "user"]
    assert request["messages"][1]["content"] == blocks
    assert [block["tool_use_id"] for block in request["messages"][2]["content"]] == ["a", "b"]
    assert model.headers[0]["anthropic-version"] == "2023-06-01"


def test_anthropic_gets_no_constraint_that_it_rejects(model, using):
    model.replies = [claude({"type": "text", "text": '{"n": 2}'})]
    schema = {"type": "object", "properties": {"n": {"type": "integer", "minimum": 1}}}
    assert ask_json(using("anthropic"), HI, schema) == {"n": 2}
    sent = model.requests[0]["output_config"]["format"]["schema"]
    assert sent["properties"] == {"n": {"type": "integer", "description": "(minimum: 1)"}}
    assert sent["additionalProperties"] is False


def test_ollama_is_told_the_context_size_and_which_tool_answered(model, using):
    card = {"model_info": {"general.architecture": "x", "x.context_length": 4096}}
    call = {"function": {"name": "look", "arguments": {"path": "b"}}}
    model.replies = [Raw(200, card), Raw(200, {"message": {"tool_calls": [call]}, "eval_count": 3})]
    history = (Message("assistant", "", (ToolCall("1", "look", "{}"),)), Message("tool", "x", (), "1"))
    reply = using("ollama").complete(Request((*HI, *history), tools=TOOLS))
    assert reply.tool_calls[0].arguments == {"path": "b"}
    assert model.requests[1]["options"]["num_ctx"] == 4096
    assert model.requests[1]["messages"][2]["tool_name"] == "look"
