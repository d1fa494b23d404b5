"""The word tables of every language, joined into the sets that the grammar asks about."""

from typing import Any, NamedTuple, cast

from . import chinese, english
from .reading import LABELS, Dimension, Label, TargetLabel

LANGUAGES = (english, chinese)


class State(NamedTuple):
    """`needs` is how much proof a word wants that the writer is meant.

    bare: none ("tired"). marked: a degree, a time or a subject ("so nervous"). owned: a subject, "feel"
    or a time, as the word also describes things ("so sad"). felt: the verb "feel" ("down").
    self: none, and any words may come first, as the phrase names the writer ("is stressing me out").
    """

    label: Label
    needs: str


def _role(name: str) -> frozenset[str]:
    return frozenset(word for language in LANGUAGES for word in language.ROLES.get(name, "").split())


def _by_word(table: str) -> dict[str, Any]:
    rows = (row for language in LANGUAGES for row in getattr(language, table).items())
    return {word: key for key, words in rows for word in words.split()}


def _pairs(table: dict[str, str]) -> set[tuple[str, str]]:
    return {(state, link) for links in table for link in links.split() for state in table[links].split()}


STATES = {word: State._make(key) for word, key in _by_word("STATES").items()}
# Phrases that end a state by themselves: "calmed down", 缓过来了.
ENDINGS: dict[str, TargetLabel] = _by_word("ENDINGS")
# Nouns for a state, which one has, and which flare up or are gone: "a headache", 困意.
AILMENTS: dict[str, Label] = _by_word("AILMENTS")
# What a part of the body does: "hurts", 咕咕叫.
SYMPTOMS: dict[str, Label] = _by_word("SYMPTOMS")
# What one may be unable to do: "sleep", 专心.
EFFORTS: dict[str, Label] = _by_word("EFFORTS")
# Nouns that take a level or a number: "my energy is low", 压力 8 分.
MEASURES: dict[str, Dimension] = _by_word("MEASURES")
RATED = {word: cast("Dimension", name) for name, words in chinese.RATED.items() for word in words.split()}
LEVELS = {
    (LABELS[label].dimension, word): label
    for language in LANGUAGES
    for label, words in language.LEVELS.items()
    for word in words.split()
}
# Words that name a state only beside one of its cues: "dizzy" after wine, "it hurts" after a fall.
CUED: dict[str, Label] = _by_word("CUED")
COMPLEMENTS = _pairs(english.COMPLEMENTS)
ADVERB_ENDINGS = tuple(english.ADVERB_ENDINGS.split())
SPELLINGS = english.SPELLINGS
NUMERALS = chinese.NUMERALS

# Who
SELF = _role("self")
PRONOUN = _role("pronoun")  # the writer, with no "am" built in
OBJECT = _role("object")  # the writer, but not as subject
TO_WRITER = _role("to_writer")  # shows that what someone did was done to the writer: 给我
MINE = _role("mine")
ARTICLE = _role("article")
NAMED = _role("named")  # 小王, 李姐
OTHER = _role("other") | NAMED  # opens a clause that is about someone else
NAMING = _role("naming")  # may start a name: 林晚, 阿杰
NAME_ENDING = _role("name_ending")
THING = _role("thing")  # opens a clause that is about something
OPENER = _role("opener")  # opens a clause that has dropped the writer as its subject
ANNOYED = _role("annoyed")  # the writer's, when someone has done a thing again: 他又迟到，烦死了
PARTNERING = _role("partnering")  # brings in someone who is not the subject: 被, 陪
PITYING = _role("pitying")  # shows that the clause before was about someone else
CAUSING = _role("causing")  # names the writer as the one affected: this makes me
AFFECTED = _role("affected")  # the same, after any cause: 搞得我
NARRATED = _role("narrated")  # carries on a story whose subject was dropped
LISTENER = _role("listener")
MACHINE = _role("machine")  # has pressure and energy of its own, or is being reviewed
APPROVING = _role("approving")  # shows that "happy" meant satisfied: merge it
SATISFIED = _role("satisfied")  # beside a word of reviews, is a verdict: couldn't be happier
REVIEWING = _role("reviewing") | MACHINE
WELCOME = _role("welcome")  # a cause that is no strain: overwhelmed with joy
NAME = _role("name")  # what the writer calls the listener

