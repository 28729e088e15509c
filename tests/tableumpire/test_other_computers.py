"""Macs, Windows machines and their networks, as far as a stand-in can show them."""

import io
import runpy
from contextlib import contextmanager
from pathlib import Path
from types import SimpleNamespace

import pytest
from rich.console import Console

from tableumpire.board.inputs.errors import BadInput
from tableumpire.board.inputs.files import write_atomically
from tableumpire.cli import serving, staying_awake
from tableumpire.dashboard import Dashboard
from tableumpire.rules.engine.commands import Act
from tableumpire.web import server
from tests.rules.playing import yard


def test_the_first_run_takes_an_older_wheel_rather_than_compile(tmp_path):
    install, commands = runpy.run_path(str(Path(__file__).parents[2] / "run.py"))["install"], []
    install.__globals__.update(
        STAMP=tmp_path / "stamp", succeeds=lambda *given: commands.append(given) or True
    )
    install("")
    assert "--prefer-binary" in commands[-1]


@pytest.mark.parametrize(
    "virtual",
    ["VirtualBox Host-Only Ethernet Adapter", "Hyper-V Virtual Ethernet Adapter", "utun3", "docker0", "wg0"],
)
def test_a_virtual_adapter_comes_last_and_every_address_is_offered(monkeypatch, tmp_path, virtual):
    adapters = [
        SimpleNamespace(nice_name=name, ips=[SimpleNamespace(ip=ip, is_IPv4=True)])
        for name, ip in [(virtual, "192.168.56.1"), ("Intel(R) Wi-Fi 6 AX201", "10.0.0.7")]
    ]
    monkeypatch.setattr(server.ifaddr, "get_adapters", lambda: adapters)
    addresses = [f"http://{each}:8236" for each in server.network_addresses()]
    monkeypatch.setattr(Dashboard, "addresses", lambda _: addresses)
    with Dashboard(tmp_path) as dashboard:
        client = dashboard.app.test_client()
        client.get(dashboard.link())
        invitation = client.get("/api/invitations").json["player"]
    assert invitation["link"].startswith("http://10.0.0.7:8236/pair/")
    assert [way["address"] for way in invitation["ways"]] == [
        "http://10.0.0.7:8236",
        "http://192.168.56.1:8236",
    ]


def test_the_computer_is_kept_awake_only_while_a_game_is_under_way(monkeypatch, tmp_path):
    held, history = [], []

    @contextmanager
    def running(**_):
        held.append(True)
        yield
        held.pop()

    def evening(when_idle):
        for step in (
            lambda: None,
            lambda: umpire.start(yard()),
            lambda: umpire.tap(Act(action="table:pause"), "a", None),
            lambda: umpire.tap(Act(action="table:resume"), "b", None),
        ):
            step()
            when_idle()
            history.append(len(held))

    monkeypatch.setattr(staying_awake.keep, "running", running)
    monkeypatch.setattr(serving.signal, "signal", lambda *_: None)
    with Dashboard(tmp_path) as dashboard:
        umpire = dashboard.umpire
        umpire.devices.main_thread.serve = evening
        serving.serve_until_stopped(dashboard, 0, True, [])
    assert (history, held) == ([0, 1, 0, 1], [])


@pytest.mark.parametrize("encoding", ["utf-8", "cp1252"])
def test_a_console_that_takes_no_escape_codes_gets_none_with_the_qr_code(monkeypatch, encoding):
    output = io.TextIOWrapper(io.BytesIO(), encoding)
    monkeypatch.setattr(serving, "Console", lambda **given: Console(file=output, color_system=None, **given))
    serving._print_qr_code("http://192.168.1.20:8236/pair/abcdefghijklmnopqrstuvwx")
    output.seek(0)
    printed = output.read()
    assert "\x1b" not in printed and len(printed.splitlines()) > 15


def test_a_save_waits_for_a_virus_scanner_to_let_go_but_not_for_ever(monkeypatch, tmp_path):
    refusals, replace = [3], Path.replace

    def held(draft, path):
        refusals[0] -= 1
        if refusals[0] >= 0:
            raise PermissionError(13, "Access is denied")
        return replace(draft, path)

    monkeypatch.setattr(Path, "replace", held)
    write_atomically(tmp_path / "rig.toml", b"new")
    refusals[0] = 1000
    with pytest.raises(BadInput, match="Access is denied"):
        write_atomically(tmp_path / "rig.toml", b"newer")
    assert [path.read_bytes() for path in tmp_path.iterdir()] == [b"new"]
