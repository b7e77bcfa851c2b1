"""Each wire protocol against real servers that run the embedded model, through a whole native tool call.

    python bench/protocols.py [llama.cpp] [ollama] [routes]

`ollama` needs that program on PATH. `routes` compares native tool calls with the schema route.
"""

import os
import secrets
import socket
import subprocess
import sys
import tempfile
import time
from contextlib import contextmanager
from pathlib import Path

from orkeon.runtime.events import silent
from orkeon.runtime.models.anthropic import Anthropic
from orkeon.runtime.models.base import Message, Request, ToolSpec
from orkeon.runtime.models.connect import connect
from orkeon.runtime.models.llama_process import start_server
from orkeon.runtime.models.model_settings import PROVIDERS, ModelSettings
from orkeon.runtime.models.ollama import Ollama
from orkeon.runtime.models.openai import OpenAIStyle
from orkeon.runtime.models.responses import Responses
from orkeon.runtime.models.structured import ask_json
from orkeon.runtime.models.weights import prepared

NAME = PROVIDERS["local"].name
KEY = secrets.token_urlsafe(32)
PROTOCOLS = {"ollama": Ollama, "custom": OpenAIStyle, "openai": Responses, "anthropic": Anthropic}
# Ollama's spelling of runtime/models/prompts/smollm3.jinja.
TEMPLATE = """<|im_start|>system
{{ .System }}{{ if .Tools }}

### Tools

You may call one or more functions to assist with the user query.
You are provided with function signatures within <tools></tools> XML tags:

<tools>
{{ range .Tools }}{{ .Function }}
{{ end }}</tools>

For each function call, return a json object with function name and arguments within \
<tool_call></tool_call> XML tags:
<tool_call>
{"name": <function-name>, "arguments": <args-json-object>}
</tool_call>

{{ end }}<|im_end|>
{{ range .Messages }}{{ if eq .Role "assistant" }}<|im_start|>assistant
<think>

</think>
{{ .Content }}{{ if .ToolCalls }}<tool_call>
{{ range .ToolCalls }}{"name": "{{ .Function.Name }}", "arguments": {{ .Function.Arguments }}}
{{ end }}</tool_call>{{ end }}<|im_end|>
{{ else if ne .Role "system" }}<|im_start|>user
{{ .Content }}<|im_end|>
{{ end }}{{ end }}<|im_start|>assistant
<think>

</think>
"""


def fields(**properties):
    return {
        "type": "object",
        "properties": properties,
        "required": [*properties],
        "additionalProperties": False,
    }


TEXT = {"type": "string"}
TOOLS = (
    ToolSpec("stock_level", "How many of an item are in stock.", fields(item=TEXT)),
    ToolSpec("file_read", "Read a file.", fields(path=TEXT)),
    ToolSpec("web_scrape", "Read a web page.", fields(url=TEXT)),
)
SYSTEM = Message("system", "You are an office assistant.")
# Model-written: a request, the right tool, and what its argument must hold.
CASES = (
    ("How many hinges do we have left?", "stock_level", "hinge"),
    ("Summarise /workspace/notes.txt.", "file_read", "/workspace/notes.txt"),
    ("What does https://example.com/prices say about delivery?", "web_scrape", "https://example.com/prices"),
    ("Reste-t-il des agrafes en réserve ?", "stock_level", "agrafe"),
    ("Qui a signé le contrat /workspace/bail.pdf ?", "file_read", "/workspace/bail.pdf"),
    ("Write to Dupont to say whether we can supply 40 brackets today.", "stock_level", "bracket"),
    ("Translate into French: the parcel left today.", None, ""),
    ("Écris une phrase pour remercier Léa.", None, ""),
)


@contextmanager
def llama_cpp(folder):
    server = start_server(str(prepared(NAME, silent)), 4096, KEY, folder)
    yield server.listening_address


@contextmanager
def ollama(folder):
    with socket.create_server(("127.0.0.1", 0)) as free:
        url = f"http://127.0.0.1:{free.getsockname()[1]}"
    environment = {
        "PATH": os.environ["PATH"],
        "HOME": str(folder),
        "OLLAMA_HOST": url,
        "OLLAMA_NO_CLOUD": "1",
    }
    quiet = {"env": environment, "stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
    server = subprocess.Popen(["ollama", "serve"], **quiet)
    try:
        connect(ModelSettings("custom", "smol", f"{url}/v1"), unattended=True).probe()
        (folder / "Modelfile").write_text(f'FROM {prepared(NAME, silent)}\nTEMPLATE """{TEMPLATE}"""\n')
        subprocess.run(["ollama", "create", "smol", "-f", folder / "Modelfile"], check=True, **quiet)
        yield url
    finally:
        server.terminate()
        server.wait()


def speak(provider, url):
    return PROTOCOLS[provider](ModelSettings(provider, "smol", f"{url}/v1", context_tokens=4096), KEY, silent)


def round_trip(model):
    """The model calls the tool, and its answer holds the tool's result."""
    opening = (SYSTEM, Message("user", "Use stock_level to see how many hinges are in stock."))
    first = model.complete(Request(opening, tools=TOOLS[:1], max_tokens=60))
    results = [Message("tool", "hinges in stock: 4217", tool_call_id=call.id) for call in first.tool_calls]
    history = (*opening, Message("assistant", first.text, first.tool_calls), *results)
    answer = model.complete(Request(history, tools=TOOLS[:1], max_tokens=40)).text
    return bool(results) and "4217" in answer.replace(",", ""), answer


def natively(model, question):
    calls = model.complete(
        Request((SYSTEM, Message("user", question)), tools=TOOLS, max_tokens=45)
    ).tool_calls
    return (calls[0].name, str(calls[0].as_object())) if calls else (None, "")


def by_schema(model, question):
    menu = "\n".join(
        f"- {tool.name}({', '.join(tool.parameters['properties'])}): {tool.description}" for tool in TOOLS
    )
    system = Message(
        "system", f"{SYSTEM.text}\nTools:\n{menu}\nChoose a tool in JSON, or `answer` if none is needed."
    )
    steps = [fields(tool={"enum": [tool.name]}, arguments=tool.parameters) for tool in TOOLS]
    step = ask_json(
        model, (system, Message("user", question)), {"anyOf": [*steps, fields(tool={"enum": ["answer"]})]}
    )
    return (step["tool"], str(step["arguments"])) if "arguments" in step else (None, "")


def compare(route, model):
    started, right = time.monotonic(), 0
    for question, tool, argument in CASES:
        called, arguments = route(model, question)
        right += called == tool and argument in arguments.lower()
    print(
        f"{route.__name__}: {right} of {len(CASES)} right, in {time.monotonic() - started:.0f} s", flush=True
    )


def main(parts):
    passed = True
    for part, server in {"llama.cpp": llama_cpp, "ollama": ollama}.items():
        if part in parts:
            with tempfile.TemporaryDirectory() as folder, server(Path(folder)) as url:
                for provider in [name for name in PROTOCOLS if name != "ollama" or part == "ollama"]:
                    worked, answer = round_trip(speak(provider, url))
                    print(
                        f"{part}, {PROTOCOLS[provider].__name__}: {'ok' if worked else 'FAILED'} {answer!r}",
                        flush=True,
                    )
                    passed &= worked
    if "routes" in parts:
        with tempfile.TemporaryDirectory() as folder, llama_cpp(Path(folder)) as url:
            compare(natively, speak("custom", url))
        compare(by_schema, connect(ModelSettings("local", NAME)))
    return 0 if passed else 1


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:] or ["llama.cpp", "ollama", "routes"]))
