import pytest

from proofbar.hosts.exchange import exchange
from tests.support.provider import Raw


def post(provider, **headers):
    body = b'{"model": "m", "messages": [{"role": "user", "content": "hi"}]}'
    headers |= {"Authorization": f"Bearer {provider.key}"}
    return exchange("POST", f"{provider.url}/chat/completions", headers, body, 5)


@pytest.mark.parametrize("body", [b'"a\r\nb"', [b'"a\r', b"\n", b'b"']], ids=["whole", "chunked"])
def test_an_answer_comes_back_whole_and_a_redirect_is_not_followed(provider, body):
    provider.script(Raw(body, status=307, headers={"location": provider.url}))
    assert post(provider) == (307, b'"a\r\nb"')
    assert len(provider.requests) == 1


def test_a_line_break_cannot_add_a_header(provider):
    with pytest.raises(ValueError, match="line break"):
        post(provider, Accept="x\r\nCookie: y")
    assert provider.requests == []
