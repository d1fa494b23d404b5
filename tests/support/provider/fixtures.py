import pytest

from tests.support.provider import PROTOCOLS, Provider


@pytest.fixture
def provider():
    with Provider() as running:
        yield running


@pytest.fixture(params=PROTOCOLS)
def protocol(request):
    return request.param


@pytest.fixture(params=[False, True], ids=["whole", "streamed"])
def streamed(request):
    return request.param