# Around the state word
LINK = _role("link")
FEEL = _role("feel")
MUSING = _role("musing")  # opens a sentence about the writer, whoever the last was about
COMMANDING = _role("commanding")  # addresses the listener, unless a subject or degree says otherwise
ADDRESSING = _role("addressing")  # with no subject, remarks on the listener: 这么开心啊
COPULA = _role("copula")  # has a subject that is not the writer
CARRIER = _role("carrier")  # a link that only a person takes: in a bad mood
COMPANION = _role("companion")  # other states that people list beside these: 又饿又累
CONTENTED = _role("contented")  # also means "satisfied": either way I'm happy
WAS = _role("was")
MEASURE_LINK = _role("measure_link")  # between a measure and its level
DEGREE = _role("degree")
EXCLAIMING = _role("exclaiming")  # degrees that voice a feeling, where others describe
OUTBURST = _role("outburst")  # those of them that are not used of other people: 好, 太
OPINION = _role("opinion")  # gives an opinion of what follows, unless the degree is strong: worried about
UNABLE = _role("unable")
IMPERSONAL = _role("impersonal")  # unable, said of no one in particular: 很难入睡
STRONG = _role("strong")  # degrees that an opinion or a courtesy seldom takes
ADVERB = _role("adverb")
DOING = _role("doing")  # leads up to a state: 忙得
ACTIVITY = _role("activity") | DOING  # may stand between the subject and the state: 今天上班好累
DESCRIBES_THINGS = _role("describes_things")  # 累 is "tiring" as well as "tired"
FILLER = _role("filler")
RESULT = _role("result")  # a degree that follows: 累死
SUFFERING = _role("suffering")  # a result that names the writer: 累死我
SO_THAT = _role("so_that")  # opens a degree of any length: 困得睁不开眼
NOT = _role("not")
OVER = _role("over")  # turns a denial into a transition
LACKING = _role("lacking")  # denies that something is or was so, and can end a thought: 就我没有
SOFTENING = _role("softening")  # after such a denial, only softens it: 没有不开心啦
THE_MORE = _role("the_more")  # 越想越气
PAIRING = _role("pairing")  # 又困又焦虑
GONE = _role("gone")
NO_MORE = _role("no_more")  # ends the state named before it
TOWARDS = _role("towards")  # names whom a feeling is aimed at, which is no opinion: mad at
INFINITIVE = _role("infinitive")
OUT_OF = _role("out_of")
PERCENT = _role("percent")
POINTS = _role("points")
HEDGING = _role("hedging")  # after a number, means "or so": 四分吧

# The body
BODY = _role("body")
SIDE = _role("side")  # may stand before a part of the body: my lower back
LIKENING = _role("likening")  # ends the words that say how it hurts: 针扎一样
HAVING = _role("having")  # before an ailment: came down with
RID_OF = _role("rid_of")  # before an ailment that is gone: no more
SEVERITY = _role("severity")  # between the two: a nasty
FLARING = _role("flaring")  # after an ailment: is back, 又犯了
INJURY = _role("injury")
BEDTIME = _role("bedtime")  # shows that the writer has been trying to sleep
ALCOHOL = _role("alcohol")
DRINKING = _role("drinking")  # means alcohol, unless a soft drink is named
SOFT_DRINK = _role("soft_drink")
FIGURATIVE = _role("figurative")  # is also said of a task or a thing: 头疼
TASK = _role("task")
DETERMINER = _role("determiner")  # "such a headache" is about something else
TEARS = _role("tears")
ALSO_LAUGHTER = _role("also_laughter")  # with nothing more, may be either: I'm crying
AMUSED = _role("amused")  # shows that tears are no sorrow: I'm crying lmao
LAUGHING = _role("laughing")  # makes a figure of speech of any pain or tears

# When
DONE = _role("done")  # follows a verb, so a clause that opens with the two has dropped its subject
TENSED = _role("tensed")  # inside a word, makes an event of it: 发着烧
NOW = _role("now")
STILL = _role("still")  # shows that a state is going on: still, again, 又
PROGRESSIVE = _role("progressive")  # 正在
AFTERWARDS = _role("afterwards")  # means "after" when it follows an event, and "in future" when not: 以后
EVER_SINCE = _role("ever_since")  # 再也睡不着了
LASTING = _role("lasting")  # for two hours, since lunch
PAST = _role("past") | _role("dating")
DATE = _role("date")  # shows that one occasion is meant: on Friday
DAYTIME = _role("daytime")  # right before a state, may be over by now: 上午好困
RECENT = _role("recent")  # a past whose event may still be felt: 刚刚被骂了
FIRST = _role("first")  # a first time, which is being lived through if the state is exclaimed
DESCRIBING = _role("describing")  # after a past, makes it the date of a thing: 翻到以前的照片
PROMPTED = _role("prompted")  # opens a cause in this very chat: 听你这么说
THEREUPON = _role("thereupon")  # after such a cause, is no condition
FORMAL = _role("formal")  # belongs to written prose, which tells of the past without marking it: 如今, 记者
ONE_OCCASION = _role("one_occasion")  # shows that what 就 leads to has happened: 第二天
ONSET = _role("onset")  # 开始
NARRATING = _role("narrating")  # carries a story on: went
LAPSE = _role("lapse")  # what did not get done, which a state may excuse: skipped, 没去
SLEEPLESS = _role("sleepless")  # a past that explains the present
DATING = _role("dating")  # sets a story's time, which the present tense does not lift: yesterday I'm at work
PERIOD = _role("period")  # ends a clause that is only a time or a place: 面试前
AMOUNT = _role("amount")  # starts a length of time, or a dose: 好几天, two beers
SUPERSEDING = _role("superseding")  # shows that what came before is over: 后来, 现在好了
OCCASION = _role("occasion")  # sets another time, until a later clause says "now": 的时候
UNREAL = _role("unreal") | OCCASION  # conditions
HABIT = _role("habit")
REPEATEDLY = _role("repeatedly")  # 老是
MODAL = _role("modal")  # right before a state, predicts it: 会累死
WISHING = _role("wishing")  # right before a state, wants it: 真想不焦虑了
LATER = _role("later")  # right before a state, puts it in the future: 明天又要累死了
VERGING = _role("verging")  # future or advice, unless it exaggerates: 要累死了

