"""Run a command against a small real model: python scripts/local_model.py COMMAND...

Downloads SmolLM2, imports it into an Ollama of its own on a free loopback port, runs the command with
COURSE_BACKEND=local pointing there, and stops that Ollama. Needs `ollama` on PATH and the `smollm` extra.
The model is for tests and recordings. It is too small to learn with: see docs/students/backends.md.
"""

import os
import re
import shutil
import socket
import subprocess
import sys
import time
from pathlib import Path

from huggingface_hub import snapshot_download

REPOSITORY = "HuggingFaceTB/SmolLM2-1.7B-Instruct"
# A commit, since a branch can move: the tests rest on these weights, and the template on this model card.
REVISION = "31b70e2e869a7173562077fd711b654946d38674"
NAME = "smollm2-1.7b-instruct"
HOME = Path(os.environ.get("COURSE_MODEL_HOME") or Path(__file__).resolve().parent.parent / ".local-model")

# The stock template drops tools. This one offers them in the words that the model was trained on, which
# its model card gives, and repeats the question after each result. After a result that is not an error it
# also asks for plain words: without that, this model repeats its call for ever.
TEMPLATE = """{{- $question := "" }}<|im_start|>system
{{ if .Tools }}TOOL_PROMPT{{ if .System }}

{{ .System }}{{ end }}{{ else if .System }}{{ .System }}{{ else }}You are a helpful assistant.{{ end }}<|im_end|>
{{ range .Messages }}
{{- if eq .Role "user" }}{{ $question = .Content }}<|im_start|>user
{{ .Content }}<|im_end|>
{{ else if eq .Role "assistant" }}<|im_start|>assistant
{{ if .ToolCalls }}<tool_call>[{{ range $i, $call := .ToolCalls }}{{ if $i }}, {{ end -}}
{"name": "{{ $call.Function.Name }}", "arguments": {{ $call.Function.Arguments }}}{{ end }}]</tool_call>
{{- else }}{{ .Content }}{{ end }}<|im_end|>
{{ else if eq .Role "tool" }}<|im_start|>user
The function returned:
{{ .Content }}

{{ if ne (printf "%.6s" .Content) "Error:" }}Use this result to answer in plain words: {{ end -}}
{{ $question }}<|im_end|>
{{ end }}{{ end }}<|im_start|>assistant
"""
SETTINGS = ['stop "<|im_end|>"', "temperature 0", "seed 0", "num_ctx 8192"]  # all the context that the model has
TOOL_LIST = "[{{ range $i, $tool := .Tools }}{{ if $i }}, {{ end }}{{ $tool }}{{ end }}]"


def import_model(environment: dict[str, str]) -> None:
    files = ["*.json", "merges.txt", "model.safetensors", "README.md"]
    weights = Path(snapshot_download(REPOSITORY, revision=REVISION, allow_patterns=files, local_dir=HOME / "weights"))
    card = (weights / "README.md").read_text(encoding="utf-8")
    prompt = re.findall(r'Template\("""(.*?)"""\)', card, re.S)[0].replace("{{ tools }}", TOOL_LIST)
    modelfile = HOME / "Modelfile"
    lines = [f"FROM {weights}", f'TEMPLATE """{TEMPLATE.replace("TOOL_PROMPT", prompt)}"""']
    modelfile.write_text("\n".join(lines + [f"PARAMETER {setting}" for setting in SETTINGS]), encoding="utf-8")
    create = ["ollama", "create", NAME, "-q", "q8_0", "-f", str(modelfile)]
    done = subprocess.run(create, env=environment, capture_output=True, encoding="utf-8", errors="replace")
    if done.returncode:
        sys.exit(f"Ollama could not import the model: {done.stderr[-500:]}")


def succeeds(environment: dict[str, str], *arguments: str) -> bool:
    return subprocess.run(["ollama", *arguments], env=environment, capture_output=True).returncode == 0


def main(command: list[str]) -> int:
    if not command or not shutil.which("ollama"):
        sys.exit(__doc__)
    with socket.create_server(("127.0.0.1", 0)) as probe:
        address = f"127.0.0.1:{probe.getsockname()[1]}"
    HOME.mkdir(parents=True, exist_ok=True)
    own = os.environ | {"OLLAMA_HOST": address, "OLLAMA_NO_CLOUD": "1", "OLLAMA_MODELS": str(HOME / "models")}
    own |= {"HOME": str(HOME), "OLLAMA_KEEP_ALIVE": "1h"}
    with (HOME / "ollama.log").open("wb") as log:
        server = subprocess.Popen(["ollama", "serve"], env=own, stdout=log, stderr=log)
    try:
        deadline = time.monotonic() + 60
        while not succeeds(own, "list"):
            if server.poll() is not None or time.monotonic() > deadline:
                sys.exit(f"Ollama did not start: see {log.name}")
            time.sleep(0.3)
        recipe, stamp = repr([REVISION, TEMPLATE, SETTINGS]).encode(), HOME / "recipe"
        if not (succeeds(own, "show", NAME) and stamp.exists() and stamp.read_bytes() == recipe):
            import_model(own)
            stamp.write_bytes(recipe)
        settings = {"COURSE_BACKEND": "local", "COURSE_LOCAL_URL": f"http://{address}", "COURSE_LOCAL_MODEL": NAME}
        return subprocess.run(command, env=os.environ | settings).returncode
    finally:
        server.terminate()
        server.wait()


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
