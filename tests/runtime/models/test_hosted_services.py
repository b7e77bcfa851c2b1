"""Each test's server enforces a rule that a hosted service documents."""

import hashlib
import json

import pytest
from attrs import evolve

from orkeon.runtime.events import silent
from orkeon.runtime.models.base import Message, PromptTooLong, Refused, Request, ToolSpec
from orkeon.runtime.models.connect import connect
from orkeon.runtime.models.model_settings import ModelSettings
from orkeon.runtime.models.responses import Responses
from orkeon.runtime.models.structured import ask_json
from orkeon.runtime.settings_layers import load_settings
from support.model_server import Raw, completion

HI = (Message("system", "Be brief."), Message("user", "hi"))
TOOLS = (ToolSpec("look", "Look at a file", {"type": "object", "properties": {"path": {"type": "string"}}}),)


def rejection(message, status=400):
    return Raw(status, {"error": {"message": message}})


def served(model, name, provider="custom"):
    return connect(ModelSettings(provider, name, model.url))


def with_result(messages, reply, result="found"):
    results = (Message("tool", result, tool_call_id=call.id) for call in reply.tool_calls)
    return (*messages, Message("assistant", reply.text, reply.tool_calls), *results)


def claude(request):
    """Signs its thinking with all that came before, apart from the cache marks."""

    def signature(turns):
        text = json.dumps([request["system"], request["tools"], turns])
        return hashlib.sha256(
            text.replace(', "cache_control": {"type": "ephemeral"}', "").encode()
        ).hexdigest()

    turns = request["messages"]
    if "temperature" in request:
        return rejection("`temperature` is deprecated for this model")
    for index, turn in enumerate(turns):
        if turn["content"][0].get("signature", signature(turns[:index])) != signature(turns[:index]):
            return rejection("Invalid `signature` in `thinking` block")
    thinking = {"type": "thinking", "thinking": "", "signature": signature(turns)}
    call = {"type": "tool_use", "id": f"c{len(turns)}", "name": "look", "input": {}}
    return Raw(200, {"content": [thinking, call], "stop_reason": "tool_use"})


def test_claude_keeps_the_thinking_that_a_forgotten_result_leaves_valid(model):
    model.answer = claude
    server, messages = served(model, "claude-sonnet-5-5", "anthropic"), HI
    for turn in range(5):
        if turn == 3:
            messages = (*messages[:3], evolve(messages[3], text="(forgotten)"), *messages[4:])
        messages = with_result(messages, server.complete(Request(messages, tools=TOOLS)))
    assert len(model.requests) == 5
    last = model.requests[-1]
    openings = [turn["content"][0]["type"] for turn in last["messages"] if turn["role"] == "assistant"]
    assert openings == ["thinking", "tool_use", "tool_use", "thinking"]
    assert last["system"][0]["cache_control"] == last["messages"][-1]["content"][-1]["cache_control"]
    assert json.dumps(last).count("cache_control") == 2


def response(*items, **fields):
    usage = {"input_tokens": 9, "output_tokens": 4}
    return Raw(200, {"status": "completed", "error": None, "output": list(items), "usage": usage, **fields})


def said(text):
    return {"type": "message", "content": [{"type": "output_text", "text": text}]}


@pytest.fixture
def openai(model):
    return Responses(ModelSettings("openai", "gpt-5.6-sol", model.url), "", silent)


