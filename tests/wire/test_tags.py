import html
import json
import random
import re
from dataclasses import replace
from html.parser import HTMLParser

import msgspec
import pytest
from markdown_it import MarkdownIt

from proofbar.wire.tags import Attributes, Choice, Marks, TagFilter, restore_tags
from proofbar.wire.tags.choices import LONGEST_TAG
from proofbar.wire.tags.filter import SPAN_LOOKAHEAD
from tests.support.tags import DETAILS, PIECES, QUOTE, random_reply, show

both_styles = pytest.mark.parametrize("showing", [DETAILS, QUOTE], ids=["details", "quote"])
ASIDE = "<inner_voice>\nCold hands.\n</inner_voice>\nCome in."


class Rendered(HTMLParser):
    """A reply as a CommonMark app with HTML turned on would draw it."""

    def __init__(self, shown):
        super().__init__()
        self.elements, self.text = set(), ""
        self.feed(MarkdownIt("commonmark").enable(["strikethrough", "table"]).render(shown))

    def handle_starttag(self, tag, attrs):
        self.elements.add(tag)

    def handle_data(self, data):
        self.text += data


def test_details_folds_the_aside_above_the_reply():
    fold = "<details>\n<summary>Unspoken</summary>\n\n*Cold hands.*<br>\n\n</details>"
    assert show(ASIDE)[0] == f"{fold}\n\nCome in."


def test_quote_sets_each_line_of_the_aside_in_italics():
    assert show("<inner_voice>a\nb \n\n c</inner_voice>Hi", QUOTE)[0] == "> *a*\n> *b*\n>\n> *c*\n\nHi"


def test_an_aside_in_the_middle_of_a_line_gets_a_paragraph_of_its_own():
    assert show("Hi.<inner_voice>Oh.</inner_voice> Bye.", QUOTE)[0] == "Hi.\n\n> *Oh.*\n\nBye."


@both_styles
def test_the_models_words_stay_text_in_a_fold(showing):
    markup = ["</details>", "<script>", "<img src=x>", "![a](b)", "[a]: b", "**", "_", "`", "```", "~~", "\\"]
    markup += ["&lt;", "# ", "- ", "> ", "---", "|", "\n", "\n\n", "    ", "好。", "$", "<!--", "<br>", "1. "]
    dice = random.Random(2)
    for _ in range(150):
        words = "a" + "".join(dice.choices(markup, k=8))
        page = Rendered(show(f"<inner_voice>{words}</inner_voice>Hi", replace(showing, label=""))[0])
        # Open WebUI decodes entities before it reads a fold.
        decoded = Rendered(html.unescape(show(f"<inner_voice>{words}</inner_voice>Hi", showing)[0]))
        assert page.elements | decoded.elements <= {"details", "summary", "p", "br", "blockquote", "em"}, (
            words
        )
        assert "".join(page.text.replace("\u2060", "").split()) == "".join(words.split()) + "Hi", words


def test_the_label_stays_text():
    page = Rendered(show(ASIDE, replace(DETAILS, label="</summary>\n\n<b>{x}"))[0])
    assert "b" not in page.elements
    assert "</summary> <b>{x}" in page.text


@pytest.mark.parametrize(
    ("tags", "choice"),
    [
        ("<proof_drink/>", Choice("drink")),
        ("<PROOF_DRINK />", Choice("drink")),
        ("<proof_drink></proof_drink>", Choice("drink")),
        ('<proof_drink mouths="2"/>', Choice("drink", 2)),
        ("<proof_drink mouths = “２” />", Choice("drink", 2)),
        ("<proof_drink mouths=3></proof_drink>", Choice("drink", 3)),
        ("<proof_decline/>", Choice("decline")),
        ('<proof_drink mouths="1"/><proof_drink mouths="1"/><proof_drink/>', Choice("drink", 1)),
        ("<proof_drink/><proof_decline/>", None),
        ('<proof_drink mouths="两口"/>', Choice("drink", 2)),
        ('<proof_drink mouths="2 sips"/>', Choice("drink", 2)),
        ('<proof_drink mouths="All"/>', Choice("drink")),
        ('<proof_drink mouths="0"/>', None),
        ('<proof_drink mouths="lots"/>', None),
        ("<proof_eat/><proof_drink/>", Choice("eat")),
        ("<proof_drink>", None),
        ("<proof_decline></proof_drink>", None),
        ("</inner_voice>", None),
        ("<inner_voice> \n</inner_voice><inner_voice/>", None),
    ],
)
def test_tags_are_hidden_and_only_a_clear_choice_counts(tags, choice):
    assert show(f"Well.{tags} So.") == ("Well. So.", Marks(choice))


