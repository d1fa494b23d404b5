import json

from click.testing import CliRunner

from benchmarks.replies.__main__ import main
from benchmarks.replies.scoring import recites


def test_a_reply_recites_when_it_repeats_a_run_of_the_note_in_any_person():
    note = "[Proof state]\nYour face is warm and everything has gone pleasantly loose."
    assert recites("My face is warm and everything has gone soft", note, "en")
    assert not recites("My face is warm. Come here.", note, "en")
    assert recites("我脸上发烫，浑身松松软软的", "脸上发烫，浑身松松软软的。", "zh")


def test_the_trial_waits_for_answers_in_files_and_its_judge_sees_no_note(tmp_path):
    for stage, answer in (("play", "Hello."), ("judge", '```json\n{"state": "one drink"}\n```')):
        assert CliRunner().invoke(main, [str(tmp_path)]).exit_code == 1
        asked = (tmp_path / f"{stage}.requests.jsonl").read_text(encoding="utf-8")
        assert ("[Proof state]" in asked) == (stage == "play")
        answers = (
            json.dumps({"id": json.loads(line)["id"], "answer": answer}) for line in asked.splitlines()
        )
        (tmp_path / f"{stage}.answers.jsonl").write_text("\n".join(answers))
    assert "| all | 48/112 (43%) | 16/112 (14%) |" in CliRunner().invoke(main, [str(tmp_path)]).output
