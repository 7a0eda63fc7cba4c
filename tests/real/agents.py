"""Each agent as a person has it before Mindle: past its first run, trusting the project, and with a model."""

KEY = "scripted-model-needs-no-key"


class ClaudeCode:
    name = "claude-code"
    # It would start in the mode `auto`, where a model judges each call. The scripted one cannot.
    command = ("claude", "--permission-mode", "default")
    acp_command = ("claude-agent-acp",)
    ready = "manual mode on"
    question = None

    def prepare(self, home, url):
        home.environment |= {"ANTHROPIC_BASE_URL": url, "ANTHROPIC_API_KEY": KEY}
        state = {
            "hasCompletedOnboarding": True,
            "customApiKeyResponses": {"approved": [KEY[-20:]]},
            "projects": {str(home.project): {"hasTrustDialogAccepted": True}},
        }
        home.write(".claude.json", state)


class Codex:
    name = "codex"
    command = ("codex",)
    acp_command = ("codex-acp",)
    ready = "Ask Codex"
    # What it asks at its first start after `mindle connect`, and the keys that answer.
    question = ("Trust all and continue", ("Down", "Enter"))

    def prepare(self, home, url):
        settings = [
            'model_provider = "scripted"',
            "[model_providers.scripted]",
            'name = "Scripted"',
            f'base_url = "{url}/v1"',
            f'[projects."{home.project}"]',
            'trust_level = "trusted"',
        ]
        home.write(".codex/config.toml", "\n".join(settings) + "\n")


class Gemini:
    name = "gemini"
    command = ("gemini",)
    acp_command = ("gemini", "--acp")
    ready = "Type your message"
    question = None

    def prepare(self, home, url):
        home.environment |= {"GOOGLE_GEMINI_BASE_URL": url, "GEMINI_API_KEY": KEY}
        settings = {"security": {"auth": {"selectedType": "gemini-api-key"}}, "model": {"name": "gemini-2.5-pro"}}
        home.write(".gemini/settings.json", settings)
        home.write(".gemini/trustedFolders.json", {str(home.project): "TRUST_FOLDER"})


class Opencode:
    name = "opencode"
    command = ("opencode",)
    acp_command = ("opencode", "acp")
    ready = "Ask anything"
    question = None

    def prepare(self, home, url):
        provider = {"options": {"baseURL": f"{url}/v1", "apiKey": KEY}, "models": {"scripted": {}}}
        settings = {"model": "anthropic/scripted", "provider": {"anthropic": provider}}
        home.write(".config/opencode/opencode.json", settings)