@pytest.mark.parametrize(
    "reply",
    [
        "<proof_drnk/> and <inner_vioce>this</inner_vioce>",
        "I nearly wrote <proof_drink",
        "The <proof_drink tag is short, and 2 > 1.",
        "1 < 2 <3 <b>bold</b>",
        "It came with the words ‹proof_drink/›.",
        "【思考】《proof》＜３，“好”＆ [proof_drink, proof_eat] [Inner voice] R&lt;",
        '```\ntext.split("</think>")\n<proof_drink/>\n```',
        "```\n<think>a</think>\n<proof_drink/>\n```",
        "Write `<proof_drink/>` or `` a`<inner_voice> ``.",
        "```xml\n<proof_drink/>\n<inner_voice>x</inner_voice>\n```",
        "````\n```\n<proof_drink/>\n```\n````",
        "```\n```python\n<proof_drink/>",
        "~~~\n<proof_drink/>\n~~~",
        "- like so: ```\n  <proof_drink/>\n  ```",
        "> ```\r\n> <proof_drink/>\r\n> ```",
        "Like so:\n\n    a\n    <proof_drink/>",
        "\n<think>Maybe <proof_drink/>, in <inner_voice>.</think>No.",
    ],
)
def test_near_misses_code_and_reasoning_pass_as_written(reply):
    assert show(reply) == (reply, Marks())


@pytest.mark.parametrize(
    "before",
    [
        "```\nx\n```\n",
        "~~~\r\nx\r\n~~~\r\n",
        "`x` ",
        "```x``` ",
        "(´・ω・`) ",
        "好嘛~~~\n",
        "<think>```</think>Hm",
    ],
)
def test_a_tag_counts_once_the_code_has_ended(before):
    assert show(f"{before}<proof_drink/>!") == (f"{before}!", Marks(Choice("drink")))


@pytest.mark.parametrize("end", ["</inner-voice>", "</innervoice>", "<inner_voice>", "`</inner_voice>"])
def test_a_slip_in_closing_an_aside_does_not_fold_the_reply_away(end):
    assert show(f"<inner_voice>Oh.{end}Hi.")[0].endswith("</details>\n\nHi.")


def test_an_aside_may_have_an_attribute_and_a_tag_that_ends_the_reply_needs_no_slash():
    reply = '<inner_voice mood="shy">Oh.</inner_voice>Hi.<proof_drink mouths="1">\n'
    assert show(list(reply), QUOTE) == ("> *Oh.*\n\nHi.\n", Marks(Choice("drink", 1), quotes=1))


def test_an_unclosed_aside_loses_no_text():
    assert show("Hi. <inner_voice>And then </inn", QUOTE)[0] == "Hi. \n\n> *And then <\u2060/inn*\n\n"


@pytest.mark.parametrize(
    ("reply", "shown"),
    [
        ("<proof_drink/>", "(drinks)"),
        ("<proof_decline/>\n", "\n(declines)"),
        ("<inner_voice>Oh.</inner_voice>", "> *Oh.*\n\n…"),
        ("<inner_voice>Oh.</inner_voice>\n<proof_drink/>", "> *Oh.*\n\n(drinks)"),
        ("<think>Hm.</think><proof_drink/>", "<think>Hm.</think>(drinks)"),
        ("", ""),
    ],
)
def test_a_reply_of_only_tags_is_shown_as_a_line(reply, shown):
    assert show(reply, QUOTE)[0] == shown


def test_text_is_passed_on_in_the_piece_that_brought_it():
    tags = TagFilter(QUOTE)
    pieces = [
        "<inner_voice>Oh",
        " dear.</inner_voice>Hi",
        " a <",
        "3 `x",
        "` b<proof_d",
        "rink/>c",
        "<pro",
        "se.",
    ]
    shown = ["> *Oh", " dear.*\n\nHi", " a ", "<3 `x", "` b", "c", "", "<prose."]
    assert [tags.feed(piece) for piece in pieces] == shown


@pytest.mark.parametrize(
    ("start", "filler", "most"),
    [
        ("<proof_drink", " ", 20),
        ("<proof_drink mouths=", "1", LONGEST_TAG),
        ("`<proof_drink/>", "x", SPAN_LOOKAHEAD),
    ],
)
def test_what_is_held_back_is_bounded(start, filler, most):
    tags = TagFilter(DETAILS)
    tags.feed(start)
    assert any(tags.feed(filler) for _ in range(most))


