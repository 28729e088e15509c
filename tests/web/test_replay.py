from tableumpire.rules.engine.commands import Act, Drag, Undo


def ash_in(step):
    return next((piece["place"]["y"] for piece in step["game"]["pieces"] if piece["name"] == "Ash"), None)


def test_each_step_shows_the_board_as_it_was_without_what_was_undone(dashboard, umpire):
    for tap in (
        Drag(piece="Ash", to=(10, 12)),
        Act(action="confirm-all"),
        Drag(piece="Ash", to=(10, 30)),
        Undo(),
    ):
        dashboard.umpire.live.tap(tap)
    assert umpire.get("/api/replay").json["steps"] == 3
    steps = [umpire.get(f"/api/replay/{index}").json for index in range(3)]
    assert [ash_in(step) for step in steps] == [8, 12, 12]
    assert [event["text"] for event in steps[2]["events"]] == ["Ash moved 4″."]
    assert not any(step["game"]["actions"] for step in steps)


def test_a_step_past_the_end_is_not_found(umpire):
    assert umpire.get("/api/replay/1").status_code == 404
    assert umpire.get(f"/api/replay/{10**30}").status_code == 404


def test_players_cannot_scrub_back_to_before_a_piece_was_made_secret(dashboard, umpire, player):
    for tap in (
        Drag(piece="Ash", to=(10, 12)),
        Act(action="confirm-all"),
        Act(action="table:secret", piece="Ash"),
    ):
        dashboard.umpire.live.tap(tap)
    for index in range(4):
        assert "Ash" in umpire.get(f"/api/replay/{index}").text
        shown = player.get(f"/api/replay/{index}").text
        assert "Birch" in shown and "Ash" not in shown


def test_only_the_umpire_hears_of_photos(dashboard, umpire, player):
    dashboard.umpire.live.photographer = lambda: b"a photo"
    dashboard.umpire.live.tap(Act(action="table:pause"))
    assert umpire.get("/api/replay").json["photos"] == ["pause"]
    assert player.get("/api/replay").json["photos"] == []
