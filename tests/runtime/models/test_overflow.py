import pytest

from orkeon.runtime.models.base import Message, PromptTooLong, Request
from orkeon.runtime.models.connect import connect
from orkeon.runtime.models.model_settings import ModelSettings
from support.model_server import Raw, completion


def gateway(model, provider, read, signature="fp_ollama"):
    """It says that it read so many tokens, in either protocol, and has no native endpoint."""
    body = completion("ok").body | {
        "content": [{"type": "text", "text": "ok"}],
        "system_fingerprint": signature,
        "usage": {"prompt_tokens": read, "input_tokens": read},
    }
    model.answer = lambda request: Raw(200, body) if "messages" in request else Raw(404)
    return connect(ModelSettings(provider, "scripted", model.url))


def asking(text):
    return Request((Message("user", text),))


@pytest.mark.parametrize(
    ("provider", "read", "text"),
    [("custom", 4095, "1,2,3,4 " * 1500), ("custom", 3000, "a " * 6000), ("anthropic", 4096, "a " * 6000)],
    ids=["full context", "dropped message", "anthropic"],
)
def test_a_prompt_that_the_server_cut_is_refused(model, provider, read, text):
    with pytest.raises(PromptTooLong, match=f"read only {read:,} tokens.*context_tokens"):
        gateway(model, provider, read).complete(asking(text))


def test_a_server_that_packs_figures_into_few_tokens_is_believed(model):
    assert gateway(model, "custom", 4095, "other").complete(asking("123456789 " * 1300)).text == "ok"


def test_ollama_behind_a_gateway_is_taken_to_have_its_default_context(model):
    served = gateway(model, "custom", 10)
    served.complete(asking("a"))
    assert served.info.context_tokens == 4096
