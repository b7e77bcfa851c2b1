"""A real Ollama on loopback, holding the 135M model from the Hugging Face cache."""

import os
import socket
import subprocess
import time
from contextlib import contextmanager

import httpx

from support.needs import program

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


@contextmanager
def ollama_server(home, weights):
    """Yields the server's URL. It offers `small`, which takes tools, and `plain`, which does not."""
    ollama = program("ollama")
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
            recipe.write_text(
                f'FROM {source}\nTEMPLATE """{template}"""\nPARAMETER stop <|im_end|>\nPARAMETER num_thread 1\n'
            )
            subprocess.run(
                [ollama, "create", name, "-f", recipe], env=environment, check=True, capture_output=True
            )
        yield url
    finally:
        server.terminate()
        server.wait()


def _wait_for(url, server):
    while server.poll() is None:
        try:
            return httpx.get(url, trust_env=False, timeout=60)
        except httpx.ConnectError:
            time.sleep(0.05)
    raise RuntimeError("ollama stopped before it listened")
