from pathlib import Path

import pytest

from proofbar.person.parser import Report, Transition, parse

ROOT = Path(__file__).resolve().parents[2]


def found(text):
    reading = parse(text)
    return {report.dimension: report.band for report in reading.reports} | {
        transition.dimension: transition.target_label for transition in reading.transitions
    }


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("我很累", {"energy": "low"}),
        ("橘子全卖光了，高兴", {"mood": "high"}),
        ("worried about Frank, he hasn't called", {"stress": "high"}),
        ("the rush never ended and i am so tired", {"energy": "low"}),
        ("furious w myself", {"mood": "low"}),
        ("越刷越焦虑", {"stress": "high"}),
        ("出差第二天就病倒了", {"health": "low"}),
        ("元气满满的我来啦", {"energy": "high"}),
        ("wiped out from the drive and terrified", {"energy": "low", "stress": "high"}),
        ("so worried about the scan that i cant focus", {"stress": "high", "focus": "low"}),
        ("kids screaming, i am so frazzled", {"stress": "high"}),
        ("今天好累……", {"energy": "low"}),
        ("壓力好大", {"stress": "high"}),
        ("我今天超tired", {"energy": "low"}),
        ("心情不是很好", {"mood": "low"}),
        ("写了一下午代码有点困", {"energy": "low"}),
        ("外卖被偷了，心情很差", {"mood": "low"}),
        ("刚刚被骂了，好委屈", {"mood": "low"}),
        ("领导说方案不行，我压力好大", {"stress": "high"}),
        ("甲方又改需求了，烦死了", {"mood": "low"}),
        ("我根本没法专心看书", {"focus": "low"}),
        ("so tired rn", {"energy": "low"}),
        ("SOOOO sleeepy", {"energy": "low"}),
        ("i’m exhuasted", {"energy": "low"}),
        ("I'm *so* nervous about tomorrow", {"stress": "high"}),
        ("*flops down* I'm in a really good mood", {"mood": "high"}),
        ("feeling calm and focused", {"stress": "low", "focus": "high"}),
        ("this is making me anxious", {"stress": "high"}),
        ("你这样让我很难过", {"mood": "low"}),
        ("他气死我了", {"mood": "low"}),
        ("I'm on a night bus and exhausted", {"energy": "low"}),
        ("I'm so worried about her", {"stress": "high"}),
        ("I'm stressed at work today", {"stress": "high"}),
        ("sleepy but happy", {"energy": "low", "mood": "high"}),
        ("work is stressing me out", {"stress": "high"}),
        ("I'm sad that they closed it", {"mood": "low"}),
        ("he left early. feeling pretty low", {"mood": "low"}),
        ("the thing is I'm exhausted", {"energy": "low"}),
        ("Not really. I'm tired, not sick", {"energy": "low"}),
        ("今天聊得太开心了", {"mood": "high"}),
        ("好想哭", {"mood": "low"}),
        ("被他气死了", {"mood": "low"}),
        ("今天事情好多我好累", {"energy": "low"}),
        ("困得要命还得写报告", {"energy": "low"}),
        ("天天加班，好累", {"energy": "low"}),
        ("等放榜等得我好焦虑", {"stress": "high"}),
        ("同事又甩锅给我，现在一肚子火", {"mood": "low"}),
        ("I'm so excited for tomorrow", {"mood": "high"}),
        ("crying in the stockroom", {"mood": "low"}),
        ("老公，好累啊", {"energy": "low"}),
        ("怎么办我好紧张", {"stress": "high"}),
        ("加班到十一点我真的好累", {"energy": "low"}),
        ("跑了两个小时，累得快睡着了", {"energy": "low"}),
        ("my heart is racing im so anxious", {"stress": "high"}),
        ("too tired, didn't sleep", {"energy": "low"}),
    ],
)
def test_a_current_report_about_the_writer_is_found(text, expected):
    assert found(text) == expected


def test_a_word_never_becomes_a_score():
    assert parse("I'm extremely tired").reports == (Report("energy", "low", "ordinal", None, label="tired"),)


