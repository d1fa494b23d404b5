"""Whether something may be wrong. That only ever makes a good state unknown, which is always safe.

Bad news has no words of its own ("she gave the ring back"), so all but the plainly harmless counts.
"""

import re

from . import vocabulary as v
from .reading import Label, Reading
from .traditional import TO_SIMPLIFIED

_DISTRESSING: frozenset[Label] = frozenset(
    {"stressed", "anxious", "scared", "sad", "angry", "annoyed", "lonely", "ill", "pain"}
)

# A hyphen joins the words of a phrase, and a star stands for any ending.
_MISFORTUNE_EN = """
    died dies dying dead death passed-away passed-this passed-last funeral grie* mourn* miscarr* put-down
    put-to-sleep lost lose-my losing is-gone hes-gone shes-gone missing didnt-make-it not-going-to-make-it
    cry crying cried cries tears sob sobs sobbing bawl* shaking trembling cant-breathe hyperventilat* numb
    hospital* hospice ambulance emergency icu the-er surgery diagnos* cancer tumor tumour biopsy lump stroke
    heart-attack seizure overdos* relaps* collapsed fainted unconscious bleed* blood injur* hurt hurts
    hurting accident crash crashed hit-by got-hit fell broke broken on-fire flood* police cops arrested
    robbed mugged stole* scam* hacked assault* attacked abus* raped harass* bullied bullying threat* stalk*
    following-me hit-me break-up breakup breaking-up dumped divorce* left-me leaving-me cheat* affair
    ghosted blocked-me its-over betray* lied fight fought fighting argument argued yelled yelling screamed
    screaming shouted kicked-out kicked-me fired laid-off laid-me-off layoff* let-go let-me-go sacked
    redundan* evict* debt overdra* cant-afford cant-pay bankrupt* failed failing failure rejected rejection
    denied didnt-get didnt-pass messed-up screwed-up fucked-up ruined bad-news went-wrong somethings-wrong
    something-happened awful terrible horrible worst nightmare disaster humiliat* ashamed embarrass* guilt*
    my-fault hate hates worthless hopeless pointless useless whats-the-point give-up cant-do-this cant-take
    cant-cope cant-go-on falling-apart breakdown not-ok not-okay not-fine not-alright not-good not-doing
    help-me-please please-help dont-know-what-to-do nobody-cares no-one-cares suicid* kill-myself kms
    self-harm die end-it disappear malignant evacuat* lockdown bailiff* custody own-life ruin oh-no fml
    panic* worry worrying not-happy feel-bad grabbed-me groped touched-me followed-me froze swallow-me"""
_MISFORTUNE_ZH = """
    去世 过世 离世 逝世 走了 没了 不在了 不行了 病危 病重 葬礼 追悼 遗体 安乐 流产 胎停 汪星 喵星 失踪 失联
    哭 泪 呜呜 发抖 在抖 喘不过 喘不上 医院 住院 急诊 抢救 救护车 手术 确诊 癌 肿瘤 恶性 复发 心梗 脑梗 中风
    晕倒 昏迷 流血 出血 受伤 骨折 摔 车祸 撞 追尾 出事 着火 地震 报警 被偷 被抢 被骗 被盗 诈骗 丢了 不见了
    被打 打我 打了我 动手 家暴 骚扰 跟踪 威胁 欺负 霸凌 孤立 排挤 分手 离婚 出轨 劈腿 被甩 被绿 拉黑 删了我
    不要我 不爱我 不理我 背叛 骗了我 吵架 吵了 吵起来 冷战 绝交 骂 吼 裁员 被裁 辞退 开除 被炒 失业 降薪 欠
    负债 没钱 还不上 交不起 破产 亏了 挂科 挂了 没考上 考砸 落榜 没过 被拒 被刷 延毕 失败 搞砸 完蛋 完了
    毁了 噩耗 坏消息 噩梦 倒霉 糟糕 糟透 丢人 丢脸 羞辱 后悔 自责 怪我 我的错 讨厌自己 恨 没用 废物 多余
    没意思 没意义 撑不 扛不住 受不了 受够 坚持不下 不想活 想死 去死 自杀 自残 活着 消失 救我 救救 怎么办
    胎心 传票 最后一面 跳楼 没人在乎 没人爱 难受 不舒服 好烦 很烦 好怕 很怕 好疼 好痛 死了 摸我 跟着我 尾随"""
