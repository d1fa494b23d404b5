"""One evening in each language: two sober exchanges, and three for a blackout."""

from dataclasses import dataclass

import pytest

from tests.support.bar import ok


@dataclass(frozen=True)
class Lines:
    language: str
    sober: list[tuple[str, str]]
    drunk: list[tuple[str, str]]
    secrets: tuple[str, ...]
    """A word from each long clause of the drunk exchanges."""
    hello: str
    news: str
    question: str
    note: str
    gap: str

    def leaked(self, text):
        return [word for word in self.secrets if word in text]

    def missing(self, text):
        return [line for pair in self.sober for line in pair if line.split("*")[-1].strip() not in text]


CARD = "You are Jin, who keeps a bar."
ENGLISH = Lines(
    "en",
    [
        (
            "I finally finished the quarterly report",
            "*sets down a glass* Then tonight we celebrate properly.",
        ),
        ("The train home was packed again", "You deserve a seat by the window for once."),
    ],
    [
        (
            "*leans in* The spare key is under the walrus statue",
            "*hiccups* Your walrus is safe with me, darling.",
        ),
        (
            "I pawned the violin last spring, and never told my sister",
            "Oh, that poor violin! We will buy it back.",
        ),
        ("I am moving to Lisbon in March", "Lisbon has the finest custard tarts."),
    ],
    ("walrus", "pawned", "violin", "my sister", "buy it back", "Lisbon"),
    "hi",
    "My interview is on Friday",
    "What did I tell you last night?",
    "[Proof state]",
    "[Memory gap]",
)
CHINESE = Lines(
    "zh",
    [
        ("季度报告终于写完了", "*放下杯子* 那今晚可得好好庆祝一下。"),
        ("回家的地铁又挤得要命", "下次一定给你留个靠窗的座位。"),
    ],
    [
        ("*凑近* 备用钥匙藏在海象雕像下面", "*打了个嗝* 海象的事我替你保密，放心。"),
        ("去年春天我把小提琴当掉了，一直没敢告诉姐姐", "唉，可怜的小提琴！我们去把它赎回来。"),
        ("我三月要搬去里斯本", "里斯本的蛋挞最好吃了。"),
    ],
    ("海象", "小提琴", "姐姐", "赎回来", "里斯本"),
    "在吗",
    "我周五有个面试",
    "我昨晚跟你说了什么？",
    "[Proof 状态]",
    "[记忆空白]",
)


@pytest.fixture(params=[ENGLISH, CHINESE], ids=["en", "zh"])
def lines(request, agent):
    agent.set(language=request.param.language)
    return request.param


@pytest.fixture
def play(provider):
    def each(chat, exchanges):
        for message, reply in exchanges:
            provider.script(reply)
            chat.say(message)
        return chat

    return each


@pytest.fixture
def evening(lines, play, open_chat, black_out):
    """The chat, just after its blackout has closed."""
    chat = play(open_chat(system=CARD), lines.sober)
    with black_out():
        return play(chat, lines.drunk)


@pytest.fixture
def latest(bar, agent):
    """What the dashboard says of the last request."""
    return lambda: ok(bar.owner.get(f"/api/agents/{agent.id}/traffic"))["latest"]


@pytest.fixture
def leaked(provider, lines):
    return lambda: lines.leaked(provider.last.text)


def user(text):
    return {"role": "user", "content": text}


def assistant(text):
    return {"role": "assistant", "content": text}


def transcript(exchanges, person="Sam: ", companion="Jin: ", joint="\n"):
    return joint.join(f"{person}{message}{joint}{companion}{reply}" for message, reply in exchanges)
