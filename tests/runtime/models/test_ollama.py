"""The three protocols against a real server and a real model."""

import pytest

from orkeon.grammar.errors import OrkeonError
from orkeon.runtime.events import silent
from orkeon.runtime.models.anthropic import Anthropic
from orkeon.runtime.models.base import Message, PromptTooLong, Request, ToolCall, ToolSpec, ToolsUnsupported
from orkeon.runtime.models.connect import connect, ensure_reachable
from orkeon.runtime.models.model_settings import ModelSettings
from orkeon.runtime.models.ollama import Ollama
from orkeon.runtime.models.openai import OpenAIStyle
from orkeon.runtime.models.structured import ask_json
from support.real_models import ollama_server

pytestmark = pytest.mark.xdist_group("ollama")

PROTOCOLS = {"ollama": Ollama, "custom": OpenAIStyle, "anthropic": Anthropic}
STORY = (Message("user", "Write a long story."),)
TOOLS = (ToolSpec("look", "Read a file", {"type": "object", "properties": {"path": {"type": "string"}}}),)
COLOUR = {"type": "object", "properties": {"colour": {"enum": ["teal", "mauve"]}}, "required": ["colour"]}

every_protocol = pytest.mark.parametrize("provider", PROTOCOLS)


@pytest.fixture(scope="module")
def url(tmp_path_factory):
    with ollama_server(tmp_path_factory.mktemp("ollama")) as address:
        yield f"{address}/v1"


def speak(provider, url, name="small"):
    return PROTOCOLS[provider](ModelSettings(provider, name, url), "", silent)


@every_protocol
def test_a_cut_reply_says_so_with_the_servers_counts(provider, url):
    reply = speak(provider, url).complete(Request(STORY, max_tokens=4))
    assert reply.text
    assert (reply.cut, reply.completion_tokens, reply.estimated) == (True, 4, False)
    assert 5 < reply.prompt_tokens < 50


# Ollama's Anthropic-style endpoint ignores schemas.
@pytest.mark.parametrize("provider", ["ollama", "custom"])
def test_a_schema_is_enforced(provider, url):
    answer = ask_json(speak(provider, url), [Message("user", "Name a colour.")], COLOUR, max_tokens=24)
    assert answer["colour"] in ("teal", "mauve")


@every_protocol
def test_tools_their_calls_and_their_results_reach_the_model(provider, url):
    call = Message("assistant", "", (ToolCall("c1", "look", '{"path": "a"}'),))
    requests = [
        Request(STORY, max_tokens=1),
        Request(STORY, tools=TOOLS, max_tokens=1),
        Request((*STORY, call, Message("tool", "x " * 30, tool_call_id="c1")), tools=TOOLS, max_tokens=1),
    ]
    bare, offered, answered = (speak(provider, url).complete(request).prompt_tokens for request in requests)
    assert bare + 20 < offered < answered - 45


@every_protocol
def test_a_model_without_tools_is_found_out(provider, url):
    with pytest.raises(ToolsUnsupported):
        speak(provider, url, "plain").complete(Request(STORY, tools=TOOLS))


@every_protocol
def test_a_wrong_model_is_named(provider, url):
    assert {"small", "small:latest"} & speak(provider, url).probe().keys()
    with pytest.raises(OrkeonError, match="has no model `absent`"):
        speak(provider, url, "absent").complete(Request(STORY))


def test_the_native_protocol_knows_the_model_beforehand(url):
    info = speak("ollama", url, "plain").info
    assert (info.context_tokens, info.native_tools) == (8192, False)
    with pytest.raises(OrkeonError, match=r"FORGE-LLM-UNAVAILABLE.*ollama pull absent"):
        ensure_reachable(speak("ollama", url, "absent"))


@pytest.mark.parametrize("provider", ["ollama", "custom"])
def test_a_long_prompt_is_never_cut_in_silence(provider, url):
    model = connect(ModelSettings(provider, "small", url, context_tokens=512))
    model.complete(Request(STORY, max_tokens=1))
    with pytest.raises(PromptTooLong):
        model.complete(Request((Message("user", "a b " * 400),), max_tokens=1))
