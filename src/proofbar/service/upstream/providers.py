"""Model providers that set-up offers by name."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Provider:
    id: str
    name: str
    url: str
    """The base that `/chat/completions` follows."""
    anthropic_url: str | None = None
    """The base that `/messages` follows, where the provider is known to have one."""
    name_zh: str | None = None
    needs_key: bool = True


PROVIDERS = (
    Provider("deepseek", "DeepSeek", "https://api.deepseek.com/v1", "https://api.deepseek.com/anthropic/v1"),
    Provider("openrouter", "OpenRouter", "https://openrouter.ai/api/v1", "https://openrouter.ai/api/v1"),
    Provider("openai", "OpenAI", "https://api.openai.com/v1"),
    Provider("anthropic", "Anthropic", "https://api.anthropic.com/v1", "https://api.anthropic.com/v1"),
    Provider("gemini", "Gemini", "https://generativelanguage.googleapis.com/v1beta/openai"),
    Provider(
        "moonshot",
        "Moonshot",
        "https://api.moonshot.cn/v1",
        "https://api.moonshot.cn/anthropic/v1",
        "月之暗面",
    ),
    Provider(
        "zhipu",
        "Zhipu",
        "https://open.bigmodel.cn/api/paas/v4",
        "https://open.bigmodel.cn/api/anthropic/v1",
        "智谱",
    ),
    Provider(
        "siliconflow",
        "SiliconFlow",
        "https://api.siliconflow.cn/v1",
        "https://api.siliconflow.cn/v1",
        "硅基流动",
    ),
    Provider("ollama", "Ollama", "http://localhost:11434/v1", "http://localhost:11434/v1", needs_key=False),
    Provider(
        "lmstudio", "LM Studio", "http://localhost:1234/v1", "http://localhost:1234/v1", needs_key=False
    ),
)


def provider_at(url: str) -> Provider | None:
    return next((known for known in PROVIDERS if url in (known.url, known.anthropic_url)), None)