@both_styles
def test_the_result_does_not_depend_on_the_cuts(showing):
    dice = random.Random(3)
    for _ in range(500):
        reply = random_reply(dice)
        cut = dice.randrange(len(reply))
        whole = show(reply, showing)
        assert show(list(reply), showing) == whole, reply
        assert show([reply[:cut], reply[cut:]], showing) == whole, reply


@both_styles
def test_no_word_is_lost_and_no_tag_shows_outside_code(showing):
    prose = [piece for piece in PIECES if not re.search(r"`|~|think|THINK|\t|    |^[<>/]+$|^<[^>]+$", piece)]
    dice = random.Random(4)
    for _ in range(500):
        reply = "".join(f"w{number}!{piece}" for number, piece in enumerate(dice.choices(prose, k=10)))
        shown = show(reply, showing)[0]
        assert re.findall(r"w\d", shown) == re.findall(r"w\d", reply)
        assert not re.search("inner.?_voice|proof.?_d", shown), reply


@both_styles
@pytest.mark.parametrize(
    "reply",
    [
        '<inner_voice>a < b &amp; *c*\\\n[d]\n\ne</inner_voice>\n\nHi.\n\n<proof_drink mouths="2"/>',
        "<inner_voice>One.</inner_voice>\n\n> *a quote of its own*",
        "A.\n\n<inner_voice>One.</inner_voice>\n\n<inner_voice>Two.</inner_voice>\n\nB.",
        "<inner_voice>Oh.</inner_voice>\n\n<proof_decline/>",
        "<inner_voice>Oh.</inner_voice>",
        "<proof_drink/>",
    ],
)
def test_the_model_gets_its_tags_back(showing, reply):
    shown, marks = show(reply, showing)
    stored = msgspec.json.decode(msgspec.json.encode(marks), type=Marks)
    assert restore_tags([shown], stored) == [reply]


@both_styles
def test_an_app_that_trims_or_pads_a_reply_gets_the_same_tags_back(showing):
    dice = random.Random(5)
    for _ in range(1000):
        reply = f"{random_reply(dice, 3)}\n<inner_voice>a{random_reply(dice, 6)}"
        shown, marks = show(reply, showing)
        [restored] = restore_tags([shown], marks)
        assert restored.strip()
        if restored != shown:
            assert restore_tags([shown.strip()], marks) == [restored], reply
            assert restore_tags([f"\n{shown} \n"], marks) == [restored], reply


def test_a_fold_is_known_without_marks_when_edited_wrapped_or_stopped():
    shown = show(ASIDE)[0]
    tag = "<inner_voice>Cold hands.</inner_voice>"
    assert restore_tags([f"[9:00] {shown} Edited."]) == [f"[9:00] {tag}\n\nCome in. Edited."]
    assert restore_tags([shown[: shown.index(" hands")]]) == ["<inner_voice>Cold</inner_voice>"]


def test_a_reply_with_no_tags_comes_back_untouched():
    texts = [" > *Quoted.* \n", "\n<details>\n<summary>Mine</summary>\n\nOwn fold\n</details>\n"]
    assert restore_tags(texts) == texts


def test_no_block_is_restored_to_nothing():
    marks = Marks(Choice("drink"), stand_ins=("(drinks)",))
    assert restore_tags(["(drinks)", "Mm."], marks) == ["(drinks)", "Mm.\n\n<proof_drink/>"]


def whole(reply, showing=QUOTE):
    tags = TagFilter(showing)
    return tags.whole(reply), tags.marks


@both_styles
def test_everyday_signs_in_an_aside_need_no_decoding(showing):
    assert "<3 R & B [sic] 1 > 0" in show("<inner_voice><3 R & B [sic] 1 > 0</inner_voice>Hi", showing)[0]


def test_a_fold_that_an_earlier_version_showed_is_given_back_as_a_tag():
    shown = "<details>\n<summary>Unspoken</summary>\n\n<p><i>a &lt;3<br>b</i></p>\n\n</details>\n\nHi."
    assert restore_tags([shown]) == ["<inner_voice>a <3\nb</inner_voice>\n\nHi."]


SPELLINGS = [
    ("<think>", "</think>"),
    ("<Thought>", "</Thought>"),
    ("<reasoning>", "</reasoning>"),
    ("<seed:think>", "</seed:think>"),
    ("<longcat_think>", "</longcat_think>"),
    ("<思维链>", "</思维链>"),
    ("<思考过程>", "</思考过程>"),
    ("<CoT>", "</CoT>"),
    ("[THINK]", "[/THINK]"),
    ("◁think▷", "◁/think▷"),
    ("<|channel>thought\n", "<channel|>"),
    ("<|channel|>analysis<|message|>", "<|end|><|start|>assistant<|channel|>final<|message|>"),
    ("<|begin_of_thought|>", "<|end_of_thought|>"),
    ("<|START_THINKING|>", "<|END_THINKING|>"),
]
MUSING = "I could write <proof_drink/>, or open with <inner_voice>, but no."


