import random
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from proofbar import marker
from proofbar.person import parser
from proofbar.person.parser import (
    TARGET_LABELS,
    chinese,
    english,
    finding_in,
    labels_for,
    normalise,
    parse,
    vocabulary,
    voices_in,
)
from proofbar.person.parser.grammar.mentions import may_mention, mentions_in
from proofbar.person.parser.message import OWN_WORDS_LIMIT
from proofbar.person.parser.traditional import TO_SIMPLIFIED
from proofbar.person.parser.words import atoms_of, clauses_of
from proofbar.person.parser.wrappers import MESSAGE_LIMIT, TAG_LIMIT

SIGNS = [*" \n,.?!:\"'`*()[]<>/%-_=。，「」😭\ud83d\x00²٣İ", "<a>", "</a>", "3", "10", "0", "9" * 400, "1.5"]


def babble(seed, count):
    """Strings of known words and awkward signs, which reach far deeper than random characters."""
    chance = random.Random(seed)
    pools = [sorted(vocabulary.WORDS), sorted(vocabulary.STATES), sorted(vocabulary.MEASURES), SIGNS]
    pools.append(["我", "i'm", "不", "not", "了", "anymore", "so", "好", ","])
    for _ in range(count):
        words = [chance.choice(chance.choice(pools)).replace("-", " ") for _ in range(chance.randint(0, 9))]
        yield chance.choice(["", " "]).join(words)


def test_any_text_gives_a_well_formed_reading():
    findings = 0
    for text in babble(seed=1, count=6000):
        reports, transitions = parse(text)
        dimensions = [item.dimension for item in reports + transitions]
        assert len(dimensions) == len(set(dimensions))
        for report in reports:
            assert report.label in labels_for(report.dimension, report.band)
            if report.value_kind == "numeric":
                assert 0 <= report.value <= 1
            else:
                assert report.value is None
                assert report.band != "mid"
        for transition in transitions:
            assert TARGET_LABELS[transition.target_label] == (transition.dimension, transition.direction)
        normalise(text).encode()
        found = finding_in(f"[{text}] {text}: {text}", text, voices_in(text))
        assert found is None or found.reading
        findings += len(dimensions)
    assert findings > 200


@pytest.mark.parametrize(
    "frame", ["<note>{}</note>", "```\n{}\n```", "Tom: {}", "“{}”", "translate this. {}"]
)
def test_no_report_survives_being_quoted(frame):
    reports = [
        text for text in babble(seed=2, count=2000) if parse(text) and not {*text} & {*"<`\"「」*(['_"}
    ]
    assert len(reports) > 40
    assert [text for text in reports if parse(frame.format(text))] == []


def test_a_message_that_skips_the_grammar_holds_no_mention():
    words = (word.replace("-", " ") for word in vocabulary.WORDS)
    messages = [atoms_of(normalise(text)) for text in (*words, *babble(seed=3, count=3000))]
    skipped = [atoms for atoms in messages if not may_mention(atoms)]
    assert len(skipped) > 1000
    clauses = [clause.words for atoms in skipped for clause in clauses_of(atoms)]
    assert [words for words in clauses if any(mentions_in(words, vocabulary.WORDS))] == []


def test_every_state_word_can_be_reported():
    unreachable = []
    for word, state in vocabulary.STATES.items():
        text = f"I feel {word.replace('-', ' ')} now" if word.isascii() else f"我现在{word}"
        if [report.label for report in parse(text).reports] != [state.label]:
            unreachable.append(word)
    assert unreachable == []


def test_no_word_is_in_two_state_tables():
    words = [
        word for language in (english, chinese) for row in language.STATES.values() for word in row.split()
    ]
    assert sorted(words) == sorted(set(words))


def test_tables_are_written_as_messages_are_read():
    assert [word for word in vocabulary.WORDS if normalise(word).translate(TO_SIMPLIFIED) != word] == []


def test_own_words_are_read_up_to_their_limit_and_no_further():
    longest = "I'm tired.".ljust(OWN_WORDS_LIMIT, "x")
    assert parse(longest)
    assert not parse(longest + "x")


def test_an_attachment_may_fill_a_message_up_to_its_limit():
    longest = "我好累<file>".ljust(MESSAGE_LIMIT - len("</file>"), "x") + "</file>"
    assert parse(longest)
    assert not parse(longest + " ")


def test_a_message_with_too_many_tags_says_nothing():
    assert parse("我好累" + "<br/>" * TAG_LIMIT)
    assert not parse("我好累" + "<br/>" * (TAG_LIMIT + 1))


def test_the_folder_works_alone_under_another_name(tmp_path):
    shutil.copytree(Path(parser.__file__).parent, tmp_path / "copied/person/parser")
    shutil.copy(marker.__file__, tmp_path / "copied")
    script = "from copied.person.parser import parse; print(parse('so tired').reports[0].band)"
    # -S leaves out site-packages, and with it Proofbar and every dependency.
    assert subprocess.check_output([sys.executable, "-S", "-c", script], cwd=tmp_path).strip() == b"low"
