from hashlib import sha256
from itertools import count
from types import SimpleNamespace

import pytest

from mteval.campaigns import create


@pytest.fixture(autouse=True)
def _same_salts_in_every_run(request, monkeypatch):
    """A campaign's salt decides its batches. Each campaign still has its own."""
    salts = (sha256(f"{request.node.nodeid} {number}".encode()).hexdigest()[:32] for number in count())
    monkeypatch.setattr(create, "secrets", SimpleNamespace(token_hex=lambda _: next(salts)))