@pytest.mark.parametrize(("start", "end"), SPELLINGS)
def test_tags_in_reasoning_pass_as_written_in_any_spelling(start, end):
    reply = f"{start}{MUSING}{end}Not tonight."
    assert show(list(reply)) == whole(reply) == (reply, Marks())
    assert show(f"{reply}<proof_decline/>") == (reply, Marks(Choice("decline")))


@pytest.mark.parametrize("end", [end for _, end in SPELLINGS])
def test_reasoning_that_was_opened_in_the_prompt_chooses_nothing_and_folds_no_reply(end):
    reply = f"{MUSING}{end}Not tonight."
    assert whole(reply) == (reply, Marks())
    shown, marks = show(list(reply))
    assert marks == Marks() and shown.endswith("Not tonight.")
    assert "Not tonight." in shown.rpartition("</details>")[2]
    assert show(f"{MUSING}{end}<proof_decline/>")[0].endswith("(declines)")


@pytest.mark.parametrize(
    "left_open", ["Plan:\n```\na", "~~~\n", "So:\n\n    a", "<inner_voice>\n```\n", '{"a\n']
)
def test_nothing_that_reasoning_leaves_open_outlasts_it(left_open):
    reply = f"{left_open}</think><inner_voice>Oh.</inner_voice>Yes.<proof_drink/>"
    for shown, marks in (show(list(reply), QUOTE), whole(reply)):
        assert shown.endswith("</think>\n\n> *Oh.*\n\nYes.")
        assert marks.choice == Choice("drink")


@pytest.mark.parametrize(
    "name", ["＜{}inner_voice＞", "<{}Inner Voice>", r"<{}inner\_voice>", "<{}innerVoice>"]
)
def test_an_aside_is_known_however_its_tag_is_spelt(name):
    assert show(list(f"{name.format('')}“嗯”！{name.format('/')}好。"), QUOTE)[0] == "> *“嗯”！*\n\n好。"


@pytest.mark.parametrize(
    "reply",
    [
        "<proof_drink/>Cheers. <thought>Not <proof_decline/> today.</thought>",
        "I <think> so.<proof_drink/>",
        "<think>Hm.</think>Cheers.<proof_drink/> </think>",
        "Cheers.<proof_drink/> It ends in `</think>`.",
    ],
)
def test_a_choice_outside_reasoning_stands(reply):
    assert show(reply)[1].choice == whole(reply)[1].choice == Choice("drink")


@pytest.mark.parametrize(
    ("reply", "shown"),
    [
        ("Come in.\n<inner_voice>Oh.</inner_voice>", "> *Oh.*\n\nCome in."),
        ("<inner_voice>A</inner_voice>Hi.<inner_voice>B</inner_voice>Bye.", "> *A*\n\n> *B*\n\nHi.\n\nBye."),
        ("<think>Hm.</think>Hi.<inner_voice>Oh.</inner_voice>", "<think>Hm.</think>\n\n> *Oh.*\n\nHi."),
        (" Hi. ", " Hi. "),
    ],
)
def test_asides_stand_first_in_a_reply_that_is_not_streamed(reply, shown):
    assert whole(reply)[0] == shown


def test_an_aside_does_not_cut_into_a_sentence_that_is_being_continued():
    shown, _ = whole(" and so on.<inner_voice>Oh.</inner_voice>", replace(QUOTE, continues=True))
    assert shown == " and so on.\n\n> *Oh.*\n\n"


@pytest.mark.parametrize(
    "wrap", [lambda text: {"reply": text}, lambda text: [1, [text]], lambda text: [text]]
)
def test_valid_json_stays_valid(wrap):
    reply = json.dumps(wrap('<inner_voice>"Oh."\n</inner_voice>Cheers.<proof_drink mouths="2"/>'), indent=1)
    for shown, marks in (show(list(reply)), whole(reply)):
        assert json.loads(shown) == wrap('<inner_voice>"Oh."\n</inner_voice>Cheers.')
        assert marks == Marks(Choice("drink", 2))
    dice = random.Random(8)
    for _ in range(200):
        json.loads(show(json.dumps(wrap(random_reply(dice))))[0])


@pytest.mark.parametrize("start", ["<thinking>", ""])
def test_a_tag_inside_reasoning_does_not_end_it(start):
    reply = (
        f"{start}<proof_drink/> <reason>It is late.</reason> So <proof_drink/>?</thinking>No.<proof_decline/>"
    )
    assert show(list(reply))[1] == whole(reply)[1] == Marks(Choice("decline"))