def test_openais_own_address_gets_the_responses_protocol(monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", "sk-secret-1")
    assert isinstance(connect(load_settings(provider="openai").model), Responses)


def test_openai_reasons_and_uses_tools_with_nothing_stored(model, openai):
    reasoning = {"type": "reasoning", "id": "rs_1", "summary": [], "encrypted_content": "sealed"}
    call = {"type": "function_call", "call_id": "c1", "name": "look", "arguments": '{"path": "a"}'}
    cut = {"status": "incomplete", "incomplete_details": {"reason": "max_output_tokens"}}
    model.replies = [response(reasoning, call), response(said("It is"), **cut)]
    first = openai.complete(Request(HI, tools=TOOLS))
    assert first.tool_calls[0].as_object() == {"path": "a"}
    last = openai.complete(Request(with_result(HI, first), tools=TOOLS))
    assert (last.text, last.cut, last.prompt_tokens, last.completion_tokens) == ("It is", True, 9, 4)
    sent = model.requests[1]
    result = {"type": "function_call_output", "call_id": "c1", "output": "found"}
    assert sent["input"][2:] == [reasoning, call, result]
    assert (sent["store"], sent["include"]) == (False, ["reasoning.encrypted_content"])
    assert "temperature" not in sent
    assert model.paths == ["/v1/responses"] * 2


def test_openais_refusal_is_final(model, openai):
    model.replies = [response({"type": "message", "content": [{"type": "refusal", "refusal": "No."}]})]
    with pytest.raises(Refused, match="No"):
        openai.complete(Request(HI))


def test_a_choice_with_a_quote_leaves_the_schema_strict_and_is_checked_afterwards(model, openai):
    answers = [{"size": '24"'}, {"size": '27"'}]

    def answer(request):
        demand = request["text"]["format"]
        if '"' in "".join(demand["schema"]["properties"]["size"].get("enum", ())):
            return rejection('" is not allowed in string literals for structured outputs (strict=true)')
        return response(said(json.dumps(answers.pop(0))))

    model.answer = answer
    schema = {"type": "object", "properties": {"size": {"enum": ['27"', "other"]}}, "required": ["size"]}
    assert ask_json(openai, HI, schema) == {"size": '27"'}
    assert [request["text"]["format"]["strict"] for request in model.requests] == [True, True]


def test_a_request_over_the_accounts_quota_is_never_sent_again_as_it_was(model, openai):
    def answer(request):
        asked = len(json.dumps(request["input"])) // 2 + request["max_output_tokens"]
        message = f"Request too large for gpt on tokens per min (TPM): Limit 30000, Requested {asked}."
        return rejection(message, 429) if asked > 30_000 else response(said("fine"))

    model.answer = answer
    assert openai.info.profile.max_reply_tokens == 128_000
    assert openai.complete(Request(HI, max_tokens=100_000)).text == "fine"
    with pytest.raises(PromptTooLong):
        openai.complete(Request((Message("user", "1 " * 40_000),)))
    assert (len(model.requests), openai.info.context_tokens) == (3, 30_000)


@pytest.mark.parametrize(
    ("provider", "name", "listing", "expected"),
    [
        ("custom", "m", {"data": [{"id": "m", "max_context_length": 131_072}]}, (131_072, 8192, False)),
        (
            "custom",
            "m",
            {"data": [{"id": "m", "context_window": 131_072, "max_completion_tokens": 32_768}]},
            (131_072, 32_768, False),
        ),
        ("custom", "org/x-3b", [{"id": "org/x-3b", "context_length": 32_768}], (32_768, 8192, True)),
        ("custom", "x-30b-a3b", {"data": [{"id": "x-30b-a3b"}]}, (8192, 4096, False)),
        ("custom", "gemini-3-pro", {"data": [{"id": "models/gemini-3-pro"}]}, (1_000_000, 65_536, False)),
        (
            "anthropic",
            "claude-x",
            {"data": [{"id": "claude-x", "max_input_tokens": 1_000_000, "max_tokens": 128_000}]},
            (1_000_000, 128_000, False),
        ),
    ],
)
def test_a_models_limits_come_from_its_server_or_its_family(model, provider, name, listing, expected):
    model.listing = lambda headers: Raw(200, listing)
    server = served(model, name, provider)
    info = server.info
    assert (info.context_tokens, info.profile.max_reply_tokens, info.profile.small) == expected
    assert name in server.probe()


def test_a_reply_limit_that_the_server_names_is_kept_to(model):
    refusal = rejection("max_tokens is too large: 4000. This model supports at most 2048 completion tokens")
    model.answer = lambda request: refusal if request["max_tokens"] > 2048 else "fine"
    server = served(model, "m")
    assert server.complete(Request(HI, max_tokens=4000)).text == "fine"
    assert server.info.profile.max_reply_tokens == 2048


def test_gemini_gets_its_signature_back_and_its_thinking_is_counted(model):
    signed = {"google": {"thought_signature": "sealed"}}

    def answer(request):
        calls = [call for message in request["messages"] for call in message.get("tool_calls", ())]
        if not all("extra_content" in call for call in calls):
            return Raw(400, [{"error": {"message": "Function call is missing a thought_signature"}}])
        reply = completion(tool_calls=[("look", "{}")])
        reply.body["choices"][0]["message"]["tool_calls"][0]["extra_content"] = signed
        reply.body["usage"]["total_tokens"] = 620
        return reply

    model.answer = answer
    server = served(model, "gemini-3-pro")
    first = server.complete(Request(HI, tools=TOOLS))
    assert first.completion_tokens == 520
    server.complete(Request(with_result(HI, first), tools=TOOLS))
    assert model.requests[1]["messages"][2]["tool_calls"][0]["extra_content"] == signed
    resumed = evolve(first, tool_calls=(evolve(first.tool_calls[0], echo=None),))
    assert server.complete(Request(with_result(HI, resumed), tools=TOOLS)).tool_calls


def test_mistral_never_keeps_a_user_message_straight_after_a_tools(model):
    def answer(request):
        roles = " ".join(message["role"] for message in request["messages"])
        return rejection("Unexpected role 'user' after role 'tool'") if "tool user" in roles else "fine"

    model.replies, model.answer = [completion(tool_calls=[("look", "{}")])], answer
    server = served(model, "mistral-large")
    messages = (*with_result(HI, server.complete(Request(HI, tools=TOOLS))), Message("user", "Answer now."))
    assert server.complete(Request(messages, tools=TOOLS)).text == "fine"
    assert server.info.native_tools


@pytest.mark.parametrize("ending", ["", "/", "/chat/completions"])
def test_azure_gets_its_api_version_and_its_own_key_header(model, monkeypatch, ending):
    monkeypatch.setenv("ORKEON_API_KEY", "sk-secret-1")
    model.replies = ["fine"]
    url = f"{model.url}/deployments/mine{ending}?api-version=2024-10-21"
    connect(load_settings(base_url=url).model).complete(Request(HI))
    assert model.paths == ["/v1/deployments/mine/chat/completions?api-version=2024-10-21"]
    assert model.headers[0]["api-key"] == "sk-secret-1"