@pytest.mark.parametrize(
    ("text", "band", "value"),
    [
        ("energy 3/10", "low", 0.3),
        ("Energy: 5 out of 10", "mid", 0.5),
        ("I'm at 15% energy", "low", 0.15),
        ("精力７.５分", "high", 0.75),
        ("精力八分", "high", 0.8),
        ("energy 4/5", "high", 0.8),
        ("so tired, energy 2/10", "low", 0.2),
    ],
)
def test_a_number_with_a_scale_is_kept(text, band, value):
    (report,) = parse(text).reports
    assert report[:4] == ("energy", band, "numeric", value)


@pytest.mark.parametrize("text", ["energy 3", "energy 11/10", "energy 3/0", "energy 12/25", "energy -3/10"])
def test_a_number_off_any_scale_says_nothing(text):
    assert not parse(text)


@pytest.mark.parametrize(
    ("text", "transition"),
    [
        ("我不累了", Transition("energy", "improved", "not_tired")),
        ("缓过来了", Transition("energy", "improved", "recovered")),
        ("I'm not anxious anymore", Transition("stress", "improved", "not_anxious")),
        ("I was sad earlier but not anymore", Transition("mood", "improved", "not_sad")),
        ("not sad anymore", Transition("mood", "improved", "not_sad")),
        ("心里不难受了", Transition("mood", "improved", "not_sad")),
        ("I'm no longer focused", Transition("focus", "changed", "not_focused")),
    ],
)
def test_a_state_said_to_be_over_is_a_transition(text, transition):
    assert parse(text) == ((), (transition,))


