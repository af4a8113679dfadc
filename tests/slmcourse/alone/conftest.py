import pytest


@pytest.fixture(autouse=True)
def cache(tmp_path_factory, monkeypatch):
    """Shared by these tests, and not the user's own."""
    folder = tmp_path_factory.getbasetemp() / "user-cache"
    monkeypatch.setattr("slmcourse._course.practice.user_cache_path", lambda *_, **__: folder)
    return folder
