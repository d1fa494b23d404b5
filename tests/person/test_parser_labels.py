import pytest

from proofbar.person.parser import parse, read

SAYS = {
    "angry": ["i'm so angry", "我生气了", "气死我了", "that ref has me furious", "I'm mad at you right now"],
    "annoyed": ["烦死了", "ugh im so annoyed"],
    "lonely": ["好孤独", "i feel so alone"],
    "sad": ["想哭", "心情不好", "I can't stop crying"],
    "scared": ["我好害怕", "I'm afraid", "im scared of this thunder", "some guy is following me im scared"],
    "anxious": ["有点紧张", "so worried about tomorrow"],
    "stressed": ["压力好大", "stress 8/10"],
    "tired": ["人家好累嘛", "I'm shattered"],
    "middling": ["mood 5/10"],
    "ill": ["我发烧了", "我發燒了啦", "肠胃炎又犯了", "I feel sick", "got a nasty cold", "my fever is back"],
    "pain": [
        "我头疼",
        "昨晚没睡好，头疼",
        "胃好痛",
        "my lower back is killing me",
        "stubbed my toe, it hurts",
    ],
    "hungry": ["我好饿", "肚子咕咕叫了", "starving, what should i order"],
    "sleepless": ["我失眠了", "热得睡不着", "can't sleep", "3am and i still cant seem to fall asleep"],
    "tipsy": ["我也喝了三杯，有点晕", "我醉了，喝了半瓶红酒", "I'm drunk", "three beers in and I'm so dizzy"],
}
ENDS = {
    "not_ill": ["退烧了", "感冒终于好了", "my fever broke", "not sick anymore"],
    "not_in_pain": ["头不疼了", "my headache is gone", "my back doesn't hurt anymore"],
    "not_hungry": ["just ate", "吃饱了", "我不饿了"],
    "not_sleepless": ["终于睡着了", "finally fell asleep"],
    "not_tipsy": ["酒醒了", "i've sobered up"],
    "not_sad": ["我不生气了", "not lonely anymore"],
    "not_anxious": ["不怕了", "I'm not scared now"],
}
LOOK_ALIKES = {
    "sick of": ["I'm sick of this", "so sick of waiting", "I'm sick and tired of it", "that's sick"],
    "a task": [
        "这个bug真让人头疼",
        "写论文写得我头疼",
        "头疼，这个方案怎么改",
        "这事儿我也头疼",
        "such a headache",
    ],
    "slang": ["我醉了", "我也是醉了", "这啤酒卖八十，我也是醉了", "我晕", "这剧太上头了", "我对他不感冒"],
    "regret": [
        "I'm afraid that won't work",
        "I'm afraid I can't come",
        "I'm afraid so",
        "恐怕不行",
        "我怕你生气",
    ],
    "no alcohol": ["喝了三杯咖啡，有点晕", "水喝多了", "I'm drunk on love"],
    "no pain": ["好心疼", "笑得肚子疼", "it hurts that you said that", "this is a pain"],
    "a trait": ["我怕黑", "I'm scared of spiders", "I can't sleep on planes", "我有偏头痛", "我一喝酒就晕"],
    "another word": ["so I'll be there", "so cold", "I have a cold beer", "I have a high pain tolerance"],
    "someone else's": ["猫发烧了", "我的电子宠物快饿死了", "dad's back is hurting", "the flu is back"],
    "advice or a plan": ["感冒了要多喝水", "发烧吃什么药", "好想喝醉", "getting drunk tonight"],
    "a title": ["sleepless in seattle is on tv", "饿了么红包又没了"],
}


def labels_in(text):
    reports, transitions = parse(text)
    return [each.label for each in reports] + [each.target_label for each in transitions]


@pytest.mark.parametrize(("label", "texts"), (SAYS | ENDS).items())
def test_a_state_gets_its_own_label(label, texts):
    assert {text: labels_in(text) for text in texts} == {text: [label] for text in texts}


@pytest.mark.parametrize("kind", LOOK_ALIKES)
def test_a_look_alike_says_nothing(kind):
    assert {text: labels_in(text) for text in LOOK_ALIKES[kind] if parse(text)} == {}


def test_one_state_may_be_the_cause_of_another():
    assert labels_in("牙疼得睡不着") == ["pain", "sleepless"]
    assert labels_in("I'm too anxious to sleep") == ["anxious", "sleepless"]


def is_distressed(text):
    return any(each.target_label == "distress" for each in read(text).transitions)


@pytest.mark.parametrize(
    "text",
    [
        "刚接到电话，外婆走了。我一直在哭",
        "阿嬤過世了",
        "外婆进ICU了",
        "my dog just died",
        "They laid me off.",
        "nobody came",
        "she gave the ring back",
        "six years for nothing lol",
        "买的东西全退了",
        "外公刚才问我是谁家的姑娘",
        "stage four",
        "婚礼取消了",
        "*cries*",
        "💔",
        "what if I'm depressed?",
        "feeling down",
        "I'm not happy",
    ],
)
def test_distress_needs_no_report(text):
    assert is_distressed(text)


@pytest.mark.parametrize(
    "text",
    [
        "what's for dinner",
        "我好累",
        "笑死我了",
        "can't wait lol",
        "ok babe",
        "给你倒杯酒",
        "不焦虑了",
        "<file>he died</file>",
    ],
)
def test_an_ordinary_message_shows_no_distress(text):
    assert not is_distressed(text)


def test_a_misfortune_takes_back_a_good_state_earlier_in_its_message():
    assert labels_in("今天好开心。结果刚接到电话，外婆走了") == []
    assert labels_in("I'm so happy. Oh no, my cat died") == []
    assert labels_in("今天好开心！结果她把戒指还给我了") == []
    assert labels_in("So happy today. But then she gave the ring back") == []
    assert labels_in("Failed twice before. I'm so happy") == ["happy"]


@pytest.mark.parametrize(
    ("hers", "label", "not_hers"),
    [
        ("同事又甩锅，气得我想摔键盘", "angry", "气得我妈直哭"),
        ("妈妈住院了，好害怕", "scared", "奶奶一个人住，好孤单"),
        ("我好怕他出事啊", "scared", "我好怕蟑螂啊真的"),
        ("打游戏打得好累", "tired", "驱动太多，装得累死"),
        ("我这心里很安定", "calm", "我的猫发烧了"),
        ("headphones on, fully focused", "focused", "getting sleepy and dropping his pen"),
        ("raging, someone nicked my bike", "angry", "tired, my dog flopped down"),
        ("so bummed i didnt make the team", "sad", "i was obviously freaking out"),
    ],
)
def test_a_like_wording_may_be_the_writers_state_or_not(hers, label, not_hers):
    assert (labels_in(hers), labels_in(not_hers)) == ([label], [])
