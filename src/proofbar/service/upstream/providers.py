"""Model providers that set-up offers by name."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Provider:
    id: str
    name: str
    url: str
    """The base that set-up fills in."""
    other_url: str | None = None
    """Its base for a second protocol, where that differs."""
    name_zh: str | None = None
    needs_key: bool = True

    @property
    def urls(self) -> list[str]:
        return [self.url, *filter(None, [self.other_url])]


_GOOGLE = "https://generativelanguage.googleapis.com/v1beta"

PROVIDERS = (
    Provider("deepseek", "DeepSeek", "https://api.deepseek.com/v1", "https://api.deepseek.com/anthropic/v1"),
    Provider("openrouter", "OpenRouter", "https://openrouter.ai/api/v1"),
    Provider("openai", "OpenAI", "https://api.openai.com/v1"),
    Provider("anthropic", "Anthropic", "https://api.anthropic.com/v1"),
    Provider("gemini", "Gemini", _GOOGLE, f"{_GOOGLE}/openai"),
    Provider("xai", "xAI", "https://api.x.ai/v1"),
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
        "dashscope", "DashScope", "https://dashscope.aliyuncs.com/compatible-mode/v1", name_zh="阿里云百炼"
    ),
    Provider("volcengine", "Volcengine", "https://ark.cn-beijing.volces.com/api/v3", name_zh="火山引擎"),
    Provider("minimax", "MiniMax", "https://api.minimaxi.com/anthropic/v1", "https://api.minimaxi.com/v1"),
    Provider("xiaomi", "Xiaomi MiMo", "https://api.xiaomimimo.com/v1", name_zh="小米 MiMo"),
    Provider("stepfun", "StepFun", "https://api.stepfun.com/v1", name_zh="阶跃星辰"),
    Provider("hunyuan", "Hunyuan", "https://api.hunyuan.cloud.tencent.com/v1", name_zh="腾讯混元"),
    Provider("siliconflow", "SiliconFlow", "https://api.siliconflow.cn/v1", name_zh="硅基流动"),
    Provider("aihubmix", "AiHubMix", "https://aihubmix.com/v1"),
    Provider("ollama", "Ollama", "http://localhost:11434/v1", needs_key=False),
    Provider("lmstudio", "LM Studio", "http://localhost:1234/v1", needs_key=False),
)
_BY_URL = {url: provider for provider in PROVIDERS for url in provider.urls}


def provider_at(url: str) -> Provider | None:
    return _BY_URL.get(url)
