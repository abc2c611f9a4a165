"""Gives the task to Hermes Agent in its one-shot mode, and reports its answer and its tokens."""

import json
import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

env = os.environ

# Hermes has its own names for the providers in `provider/model`.
PROVIDERS = {"anthropic": "anthropic", "openai": "openai-api", "google": "gemini"}

# With no --agent-model, the first of these whose key is set.
DEFAULT_MODELS = {
    "ANTHROPIC_API_KEY": "anthropic/claude-sonnet-4-6",
    "OPENAI_API_KEY": "openai/gpt-5.5",
    "GEMINI_API_KEY": "google/gemini-2.5-pro",
}

# A shell exits with this for a missing program, so proofloop does not count it as the agent's failure.
NOT_FOUND = 127


def model_flags():
    model = env.get("AGENT_MODEL") or next((name for key, name in DEFAULT_MODELS.items() if env.get(key)), "")
    provider, _, name = model.partition("/")
    if provider in PROVIDERS:
        return ["--provider", PROVIDERS[provider], "--model", name]
    return ["--model", model] if model else []


def log_in_to_gh():
    """Hermes keeps GitHub's token from the commands that it runs, so `gh` gets the dummy as a stored login."""
    if "PROOFLOOP_ROUTING" not in env:
        return
    folder = Path(env["GH_CONFIG_DIR"])
    folder.mkdir(parents=True, exist_ok=True)
    (folder / "hosts.yml").write_text(f"github.com:\n  user: agent\n  oauth_token: {env['GH_TOKEN']}\n")


def report_usage(file):
    usage = json.loads(file.read_text()) if file.exists() else {}
    if usage.get("input_tokens") is None:
        return
    read = sum(usage.get(name) or 0 for name in ("input_tokens", "cache_read_tokens", "cache_write_tokens"))
    metrics = {"inputTokens": read, "outputTokens": usage["output_tokens"], "llmCallCount": usage["api_calls"]}
    Path(env["AGENT_METRICS_FILE"]).write_text(json.dumps(metrics))


def main():
    if not shutil.which("hermes"):
        print("hermes is not installed. Run this agent with --docker.", file=sys.stderr)
        return NOT_FOUND
    if env.get("ARCHAL_PREFLIGHT"):
        return subprocess.run(["hermes", "--version"]).returncode
    log_in_to_gh()
    briefing = (
        f"You can reach these services at their usual API addresses, with curl, gh or git: {env['ARCHAL_TWIN_NAMES']}. "
        "gh and git are logged in. For any token that is not in your environment, use proofloop-dummy."
    )
    workspace = Path(tempfile.mkdtemp(prefix="workspace-"))
    # A home of its own, so that nothing that Hermes remembers of one trial reaches the next.
    home = Path(tempfile.mkdtemp(prefix="hermes-"))
    usage_file = home / "usage.json"
    command = ["hermes", "-z", f"{briefing}\n\n{env['AGENT_TASK']}", "--usage-file", str(usage_file), *model_flags()]
    result = subprocess.run(
        command, cwd=workspace, env={**env, "HERMES_HOME": str(home)}, stdout=subprocess.PIPE, text=True
    )
    print(json.dumps({"text": result.stdout.strip()}))
    report_usage(usage_file)
    return result.returncode


sys.exit(main())