# Joining clauses
FEARING = _role("fearing")  # takes an object: 害怕打雷
LAMENTING = _role("lamenting")  # still a mood when its cause follows: so sad my dog died
AND = _role("and")
OR = _role("or")  # joins two states under one denial
BUT = _role("but")
THEREFORE = _role("therefore")
BECAUSE = _role("because")
SOURCE = _role("source")  # tired from
SEQUENCE = _role("sequence")
EXCESS = _role("excess")
PURPOSE = _role("purpose")  # too tired to
RESUME = _role("resume")  # starts the next thought in a message with no punctuation
CLOSING = _role("closing")  # ends a thought in a message with no punctuation: 怎么办
MANNER = _role("manner")  # makes the state the way that a thing is done: 地
OF = _role("of")
CIRCUMSTANCE = _role("circumstance")  # ends a place, a time or a doing, and never a name: 工地上, 晨跑回来
LOCATING = _role("locating")  # opens a place where the writer is: 在酒店
BINDING = _role("binding")  # ties the state to what follows: tired of, 累了就
DETAILING = _role("detailing")  # adds a detail: so lonely out here
IN_PLACE = _role("in_place")  # stressed at work today
CONSEQUENT = _role("consequent")  # shortly after a plain state, makes a rule of it: 我累了自然会睡
LEADING_TO = _role("leading_to")  # makes a general truth of the clause before: 太累了，容易生病
THEN = _role("then")  # makes a condition of the clause before

# Clause types
ASKING = _role("asking")
WHINING = _role("whining")  # asks, except after "I" or an exclamation: 人家好累嘛
SAY = _role("say")  # the rest of the sentence is someone's speech
NOISE = _role("noise")  # speech that may have no words: screaming
REPORTING = _role("reporting")  # may give the gist of speech, where the others give its words
INTRODUCING = _role("introducing")  # last in a clause, promises someone's words: 她给我发
THINKING = _role("thinking")  # after a name, gives the clause before to that person: Anna thought
FRAME = _role("frame")  # the message is about words
EMBEDDING = _role("embedding")  # the rest of the clause is not asserted
GUESSING = _role("guessing")
WONDERING = _role("wondering")  # asks why of what is so: 怎么还是这么累
PLACING = _role("placing")  # opens a clause that is set elsewhere or dictated: in the game, type
SETTING = _role("setting")  # opens an occasion on which a plain state holds: at parties, I'm anxious
AFFIRMING = _role("affirming")  # harmless as the last word of a clause
COAXING = _role("coaxing")  # turns an ending with no subject into comfort: 不难过了啊
INVERTING = _role("inverting")  # the "I" right after it is asked about, or is no subject
RETRACT = _role("retract")
DENYING = _role("denying")  # takes back the clause before, when it stands alone: 假的
IRONIC = _role("ironic")  # a good mood after it is not meant: oh great
HEADING = _role("heading")  # may stand before a colon without naming a speaker
CAPTION = _role("caption")  # the same, but what follows need not be about the writer: recipe, 注意
GREETING = _role("greeting")

NEUTRAL = _role("neutral")  # only keeps a shorter word from being found inside it

WORDS = frozenset(
    " ".join(
        words
        for language in LANGUAGES
        for table in (language.ROLES, language.LEVELS)
        for words in table.values()
    ).split()
).union(STATES, ENDINGS, AILMENTS, SYMPTOMS, EFFORTS, MEASURES, CUED)