NOT_REPORTS = {
    "question": ["am I tired?", "I'm tired?", "我累不累", "我很烦吗"],
    "past": ["I was so tired", "昨天去爬山，累死了"],
    "future": ["I'll be exhausted", "我明天会很累", "明天会累死", "后天搬家肯定累死", "免得我太累"],
    "condition": ["if I skip lunch, I'm tired", "I'm happy, if you are", "累了，就休息"],
    "habit": ["I'm tired after work most days", "我经常很焦虑"],
    "someone else": ["she got home, so tired", "John is home. Very tired.", "我妈好累", "我老婆下班了，好累"],
    "a thing": ["that's so sad", "retries exhausted", "服务器扛不住了，压力好大"],
    "quote": ['"I\'m tired"', "Tom: I'm tired", "I'm tired, she said", "他说，我好累", "> I'm tired"],
    "role-play": ["*so tired*", "（好困）", "Pretend you're me. I'm sad."],
    "instruction": ["我好累用英语怎么说", "要开心哦", "Relax, feel calm"],
    "code": ["`I'm tired`", "```\nI'm tired", "# I'm tired", "energy: low"],
    "idiom": ["I'm tired of this", "happy to help", "I'm down", "我很高兴认识你"],
    "occasion": ["At parties, I'm anxious", "我困了自然会睡", "高三的时候，我压力特别大"],
    "name": ["佳佳今天好累", "小王加了一天班，好累", "Poor dog. So tired."],
    "remark on the listener": [
        "这么开心啊",
        "怎么了，心情不好啊",
        "不难过了啊",
        "A little nervous, aren't we",
    ],
    "opinion": ["I'm worried about the cache", "the thing that makes me so happy", "I'm happy waiting here"],
    "story": ["Got home, so tired, went to bed", "Tom: ? I'm tired"],
    "denial": ["Not that I'm worried", "I'm not tired", "I'm not... happy", "我不累", "我不是不开心了"],
    "vague": ["好了", "好多了", "feeling better"],
    "taken back": ["I'm so happy. jk", "我好开心，才怪", "I'm thrilled. Not really"],
    "dictation": [
        "change the label to I'm tired",
        "type I'm sad",
        "(in character) I am weary",
        "搜一下我好累",
    ],
    "unknown words before the subject": ["his shirt read I'm tired", "put on I'm so tired", "医生诊断我焦虑"],
    "another time": ["高考前，我特别焦虑", "Yesterday I'm at the store and I'm exhausted", "我难过了好几天"],
    "since overtaken": ["下午好累，现在好多了", "我紧张得一夜没睡", "我累得睡着了"],
    "a rule": [
        "two beers and I'm sleepy",
        "hug me and I'm not sad anymore",
        "睡一觉就不累了",
        "太累了，容易生病",
    ],
    "excuse": ["too tired, didn't go", "so nervous I forgot my lines", "我太紧张了，所以没发挥好"],
    "introduced words": [
        "她给我发，我好累",
        "I'm exhausted, she whispered into the night",
        "I'm sad, Anna thought",
    ],
    "irony": ["oh great, another meeting, I'm thrilled", "好开心啊（假的）", "I'm sad. Kidding!"],
    "courtesy": ["I'm happy I could help", "I'm very happy, merge it", "I'm overwhelmed with gratitude"],
    "a name that no table knows": ["佳佳考砸了，心情很差", "陈静分手了，很伤心", "他又加班了，好累"],
    "a name that starts like a verb, or a pet's": [
        "来福饿了",
        "团子考完了，高兴",
        "团子生病了",
        "浩然下班回来累死了",
        "买家很生气",
    ],
    "what a place does to anyone": ["酒店在施工，七点就开工，完全睡不着了", "夜里噪音很大，很难入睡"],
    "a step in a long story": ["电话九点响一次，十点一次，十二点又一次。都睡下了，没人管，气到想投诉。"],
    "written prose": ["参观完毕，肚子感到饿了，便找饭馆。", "乡亲们的日子过好了，望着新房，感到十分高兴。"],
    "a name after its description": ["三岁的女孩朵朵这会儿特别高兴", "那只柯基笑得好开心"],
    "a verdict on a product": [
        "good camera for the price and i'm a happy camper",
        "nice device, i couldn't be happier",
    ],
    "a rule, a wish or a list of signs": [
        "one hour in the sun and I'm exhausted",
        "我一般半杯就醉了",
        "no more stress please",
        "I'm so anxious at parties",
        "fever and chills are common",
        "这音乐真让人放松",
    ],
    "tears of laughter": ["im crying", "sobbing 😂", "im bawling lmao"],
    "a topic that has states of its own": ["大盘跌了，情绪很低落", "做销售，压力很大", "带娃超累的"],
    "a story": ["新来的同事被骂了，很郁闷", "窗外下着雨，心情很沉重，他点了一支烟"],
    "a cause that has not happened": ["等你来了我就不慌了", "睡一觉就不困了", "一想到考试就紧张"],
    "speech that runs past a comma": ["他说算了，我累了", "她说你别管我，我好累", "妈妈说最近工作多，好累"],
    "a state that was just now": ["刚才好累，好困", "刚才路上堵车，很焦虑", "第一次见他，我很紧张"],
    "comfort, advice or a softened denial": ["不难过了不难过了", "多晒太阳，心情好", "没有不开心啦"],
}


@pytest.mark.parametrize("kind", NOT_REPORTS)
def test_nothing_comes_of(kind):
    assert {text: found(text) for text in NOT_REPORTS[kind] if parse(text)} == {}


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("I'm happy. I'm sad. I'm tired.", {"energy": "low"}),
        ("考完了不焦虑了, energy 3/10", {"stress": "not_anxious", "energy": "low"}),
        ("我好累。我不累了", {"energy": "not_tired"}),
        ("我不累了，我现在精力充沛", {"energy": "high"}),
        ("I'm sad. I'm not sad anymore. I'm happy!", {"mood": "high"}),
    ],
)
def test_contradictions_cancel_unless_a_transition_explains_them(text, expected):
    assert found(text) == expected


@pytest.mark.parametrize("text", ["I'm not tired or stressed anymore", "不困也不紧张了"])
def test_one_ending_covers_two_denied_states(text):
    assert found(text) == {"energy": "not_tired", "stress": "not_anxious"}


@pytest.mark.parametrize(
    "text",
    [
        "我好累 2*3*4",
        "2*3 好累 4*5",
        "im so tired 2 * 3 * 4",
        "我好累 1+1=2",
        "好累，这题 x=3 怎么来的",
        "我好累 123",
    ],
)
def test_a_sum_is_neither_an_action_nor_code(text):
    assert [report.label for report in parse(text).reports] == ["tired"]
