"""Who may use the guide, and that nothing sent to it is a fault of the server's."""

import json
from typing import get_args

import cv2
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tableumpire.board.inputs.errors import BadInput
from tableumpire.board.table import Table
from tableumpire.board.terrain import Kind, Terrain
from tableumpire.dashboard import Dashboard
from tableumpire.rules.scenarios.scenario import Figure
from tests.tableumpire.guide.conftest import Tablet

NUMBERS = st.sampled_from([0, 1, -1, 0.5, 12, 30, 36, 1e-9, 1200, 1e9, 10**30, float("nan"), float("inf")])
WORDS = st.text(max_size=4) | st.sampled_from(
    ["red", "defenders", "patrol", "top", "\ud800", *get_args(Kind)]
)
VALUES = st.recursive(
    st.none() | st.booleans() | NUMBERS | WORDS,
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(WORDS, inner, max_size=2),
    max_leaves=5,
)
POINTS = st.lists(st.tuples(*[st.sampled_from([0, 0.001, 5, 5.1, 20, 36, -1200, 2400])] * 2), max_size=6)
VIEWPOINTS = st.none() | st.just((18, 18, 50)) | st.tuples(NUMBERS, NUMBERS, NUMBERS)
TAGGINGS = st.sampled_from(["aruco", "qr", "none"])


def keys_of(model):
    return st.dictionaries(st.sampled_from(list(model.model_fields)), VALUES, max_size=2)


def edit(kind, **fields):
    return st.fixed_dictionaries({"type": st.just(kind), **fields})


EDITS = st.one_of(
    edit("change-game", table=keys_of(Table), ruleset=st.sampled_from([None, "measure", "sf-skirmish"])),
    edit("change-game", options=st.dictionaries(st.sampled_from(["arrival", "move", "x"]), VALUES)),
    edit(
        "add-pieces",
        name=WORDS,
        keys=keys_of(Figure).map(lambda keys: {"side": "defenders", **keys}),
        tagging=TAGGINGS,
    ),
    edit("change-piece", name=st.just("Alpha 1"), keys=keys_of(Figure), tagging=st.none() | TAGGINGS),
    edit("rename-side", side=st.just("defenders"), to=WORDS),
    edit("enlarge-tags", tag_mm=NUMBERS, qr_mm=NUMBERS),
    edit(
        "trace",
        tool=st.sampled_from(["rectangle", "wall", "freehand"]),
        points=POINTS,
        keys=st.just({"kind": "wall"}) | keys_of(Terrain),
        viewpoint=VIEWPOINTS,
    ),
    edit(
        "change-terrain",
        name=st.just("the knoll"),
        keys=keys_of(Terrain),
        rings=st.lists(POINTS, max_size=2),
        viewpoint=VIEWPOINTS,
    ),
)
BODIES = st.dictionaries(
    st.sampled_from(["corners_px", "camera_height", "step", "game", "key", "edit"]),
    VALUES
    | st.lists(st.tuples(NUMBERS, NUMBERS), min_size=4, max_size=4)
    | st.sampled_from(["look", "finish"]),
    max_size=1,
)


def no_camera(*_):
    raise BadInput("There is no such camera.")


def routes_of(app):
    rules = (rule for rule in app.url_map.iter_rules() if rule.endpoint.startswith("setup."))
    return [("POST" if "POST" in rule.methods else "GET", rule.rule) for rule in rules]


@pytest.fixture(scope="module")
def patient(tmp_path_factory):
    """One program for all the examples. No camera is ever opened."""
    with pytest.MonkeyPatch.context() as patch, Dashboard(tmp_path_factory.mktemp("data")) as dashboard:
        patch.setattr("tableumpire.devices.owner.list_cameras", list)
        patch.setattr("tableumpire.devices.owner.open_source", no_camera)
        yield Tablet(dashboard)


@pytest.mark.parametrize(("role", "status"), [(None, 401), ("player", 403)])
def test_only_the_umpire_gets_anything(dashboard, role, status):
    client, routes = Tablet(dashboard, role).client, routes_of(dashboard.app)
    assert len(routes) > 15
    statuses = {path: client.open(path, method=method).status_code for method, path in routes}
    assert statuses.pop("/setup") == (status if role else 302)
    assert set(statuses.values()) == {status}


@settings(max_examples=100)
@given(EDITS)
def test_any_edit_is_made_and_can_be_saved_or_is_refused(patient, change):
    before = patient.edit("begin", sample="sample/raid")
    reply = patient.send("edit", {**patient.tapped(""), "edit": change})
    if reply.status_code == 200:
        assert patient.ask("scenario", patient.ask("scenario.toml"))["scenario"] == reply.json["scenario"]
    else:
        assert reply.status_code == 400 and patient.ask("state")["scenario"] == before


@settings(max_examples=200)
@given(
    st.data(),
    BODIES.map(json.dumps) | st.binary(max_size=30) | st.just("[" * 3000),
    st.dictionaries(st.sampled_from(["new", "name", "width", "view", "paper", "tabs"]), st.text(max_size=4)),
)
def test_no_request_is_a_fault_of_the_servers(patient, data, body, query):
    method, path = data.draw(st.sampled_from(routes_of(patient.client.application)))
    if size := data.draw(st.sampled_from([None, (1, 1), (90, 160), (2, 3000)])):
        patient.ask("photo", cv2.imencode(".png", np.zeros(size, np.uint8))[1].tobytes())
    reply = patient.client.open(
        path, method=method, data=body, content_type="application/json", query_string=query
    )
    assert reply.status_code in (200, 400, 404, 409)


def test_the_print_step_warns_of_a_name_that_no_font_can_print(tablet):
    tablet.add("Ann")
    assert tablet.ask("advice?width=1920&height=1080&view=78")["warnings"] == []
    tablet.add("\N{LINEAR B SYLLABLE B008 A}nn")
    assert "print as ?" in tablet.ask("advice?width=1920&height=1080&view=78")["warnings"][0]
