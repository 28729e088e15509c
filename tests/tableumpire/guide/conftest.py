import itertools

import pytest

from tableumpire.dashboard import Dashboard


class Tablet:
    """The guide's routes, as its page calls them."""

    keys = itertools.count()

    def __init__(self, dashboard, role="umpire"):
        self.umpire, self.client = dashboard.umpire, dashboard.app.test_client()
        if role:
            self.client.get(dashboard.link(role))

    def send(self, path, body=None):
        if body is None:
            return self.client.get(f"/api/setup/{path}")
        return self.client.post(f"/api/setup/{path}", **{"data" if isinstance(body, bytes) else "json": body})

    def ask(self, path, body=None):
        reply = self.send(path, body)
        assert reply.status_code == 200, reply.text
        return reply.json if reply.is_json else reply.data

    def refusal(self, path, body=None):
        reply = self.send(path, body)
        assert reply.status_code == 400, reply.text
        return reply.json["message"]

    def tapped(self, kind, **fields):
        return {"key": str(next(self.keys)), "edit": {"type": kind, **fields}}

    def edit(self, kind, to="edit", /, **fields):
        return self.ask(to, self.tapped(kind, **fields))["scenario"]

    def add(self, name, side="red", **fields):
        return self.edit("add-pieces", name=name, keys={"side": side}, **fields)["pieces"]


@pytest.fixture
def dashboard(tmp_path):
    with Dashboard(tmp_path) as dashboard:
        yield dashboard


@pytest.fixture
def tablet(dashboard):
    return Tablet(dashboard)