# A denial, a setback or a plea. Any of these leaves doubt, however cheerful the rest.
_DOUBT = """
    no not cant cannot wont didnt couldnt doesnt dont hasnt havent isnt wasnt arent aint never nobody
    nothing none anymore gone cancel* refus* declined accus* doctor* vet scan results landlord rent lawyer
    court bank insurance hr ex fire smashed splitting alone oh-god someone why wrong bad sorry forget forgot
    hell wish ugh fuck shit damn sigh supposed-to so-much-for found-out turns-out slipped dropped threw
    pulled left spilled stuck locked-out again hug-me a-hug hold-me talk-to-me are-you-there
    what-should-i-do just-great burn* pills stay-with-me need-you really-need please anyone called-off
    is-off its-over is-over all-over ran-over turned-down missed stopped cut took-my taken i-hit got-out
    ran-out ran-away 🙃 不 没 别 无 被 却 竟 结果 原来 白干 白高兴 算了 唉 为什么 凭什么 怎么会 怎么就
    对不起 抱抱 求 一直 取消 撤回 停 跑路 滚 塌 砸 碎 坏 爆 掉 丢 拒 删 错 血 伤 疼 痛 病 吐 赔 赌 催 剩 离
    解约 医生 体检 法院 律师 警察 房东 房租 房贷 前任 人事 到此为止 一个人 最后 再也 陪我 药 天台 搬出 分开
    结束 退 凉 这下 摸到 呵呵 跑了 破"""
# Most bad news is about someone, so only cheer or a pastime makes such a message harmless.
_PEOPLE = """
    he hes him his she shes her they theyre their mom* mum* dad* parents wife husband boyfriend girlfriend
    partner bf gf fianc* son daughter kid* baby brother* sister* grand* nan friend* boss manager everyone
    他 她 妈 爸 爷 奶奶 外婆 外公 姥 孩子 儿子 女儿 朋友 男友 女友 对象 闺蜜 室友 老板 领导 导师 老师 家里"""
_CHEER = """
    lol lmao haha* hehe* yay woo* love* cute best great good nice perfect gorgeous beautiful amazing awesome
    fun funny proud won finally thanks thank-you miss-you hugs kiss* cuddles all-clear giggl* smil* shiny
    lovely adorable delicious yum* cosy cozy congrat* treat got-the-job got-the-tickets paid-off killed-it
    nailed-it smashed-it mua 哈哈 嘿嘿 嘻嘻 终于 好吃 好看 好玩 好听 可爱 喜欢 爱你 想你 开心 舒服 满意 夸
    棒 爽 甜 香 谢谢 耶 嘿 笑死 亲亲 么么 😂 🤣 😊 🥰 😘 😄 😁 😍 ❤ 💕 🎉 一切正常 抢到 出院 漂亮 完美 好美
    真好 不错 有趣 好笑 逗 萌 冲我笑 笑得 中奖 发工资 😆 😋 🥳 ✨ 亲一个 有意思"""
# Greetings, questions, requests, and coming and going.
_SMALL_TALK = """
    hi hey hello morning night goodnight gn bye brb see-you ttyl how-are hows whats what-are what-should
    what-do which should-i should-we do-you did-you are-you have-you can-you could-you would-you how-do
    how-to tell-me help-me give-me show-me lets recommend* suggest* explain write fix have-a thinking gonna
    about-to heading drink* shower bath bed train bus got-home watching reading listening weekend booked
    bought remind-me guess-what how-many pick choose rank order* show pub dog dogs cat cats puppy kitten
    walk* bike 你好 早安 早呀 早上好 晚安 拜拜 明天见 回头 吗 呢 呀 啦 呗 干嘛 什么 怎么样 还是 推荐 帮我
    给我讲 给你 准备 打算 等下 等等 先去 想去 喝 杯 洗 睡 到家 下班 地铁 路上 买 订 周末 猫 狗 果 出门 捷运
    公交 提醒我 教我 猜 选 哪个 花 吃 饭 头发 怎么安排 多少 叫我 接着 继续 找着了 找到了 休息 开个会 回家
    换了 加油 加满 听听 讲讲 练完 学会"""
# Food, chores and pastimes, which are harmless even when someone else is at them.
_PASTIMES = """
    breakfast lunch dinner supper snack* coffee tea cheers cook* bake baking eat* pizza pasta cake oven
    kettle milk bread shopping groceries laundry nap gym playing movie film book song music podcast* game
    weather rain* snow* sunny says-hi says-hello recipe parcel package plant* garden* balcony flower* park
    beach library cafe museum market sunset sunrise moon stars sky rainbow puzzle jigsaw crossword wordle
    chapter episode knit* paint* draw* sketch* guitar piano yoga swim* hike haircut nails boots shoes socks
    jacket coat clothes dishes tidy* clean* vacuum* sofa couch blanket soup salad sandwich* burrito* taco*
    curry noodle* ramen sushi rice dumpling* pancake* waffle* toast cookie* brownie* biscuit* chocolate
    ice-cream cheese egg* fruit apple* cuppa sourdough fry leftover* bird* duck* squirrel* coming-round
    coming-over 菜 煮 咖啡 超市 逛 散步 遛 跑完 快递 电影 剧 综艺 小说 歌 曲 游戏 天气 下雨 下雪 太阳 月亮
    晚霞 饺子 饼 汤 粥 瓜 橙 肉 虾 蛋 火锅 烧烤 零食 夜宵 早餐 外卖 炖 烤 炒 蒸 鸟 阳台 公园 浇 晒 晾 叠
    拖地 收拾 打扫 衣服 裙 鞋 口红 指甲 理发 健身 瑜伽 跑步 游泳 打球 骑车 爬山 拼图 画 看书 练琴 下棋 拍照
    云 星星 彩虹 约了 来玩 寄了 寄来 面条 拉面 面包 泡面 奶茶 喝茶 泡茶 烤鱼 钓鱼 食堂 排骨 牛腩 鸡 西瓜
    床单 绿萝 多肉 图书馆 播客 纪录片 积木 吉他 面膜 粽子 表情包"""