def test_any_json_that_was_asked_for_stays_valid():
    reply = json.dumps("<inner_voice>Oh.</inner_voice>Cheers.<proof_drink/>")
    shown, marks = show(f"<think><proof_decline/></think>{reply}", replace(DETAILS, structured=True))
    assert json.loads(shown.partition("</think>")[2]) == "<inner_voice>Oh.</inner_voice>Cheers."
    assert marks == Marks(Choice("drink"))


@pytest.mark.parametrize(
    ("tag", "read"),
    [
        ('<proof_drink name="a beer" kind="beer" mouths="2"/>', Attributes("a beer", "beer", 2)),
        ("<PROOF_DRINK\n  NAME = “威士忌”\n  kind=spirit >", Attributes("威士忌", "spirit")),
        ("<proof_drink name='Bee's Knees'/>", Attributes("Bee's Knees")),
        ('<proof_drink name="tea"kind="tea"/>', Attributes("tea", "tea")),
        ('<proof_drink name="tea", kind="tea/>', Attributes("tea", "tea")),
        ('<proof_drink name:"tea"/>', Attributes("tea")),
        ('<proof_drink name="<b>tea</b>"/>', Attributes("<b>tea</b>")),
        ("<proof_drink 红酒/>", Attributes("红酒")),
        ('<proof_drink item="tea"/>', Attributes("tea")),
        ('<proof_drink name="tea" mouths="a sip"/>', Attributes("tea", mouths=0)),
        ('<proof_drink name="tea"', Attributes("tea")),
        ("＜proof_drink　name＝＂茶＂　mouths＝２／＞", Attributes("茶", mouths=2)),
        ("＜ｐｒｏｏｆ＿ｄｒｉｎｋ name=‘茶’/>", Attributes("茶")),
        ("〈proof_drink name=「茶」，kind=『tea』/〉", Attributes("茶", "tea")),
        ('【proof_drink name="茶"】', Attributes("茶")),
        ("《proof_drink：茶》", Attributes("茶")),
        ('[proof_drink name="tea" /]', Attributes("tea")),
        ("&lt;proof_drink name=&quot;tea&quot;/&gt;", Attributes("tea")),
        (r'<proof\_drink name="tea"/>', Attributes("tea")),
        ('< proofDrink\n        name="tea" / >', Attributes("tea")),
        ('<proof-drink(name="tea")/>', Attributes("tea")),
        ("<proof_drink 红酒>", Attributes("红酒")),
        ('<proof_drink name="tea">Tea</proof_drink>', Attributes("Tea")),
        ('<proof_drink name="tea">2</proof_drink>', Attributes("tea", mouths=2)),
        ('<proof_drink name="tea"></proof_drink>', Attributes("tea")),
        ("<proof_drink>a beer</proof_drink>", Attributes("a beer", may_be_prose=True)),
        ("＜proof_drink＞啤酒＜／proof_drink＞", Attributes("啤酒", may_be_prose=True)),
        ("[proof_drink]Dr. Pepper[/proof_drink]", Attributes("Dr. Pepper", may_be_prose=True)),
        (
            '<proof_drink kind="wine">\n桂花酒\n</proof_drink>',
            Attributes("桂花酒", "wine", may_be_prose=True),
        ),
        ("<proof_drink>\n<name>tea</name>\n<kind>soft</kind>\n</proof_drink>", Attributes("tea", "soft")),
        ('<proof_drink>{"name": "tea", "mouths": 2}</proof_drink>', Attributes("tea", mouths=2)),
    ],
)
def test_attributes_are_read_however_they_are_spelt_and_no_prose_goes_with_them(tag, read):
    class Listening:
        def __init__(self):
            self.heard = []

        def look_up(self, action, given):
            self.heard.append(given)

    for pieces in (str, list):
        menu = Listening()
        shown, _ = show(pieces(f'Well.{tag} So, "yes".'), replace(QUOTE, menu=menu))
        assert (shown, menu.heard) == ('Well. So, "yes".', [read])


@pytest.mark.parametrize("start", ["", "<analysis>", "<reflection>"])
@pytest.mark.parametrize("structured", [False, True])
def test_reasoning_ahead_of_json_chooses_nothing(start, structured):
    answer = (start or "<think>").replace("<", "</") + '{"say": "Not tonight."}'
    tags = TagFilter(replace(DETAILS, structured=structured))
    shown = "".join(map(tags.feed, f"{start}I could write <proof_drink/> but no.{answer}")) + tags.end()
    assert shown.endswith(answer) and tags.choices == []
