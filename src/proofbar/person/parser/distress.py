"""Signs that something is wrong. A sign needs no grammar, since all it does is make a good state unknown."""

import re

from . import vocabulary as v
from .reading import Label
from .traditional import TO_SIMPLIFIED

DISTRESSING: frozenset[Label] = frozenset(
    {"stressed", "anxious", "scared", "sad", "angry", "annoyed", "lonely", "ill", "pain"}
)

# A hyphen joins the words of a phrase, and a star stands for any ending.
_MISFORTUNE_EN = """
    died dies dying dead death passed-away passed-this passed-last funeral grie* mourn* miscarr* put-down
    put-to-sleep lost lose-my losing is-gone hes-gone shes-gone missing didnt-make-it not-going-to-make-it
    cry crying cried cries tears sob sobs sobbing bawl* shaking trembling cant-breathe hyperventilat* numb
    hospital* hospice ambulance emergency icu the-er surgery diagnos* cancer tumor tumour biopsy lump
    stroke heart-attack seizure overdos* relaps* collapsed fainted unconscious bleed* blood injur* hurt
    hurts hurting accident crash crashed hit-by got-hit fell broke broken on-fire flood* police cops
    arrested robbed mugged stole* scam* hacked assault* attacked abus* raped harass* bullied bullying
    threat* stalk* following-me hit-me break-up breakup breaking-up dumped divorce* left-me leaving-me
    cheat* affair ghosted blocked-me its-over betray* lied fight fought fighting argument argued yelled
    yelling screamed screaming shouted kicked-out kicked-me fired laid-off laid-me-off layoff* let-go
    let-me-go sacked redundan* evict* debt overdra* cant-afford cant-pay bankrupt* failed failing failure
    rejected rejection denied didnt-get didnt-pass messed-up screwed-up fucked-up ruined bad-news
    went-wrong somethings-wrong something-happened awful terrible horrible worst nightmare disaster
    humiliat* ashamed embarrass* guilt* my-fault hate hates worthless hopeless pointless useless
    whats-the-point give-up cant-do-this cant-take cant-cope cant-go-on falling-apart breakdown not-ok
    not-okay not-fine not-alright not-good not-doing help-me-please please-help dont-know-what-to-do
    nobody-cares no-one-cares suicid* kill-myself kms self-harm die end-it disappear malignant evacuat*
    lockdown bailiff* custody own-life ruin oh-no fml panic* worry worrying not-happy feel-bad"""
_MISFORTUNE_ZH = """
    去世 过世 离世 逝世 走了 没了 不在了 不行了 病危 病重 葬礼 追悼 遗体 安乐 流产 胎停 汪星 喵星 失踪
    失联 哭 泪 呜呜 发抖 在抖 喘不过 喘不上 医院 住院 急诊 抢救 救护车 手术 确诊 癌 肿瘤 恶性 复发 心梗
    脑梗 中风 晕倒 昏迷 流血 出血 受伤 骨折 摔 车祸 撞 追尾 出事 着火 地震 报警 被偷 被抢 被骗 被盗 诈骗
    丢了 不见了 被打 打我 打了我 动手 家暴 骚扰 跟踪 威胁 欺负 霸凌 孤立 排挤 分手 离婚 出轨 劈腿 被甩
    被绿 拉黑 删了我 不要我 不爱我 不理我 背叛 骗了我 吵架 吵了 吵起来 冷战 绝交 骂 吼 裁员 被裁 辞退 开除
    被炒 失业 降薪 欠 负债 没钱 还不上 交不起 破产 亏了 挂科 挂了 没考上 考砸 落榜 没过 被拒 被刷 延毕
    失败 搞砸 完蛋 完了 毁了 噩耗 坏消息 噩梦 倒霉 糟糕 糟透 丢人 丢脸 羞辱 后悔 自责 怪我 我的错 讨厌自己
    恨 没用 废物 多余 没意思 没意义 撑不 扛不住 受不了 受够 坚持不下 不想活 想死 去死 自杀 自残 活着 消失
    救我 救救 怎么办 胎心 传票 最后一面 跳楼 没人在乎 没人爱 难受 不舒服 好烦 很烦 好怕 很怕 好疼 好痛
    死了"""
