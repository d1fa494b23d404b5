import pytest

from proofbar.person.parser import normalise, own_words, parse

# `{added}` is text that the host put there, and `{typed}` is the person's.
WRAPPERS = [
    "<system-reminder>\n{added}\n</system-reminder>\n{typed}\n<system-reminder>{added}</system-reminder>",
    '<UploadFile name="a b.txt">{added}</UploadFile>\n{typed}',
    "<UploadFile>x</UploadFile>\n{added}\n</UploadFile>\n{typed}",
    "<context><context>x</context>{added}</context>{typed}",
    "{typed}\n\n<current_time>{added}</current_time>",
    "{typed}\n<attached_files>\n{added}",
    "## user sent a file: a.txt\n<content>\n{added}\n</content>\n\n{typed}",
    "<image_file_ocr>{added}</image_file_ocr>\n* The image_file_ocr tag contains a picture's text\n{typed}",
    '以下内容由系统提供。\n<user_memory type="a">{added}</user_memory>\n{typed}',
    "Please answer the question based on the reference\n## My question is:\n{typed}\n"
    "## Reference Materials:\n{added}",
    "{typed}\nnotes.txt\n{added}",
    "# Context from my IDE setup:\n{added}\n## My request for Codex:\n{typed}",
    '[Replying to: "a [b] c. {added}"]\n\n{typed}',
    "{added}\n\n[New message]\n{typed}",
    "{typed}\n\n[Proof state]\n{added}",
    "{typed}\r\n\r\n[Proof 状态]\r\n{added}",
    "<local-command-caveat>{added}</local-command-caveat>\n<command-name>/compact</command-name>\n"
    "<local-command-stdout>{added}</local-command-stdout>\n{typed}",
    "\ufeff{typed}\r\n",
]


@pytest.mark.parametrize("wrapper", WRAPPERS)
def test_only_what_the_person_typed_is_read_and_hashed(wrapper):
    message = wrapper.format(added="I'm so stressed.", typed="我好累")
    assert parse(message) == parse("我好累")
    assert normalise(message) == "我好累"


@pytest.mark.parametrize(
    "message",
    [
        "<time_reminder>I'm tired</time_reminder>",
        "[IMPORTANT: You are running as a scheduled cron job.]\n\nI'm tired",
        "[ASYNC DELEGATION COMPLETE — 7]\nI'm tired",
        "Review the conversation above and save what matters. I'm tired.",
        "CRITICAL: Respond with TEXT ONLY. Do NOT call any tools. I'm tired.",
        "You are performing a CONTEXT CHECKPOINT COMPACTION. I'm tired.",
        "<subagent_notification>I'm tired</subagent_notification>",
        "[Proof state]\nI'm tired",
        "You are a reviewer working for another agent. I'm tired.",
        "I will give you some dialogue content in the block.\nI'm tired",
    ],
)
def test_a_message_that_a_program_wrote_is_nobodys(message):
    assert own_words(message) == ""
    assert not parse(message)


def test_angle_brackets_in_prose_are_no_wrapper():
    assert parse("vector<int> again <3 I'm so tired").reports


def test_case_width_and_spacing_do_not_change_what_is_hashed():
    assert normalise("  Energy\u3000３／１０\r\nOK ") == "energy 3/10 ok"


def test_half_an_emoji_can_still_be_hashed():
    assert normalise("好累\ud83d").encode() == "好累".encode()
