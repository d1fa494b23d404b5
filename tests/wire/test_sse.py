import random

import pytest

from proofbar.refusal import Refusal
from proofbar.wire import sse
from proofbar.wire.sse import Event, EventSplitter


def split(chunks):
    splitter = EventSplitter()
    events = [event for chunk in chunks for event in splitter.feed(chunk)]
    return [*events, *filter(None, [splitter.end()])]


def data_of(events):
    return [event.data for event in events if event.data is not None]


@pytest.mark.parametrize("end", [b"\n", b"\r\n", b"\r"])
def test_every_line_end_frames_events_however_the_stream_is_cut(end):
    stream = "\ufeffdata: 酒\u2028杯\n\n: ping\n\nevent: x\ndata:a\n: hm\ndata:  b\n\n".encode().replace(
        b"\n", end
    )
    for cut in range(len(stream)):
        assert data_of(split([stream[:cut], stream[cut:]])) == ["酒\u2028杯".encode(), b"a\n b"]


def test_events_add_up_to_the_stream_and_do_not_depend_on_the_cuts():
    dice = random.Random(1)
    pieces = [b"data", b":", b" ", b"x", b"event: e", b"\n", b"\n", b"\r", b"\r\n", b"\xff", b"data: y\n\n"]
    for _ in range(2000):
        stream = b"".join(dice.choices(pieces, k=dice.randint(1, 20)))
        bytewise = split([stream[at : at + 1] for at in range(len(stream))])
        assert b"".join(event.raw for event in bytewise) == stream
        assert data_of(bytewise) == data_of(split([stream])), stream


def test_a_keep_alive_does_not_wait_for_a_blank_line():
    assert EventSplitter().feed(b": still here\n") == [Event(b": still here\n", None)]


def test_new_data_leaves_the_rest_of_an_event_as_it_was():
    [event] = split([b"id: 7\r\ndata: a\r\nevent: x\r\ndata: b\r\n\r\n"])
    assert event.with_data(b"c") == b"id: 7\r\ndata: c\r\nevent: x\r\n\r\n"


@pytest.mark.parametrize("chunk", [b"x" * 60, b"data: x\n" * 8])
def test_an_endless_event_is_refused(monkeypatch, chunk):
    monkeypatch.setattr(sse, "MAX_EVENT_BYTES", 100)
    with pytest.raises(Refusal, match="stream event of more than"):
        split([chunk, chunk])