_AGREEING = "sure cool right k kk x me too and then go on continue 好 的 行 对 是 我 也 继 续 然 后"
# After a good state, these start the story of how it ended.
_TURNS = "but-then and-then until 结果 没想到 谁知 可惜"
_FACES = "😭😢😥😰😨😱😞😔😟😣😖😫😩💔☹🙁😡😠🤬😿🥀"
# These hold a sign, and are none.
_HARMLESS = """
    笑死 笑哭 开心死 高兴死 乐死 美死 爱死 甜死 可爱死 萌死 香死 好吃死 累死 困死 饿死 热死 冷死 撑死 我走了
    先走了 吃完了 做完了 写完了 看完了 忙完了 考完了 洗完了 跑完了 弄完了 哈欠 吃到哭 美哭 不错 要不要
    好不好 是不是 有没有 没事 特别 差不多 不客气 没问题 被子 被窝 朋友圈 别墅 不过 无聊 停车 一不小心 不得了
    晾完了 收拾完了 开完了 练完了 改完了 上完了 喝完了 想不想 会不会 能不能 喜不喜欢 可不可以 对不对
    啥事没有 没啥事 正好不用 背完了 浇完了 交接完了 好吃哭 感动哭 hit-me-with dying-to dead-tired
    fell-asleep dont-worry cant-wait no-problem no-worries not-much not-bad why-not day-off off-to killed-it
    smashed-it dropped-off dropped-round broke-in-my fired-up happy-tears crying-laughing no-reason"""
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
    if state.label in _DISTRESSING and state.needs != "felt" and len(word) > 1
)
_MISFORTUNE_SIGNS = _Signs(_MISFORTUNE_EN, _MISFORTUNE_ZH, _TURNS)
_SURE_SIGNS = _Signs(_MISFORTUNE_EN, _MISFORTUNE_ZH, _FEELINGS, " ".join(_FACES))
_DOUBT_SIGNS, _PEOPLE_SIGNS, _NO_SIGNS = _Signs(_DOUBT), _Signs(_PEOPLE), _Signs(_HARMLESS)
_CHEER_SIGNS, _PASTIME_SIGNS = _Signs(_CHEER), _Signs(_PASTIMES)
_SMALL_TALK_SIGNS = _Signs(_SMALL_TALK, _PASTIMES)
# What the writer is busy with ("painting my nails", 在叠衣服), or a question typed with no mark.
_ROUTINE = re.compile(r" +(?:(?:just |im )?(?!\w*thing)\w{2,}ing |(?:do|does|what|where|who) |我?正?在)")
# All that a message such as "ok babe" or 嗯嗯 holds.
_MURMURS = v.FILLER.union(v.NAME, v.NOW, _AGREEING.split())
# In a longer message, small talk may be only the setting of some news. Bytes make the languages comparable.
_SMALL_TALK_BYTES = 60


def shows_distress(text: str, reading: Reading) -> bool:
    """`text` is in NFKC form and lower case. Whose trouble it is, and when it was, are not asked."""
    words = _spaced(text)
    if any(each.label in _DISTRESSING for each in reading.reports) or _holds(_SURE_SIGNS, words):
        return True
    # The denial in "not tired any more" is good news.
    relieved = any(each.direction == "improved" for each in reading.transitions)
    if not relieved and _holds(_DOUBT_SIGNS, words):
        return True
    if _CHEER_SIGNS.found_in(words):
        return False
    is_brief = len(text.encode(errors="ignore")) <= _SMALL_TALK_BYTES
    if _holds(_PEOPLE_SIGNS, words):
        return not (is_brief and _PASTIME_SIGNS.found_in(words))
    chats = is_brief and (_SMALL_TALK_SIGNS.found_in(words) or _ROUTINE.match(words))
    return not (reading or "?" in text or chats or _only_murmurs(words))


def _only_murmurs(words: str) -> bool:
    unknown = (word for word in words.split() if word not in _MURMURS)
    return all(letter in _MURMURS or not letter.isalpha() for word in unknown for letter in word)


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