# Most bad news has no word of its own, but tells of something denied, ended or done to the writer, or names
# someone who brings it. These count unless the message is cheerful or a question.
_SETBACKS = """
    cant cannot wont didnt couldnt doesnt hasnt never nobody no-one nothing no-more anymore gone cancel*
    refus* declined accus* doctor vet scan results landlord rent lawyer court papers insurance hr my-ex
    fire smashed passed splitting alone oh-god someone 被 没成 没来 没去 没有我 没赶上 没救 没着落 不了
    不到 不上 不好 不回 不会 取消 撤回 停工 跑路 滚 塌 砸 赔 赌 催收 离职 解约 爆仓 医生 体检 法院 律师
    警察 房东 房租 前任 人事 到此为止 白干 白高兴 一个人 跟着我"""
_CHEER = """
    lol lmao haha* hehe* yay love cute wait best great good proud thanks thank 哈哈 嘿嘿 嘻嘻 终于 好吃
    好看 可爱 喜欢 爱你 开心 夸 棒 谢谢 吗 什么 哪 😂 🤣 😊 🥰 😘 ❤ 🎉"""
_FACES = "😭😢😥😰😨😱😞😔😟😣😖😫😩💔☹🙁😡😠🤬😿🥀"
# These hold a sign, and are none.
_HARMLESS = """
    笑死 笑哭 开心死 高兴死 乐死 美死 爱死 甜死 可爱死 萌死 香死 好吃死 累死 困死 饿死 热死 冷死 撑死
    我走了 先走了 吃完了 做完了 写完了 看完了 忙完了 考完了 洗完了 跑完了 弄完了 哈欠 吃到哭 美哭
    hit-me-with dying-to dead-tired fell-asleep dont-worry"""
_DENIALS = ("不", "没有", "别", "不再", "不那么", " not", " no longer", " never")

# Where English meets Chinese or an emoji.
_WORD_EDGE = re.compile("(?<=[^ -~])(?=[a-z])|(?<=[a-z])(?=[^ -~])")
_SPACED = {
    **dict.fromkeys(map(ord, '!"(),-./:;?[]*_~\n。、…“”'), " "),
    **dict.fromkeys(map(ord, "'’"), ""),
    **TO_SIMPLIFIED,
}


class _Signs:
    """English is matched between spaces, and Chinese anywhere."""

    def __init__(self, *lists: str) -> None:
        self._by_start: dict[str, list[str]] = {}
        for word in " ".join(lists).split():
            sign = f" {word} ".replace("* ", "").replace("-", " ") if word.isascii() else word
            start = sign.split()[0][:3] if word.isascii() else word[0]
            self._by_start.setdefault(start, []).append(sign)

    def found_in(self, text: str) -> list[str]:
        starts = self._by_start.keys() & {*text, *(word[:3] for word in text.split())}
        return [sign for start in starts for sign in self._by_start[start] if sign in text]


# One character, or a word such as "down" that needs "feel", says too little without the grammar.
_FEELINGS = " ".join(
    word
    for word, state in v.STATES.items()
    if state.label in DISTRESSING and state.needs != "felt" and len(word) > 1
)
_MISFORTUNE_SIGNS = _Signs(_MISFORTUNE_EN, _MISFORTUNE_ZH)
_SURE_SIGNS = _Signs(_MISFORTUNE_EN, _MISFORTUNE_ZH, _FEELINGS, " ".join(_FACES))
_SETBACK_SIGNS, _CHEER_SIGNS, _NO_SIGNS = _Signs(_SETBACKS), _Signs(_CHEER), _Signs(_HARMLESS)


def shows_distress(text: str) -> bool:
    """`text` is in NFKC form and lower case. Whose trouble it is, and when it was, are not asked."""
    words = _spaced(text)
    if _holds(_SURE_SIGNS, words):
        return True
    return "?" not in text and _holds(_SETBACK_SIGNS, words) and not _holds(_CHEER_SIGNS, words)


def tells_of_misfortune(text: str) -> bool:
    """A stricter test, for a message that also reports a good state. Faces and feelings can mix with joy."""
    return _holds(_MISFORTUNE_SIGNS, _spaced(text))


def _spaced(text: str) -> str:
    return f" {_WORD_EDGE.sub(' ', text.translate(_SPACED))} "


def _holds(signs: _Signs, text: str) -> bool:
    found = signs.found_in(text)
    for harmless in sorted(_NO_SIGNS.found_in(text)) if found else ():
        text = text.replace(harmless, " ")
    return any(not before.endswith(_DENIALS) for sign in found for before in text.split(sign)[:-1])
