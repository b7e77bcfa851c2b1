"""The 135M model from the Hugging Face cache, and a real Ollama on loopback that serves it."""

import os
import shutil
import socket
import subprocess
import time
from contextlib import contextmanager
from importlib.util import find_spec

import httpx
import pytest

from orkeon.runtime.models.hub import on_disk
from support.needs import program

SMALL_MODEL = "HuggingFaceTB/SmolLM2-135M-Instruct"
CHATML = """{{- if .Tools }}<|im_start|>system
Tools: {{ range .Tools }}{{ .Function }}{{ end }}<|im_end|>
{{ end }}{{- range .Messages }}<|im_start|>{{ .Role }}
{{ .Content }}{{ range .ToolCalls }}<tool_call>{"name": "{{ .Function.Name }}", \
"arguments": {{ .Function.Arguments }}}</tool_call>{{ end }}<|im_end|>
{{ end }}<|im_start|>assistant
"""
CHATML_WITHOUT_TOOLS = """{{- range .Messages }}<|im_start|>{{ .Role }}
{{ .Content }}<|im_end|>
{{ end }}<|im_start|>assistant
"""
PARAMETERS = "PARAMETER stop <|im_end|>\nPARAMETER num_thread 1\n"


@contextmanager
def ollama_server(home):
    """Yields the server's URL. It offers `small`, which takes tools, and `plain`, which does not."""
    ollama = program("ollama")
    # The cache holds links; the import gets real files.
    weights = shutil.copytree(small_model(), home / "weights")
    with socket.socket() as free:
        free.bind(("127.0.0.1", 0))
        url = f"http://127.0.0.1:{free.getsockname()[1]}"
    environment = {"PATH": os.environ["PATH"], "HOME": str(home), "OLLAMA_HOST": url, "OLLAMA_NO_CLOUD": "1"}
    with (home / "server.log").open("w") as log:
        server = subprocess.Popen([ollama, "serve"], env=environment, stdout=log, stderr=log)
    try:
        _wait_for(url, server)
        for name, source, template in (("small", weights, CHATML), ("plain", "small", CHATML_WITHOUT_TOOLS)):
            recipe = home / "Modelfile"
            recipe.write_text(f'FROM {source}\nTEMPLATE """{template}"""\n{PARAMETERS}')
            subprocess.run(
                [ollama, "create", name, "-f", recipe], env=environment, check=True, capture_output=True
            )
        yield url
    finally:
        server.terminate()
        server.wait()
        shutil.rmtree(home)


def _wait_for(url, server):
    while server.poll() is None:
        try:
            return httpx.get(url, trust_env=False, timeout=60)
        except httpx.ConnectError:
            time.sleep(0.05)
    raise RuntimeError("ollama stopped before it listened")


def small_model():
    """The folder of the 135M model. Without it a test skips, or fails in CI."""
    if find_spec("huggingface_hub") and (folder := on_disk(SMALL_MODEL)):
        return folder
    return (pytest.fail if os.environ.get("CI") else pytest.skip)(f"{SMALL_MODEL} is not downloaded")
