"""The server without a browser: whom it answers, what it writes, and any brain under any edits."""

import json
import os
import re
import shlex
import socket
import subprocess
import sys
from contextlib import closing
from http.client import HTTPConnection
from random import Random

import pytest

from npcsmith.brain.file import brain_text
from npcsmith.editor.playback import Gameplay
from npcsmith.editor.server import Server
from support.brains import KINDS
from support.crowds import crowded_brain
from support.editor import FIGHTER, HOME, Client, played_log
from support.moves import GRID, grid_state
from support.places import DATASETS
from support.samples import run, words, write_log

REACH = {"edit": "number", "key": ["scores", "action", "punch"], "index": 1, "value": 90}


@pytest.fixture
def path(tmp_path):
    (tmp_path / "npc.toml").write_bytes(FIGHTER.encode())
    return tmp_path / "npc.toml"


@pytest.mark.parametrize(
    ("start", "headers"),
    [
        ("", {}),
        ("/tokem", {}),
        ("/tökén", {}),
        ("/token", {"Origin": "http://games.example"}),
        ("/token", {"Origin": "http://127.0.0.1:4322"}),
        ("/token", {"Origin": "null"}),
        ("/token", {"Host": "games.example:4321", "Origin": "http://games.example:4321"}),
    ],
)
def test_a_stranger_is_refused(path, start, headers):
    client = Client(path)
    client.ask("change", change=REACH)
    page = client.http.get(f"{HOME}{start}/", headers=headers)
    save = client.http.post(f"{HOME}{start}/api/save", json={}, headers=headers)
    assert (page.status_code, save.status_code) == (403, 403)
    assert "token" not in page.text and path.read_bytes().decode() == FIGHTER
    client.http.post(f"{HOME}/token/api/save", json={}, headers={"Origin": HOME})
    assert "< 90" in path.read_text(encoding="utf-8")


def test_it_listens_on_loopback_with_a_new_token_each_time():
    with Server(0) as first, Server(0) as second:
        assert first._socket.getsockname()[0] == "127.0.0.1"
        assert first.token != second.token and len(first.token) >= 32


def test_a_port_in_use_and_a_missing_log_are_named(path):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        said = words(run("edit", path, "--port", port, "--no-browser", status=1))
    assert f"Port {port} cannot be used" in said and "leave out --port" in said
    assert "gone.csv" in words(run("edit", path, path.with_name("gone.csv"), status=1))


def test_it_serves_while_the_browser_command_is_still_running(path):
    waits = "import sys; print('opened', flush=True); sys.stdin.read()"
    env = os.environ | {"BROWSER": shlex.join([sys.executable, "-c", waits, "%s"])}
    command, pipe = [sys.executable, "-m", "npcsmith", "edit", path], subprocess.PIPE
    with subprocess.Popen(command, env=env, stdin=pipe, stdout=pipe, encoding="utf-8") as server:
        try:
            host, page = re.search(r"http://(.*?)(/\S+)", server.stdout.readline()).groups()
            assert "opened\n" in server.stdout
            with closing(HTTPConnection(host, timeout=20)) as connection:
                connection.request("GET", page)
                assert connection.getresponse().status == 200
        finally:
            server.kill()


@pytest.mark.skipif(os.name == "nt", reason="Windows has no file modes")
@pytest.mark.parametrize("mode", [0o600, 0o664])
def test_backups_and_unsaved_work_keep_the_brain_s_file_mode(path, mode):
    path.chmod(mode)
    client = Client(path)
    for choice in ("mine", "theirs"):
        client.ask("change", change=REACH | {"value": len(choice)})
        path.write_text(f"{FIGHTER}# {choice}\n", encoding="utf-8")
        client.post("settle", choice=choice)
    client.ask("change", change=REACH)
    assert [each.stat().st_mode & 0o777 for each in path.parent.iterdir()] == [mode] * 4


@pytest.mark.parametrize("name", ["../out.py", "..\\out.py", "C:out.py", "npc.toml", "a\0.py"])
def test_an_export_goes_nowhere_but_beside_the_brain(path, name):
    assert "plain name" in Client(path).ask("write", (422,), to="python", name=name)["error"]
    assert list(path.parent.iterdir()) == [path]


def test_an_export_spares_logs_and_hand_edits(tmp_path):
    path, log, code = (tmp_path / f"pet.{each}" for each in ("toml", "csv", "py"))
    path.write_bytes((DATASETS.parent / "generated" / "pet" / "pet.toml").read_bytes())
    log.write_bytes(play := (DATASETS / "pet.csv").read_bytes())
    code.write_text("mine", encoding="utf-8")
    client = Client(path, log)
    assert "one of its logs" in client.ask("write", (422,), to="csv")["error"]
    assert log.read_bytes() == play
    assert (tmp_path / client.ask("write", to="python")["backup"]).read_bytes() == b"mine"


def test_an_edit_to_an_older_text_is_refused(path):
    client = Client(path)
    old = client.post("status").json["revision"]
    client.ask("change", change=REACH)
    assert client.post("change", revision=old, change=REACH | {"value": 5}).status_code == 409


def test_unsaved_work_meets_a_file_that_changed_meanwhile(path):
    Client(path).ask("change", change=REACH)
    path.write_bytes(theirs := FIGHTER.replace("151", "170").encode())
    client = Client(path)
    assert client.post("save").status_code == 422
    backup = client.post("settle", choice="theirs").json["backup"]
    assert path.with_name(backup).read_bytes().decode() == FIGHTER.replace("151", "90")
    assert path.read_bytes() == theirs and not client.post("status").json["isEdited"]


def offered_changes(section, rng):
    """All that a click or an entry in this section could send."""
    for block in section["blocks"]:
        key, card = block.get("key"), block.get("open", {"terms": [], "muted": []})
        for at, term in enumerate(card["terms"]):
            yield {"edit": rng.choice(["mute", "pin", "remove-term"]), "key": key, "index": at}
            for index in (each["index"] for each in term["pieces"] if isinstance(each, dict)):
                yield {"edit": "number", "key": key, "index": index, "value": rng.randint(-5, 60)}
                ends = {"name": f"knob{rng.randrange(99)}", "low": "", "high": ""}
                yield {"edit": "promote", "key": key, "index": index, **ends}
            yield {"edit": "add-term", "key": key, "text": "-0.5"}
        yield from ({"edit": "unmute", "key": key, "index": at} for at in range(len(card["muted"])))
        if block["type"] == "add":
            yield {"edit": "create", "key": [*key, "new one"], "value": block["value"]}
        rows = block.get("rows", [])
        yield from ({"edit": "remove", "key": row["key"]} for row in rows if "key" in row)
        yield from ({"edit": "move-row", "key": x["key"], "to": 0} for x in rows if "count" in x)
        cells = [each for row in rows for each in row["cells"] if isinstance(each, dict)]
        for field in (*block.get("fields", []), *block.get("buttons", []), *cells):
            values = [value for _, value in field.get("options", [("", True), ("", None)])]
            yield field.get("change") or {"key": field["key"]} | {
                "number": {"edit": "setting", "text": rng.choice(["", "1", "3"])},
                "slider": {"edit": "number", "index": 0, "value": field.get("low")},
                "test": {"edit": "formula", "text": rng.choice(["", "true"]), "is_optional": True},
            }.get(field["kind"], {"edit": "value", "value": rng.choice(values)})


@pytest.mark.parametrize("seed", range(2))
@pytest.mark.parametrize("kind", [*KINDS, "picks"])
def test_any_brain_is_drawn_edited_and_restored(tmp_path, kind, seed):
    brain, rng = KINDS.get(kind, crowded_brain)(seed), Random(seed)
    path, log = tmp_path / "npc.toml", played_log(brain, tmp_path / "play.csv", rng)
    path.write_bytes(original := brain_text(brain).encode())
    client = Client(path, log)
    parts = [
        item["key"] for group in client.post("brain").json["outline"] for item in group["items"]
    ]
    for key in parts:
        section = client.ask("section", (200, 422), key=key, opened={}, page=0)
        changes = list(offered_changes(section, rng)) if "blocks" in section else []
        if changes:
            client.ask("change", (200, 422), change=rng.choice(changes))
    assert client.ask("timeline", start=0, end=50, bins=20)["lanes"]
    client.ask("cautions")
    moment = client.ask("moment", at=rng.randrange(120), what_if={})
    same = {each["name"]: each["value"] for each in moment["inputs"] if each["options"]}
    assert client.ask("moment", at=moment["at"], what_if=same)["inputs"] == moment["inputs"]

    figures = client.ask("figures", exact=True)
    client.post("save")
    assert path.read_bytes() != original
    checked = json.loads(run("check", path, log, "--json").stdout)
    assert figures["others"][-1]["after"] == str(checked["size"])
    if figures["headline"]:
        accuracy = checked["accuracy"]
        assert figures["headline"]["after"] in (f"{accuracy:.1%}", f"{accuracy:.3f}")
    while client.post("undo").json["undo"]:
        pass
    client.post("save")
    assert path.read_bytes() == original


@pytest.mark.parametrize("kind", ["modes", "table", "amounts", "picks"])
def test_each_proposed_edit_does_what_was_wanted(tmp_path, kind):
    brain, rng = KINDS.get(kind, crowded_brain)(0), Random(0)
    path = tmp_path / "npc.toml"
    path.write_bytes(brain_text(brain).encode())
    client, tried = Client(path, played_log(brain, tmp_path / "play.csv", rng)), 0
    for at in range(3, 20):
        now = client.ask("moment", at=at, what_if={})["outputs"][0]
        others = [each for each in now["options"] if each != now["npc"]]
        if kind == "picks":
            others = [x["label"] for x in now["scores"] if not (x["wins"] or "not" in x["note"])]
        if now["options"] and not others:
            continue
        wanted = rng.choice(others) if others else str(float(now["npc"]) + 0.5)
        if tried < 2 and client.proposals(
            "mend", at=at, output=now["name"], wanted=wanted, what_if={}
        ):
            client.post("accept", proposal=0)
            after = client.ask("moment", at=at, what_if={})["outputs"]
            found, tried = next(x["npc"] for x in after if x["name"] == now["name"]), tried + 1
            assert found == wanted or float(found) == pytest.approx(float(wanted), abs=0.06)
    assert tried


def test_a_proposed_edit_turns_a_knob_and_does_not_rescale_a_feature(path):
    client = Client(path, DATASETS / "arena_veteran.csv")
    client.ask("change", change=REACH | {"value": 151})
    promote = {"edit": "promote", "key": REACH["key"], "index": 1, "low": "100", "high": "200"}
    client.ask("change", change=promote | {"name": "reach"})
    near = {"my_x": "100", "opp_x": "240", "opp_stance": "stand", "opp_attacking": "false"}
    found = client.proposals("mend", at=0, output="action", wanted="move_forward", what_if=near)
    said = [each["words"] for each in found]
    assert "In reach, move the number from 151 to 140" in said
    assert not any(each.startswith("In distance") for each in said)


def test_a_second_editor_cannot_lose_the_first_one_s_unsaved_work(path):
    first = Client(path)
    first.ask("change", change=REACH)
    second = Client(path)
    second.post("undo")
    first.post("status")
    assert "< 90" in Client(path).post("brain").json["text"]
    assert "Another editor" in second.ask("change", change=REACH | {"value": 5})["warning"]
    assert "< 90" in path.with_name("npc.toml.unsaved.1.bak").read_text(encoding="utf-8")


def test_a_log_that_changes_is_noticed_and_read_again(path):
    lines, log = (
        (DATASETS / "arena_veteran.csv").read_bytes().splitlines(True),
        path.parent / "a.csv",
    )
    log.write_bytes(b"".join(lines[:101]))
    client = Client(path, log)
    log.write_bytes(b"".join(lines[:301]))
    assert client.post("status").json["isLogStale"]
    assert not client.post("reread").json["isLogStale"]
    log.unlink()
    assert client.post("reread").status_code == 422
    assert client.ask("figures", exact=True)["total"] == 300


def test_an_estimate_starts_from_the_figures_of_all_rows(path, monkeypatch):
    monkeypatch.setattr(Gameplay, "quick_rows", lambda *_: 2000)
    client = Client(path, DATASETS / "arena_veteran.csv")
    exact, rough = (client.ask("figures", exact=x, change=REACH) for x in (True, False))
    assert rough["rows"] < exact["rows"] == rough["total"]
    assert rough["headline"]["before"] == exact["headline"]["before"]
    for one, other in zip(*(each["outputs"][0]["mix"] for each in (exact, rough)), strict=True):
        assert one["before"] == other["before"]
        assert one["shares"] == pytest.approx(other["shares"], abs=0.03)


def test_a_decision_that_no_log_has_leaves_the_others_drawn_and_explained(path):
    bark = '[scores.bark]\nquiet = "0"\ntaunt = "my_hp - 390"\n[amounts]\npace = "distance/900"\n'
    path.write_text(FIGHTER + bark, encoding="utf-8")
    client = Client(path, DATASETS / "arena_veteran.csv")
    assert [x["name"] for x in client.ask("figures", exact=True)["outputs"]] == ["action"]
    assert [x["name"] for x in client.ask("moment", at=5, what_if={})["outputs"]] == ["action"]
    assert "bark" in [x["title"] for x in client.ask("timeline", start=0, end=9, bins=9)["lanes"]]
    taunt = client.ask("section", key=["scores", "bark"], opened={}, page=0)["blocks"][1]
    assert taunt["open"]["terms"][0]["charts"][0]["bars"]


def test_what_is_in_use_cannot_be_removed_and_its_users_are_named(path):
    removal = {"edit": "remove", "key": ["features", "distance"]}
    said = Client(path).ask("change", (422,), change=removal)["error"]
    assert said.startswith("`distance` is still used in punch.")


def test_curves_are_drawn_inside_limits_and_behind_gates(path):
    nested = "opp_attacking*clamp(2*(my_hp > 390)*(distance < 99) + rise(my_x, 50, 60), 0, 9)"
    key, client = ["scores", "action", "punch"], Client(path, DATASETS / "arena_veteran.csv")
    client.ask("change", change={"edit": "formula", "key": key, "text": nested})
    punch = client.ask("section", key=key[:2], opened={}, page=0)["blocks"][1]
    charts = punch["open"]["terms"][0]["charts"]
    assert [each["subject"] for each in charts] == ["my_hp", "distance", "my_x"]
    assert all(len({y for _, y in each["line"]}) > 1 for each in charts)


def test_a_new_mode_can_be_given_an_action_or_scores(path):
    path.write_text(f"{FIGHTER}[modes.calm]\n[modes.wild]\n", encoding="utf-8")
    client = Client(path)
    does, scores, *_ = client.ask("section", key=["modes", "wild"], opened={}, page=0)["blocks"]
    client.ask(
        "change", change={"edit": "value", "key": does["fields"][0]["key"], "value": "block"}
    )
    client.post("undo")
    client.ask("change", change={"edit": "create", "key": [*scores["key"], "punch"], "value": "0"})
    assert 'scores.action.punch = "0"' in client.post("brain").json["text"]


def test_unsaved_work_of_a_newer_format_is_refused_and_left_alone(path):
    (work := path.with_name("npc.toml.unsaved")).write_bytes(content := b'{"format": 3}')
    assert "newer npcsmith" in words(run("edit", path, "--no-browser", status=1))
    assert work.read_bytes() == content


def test_typing_that_goes_on_while_its_start_is_applied_is_no_clash(path):
    client, box = Client(path), json.dumps(["number", REACH["key"], 1])
    for text in ("9", "90"):
        client.post("typing", box=box, draft={"text": text, "base": "151", "label": "Reach"})
        assert client.post("apply", box=box).status_code == 200
    assert client.post("brain").json["text"] == FIGHTER.replace("151", "90")


def test_an_angle_is_averaged_round_the_circle(path):
    aim = 'format = 1\n[inputs]\nx = {}\n[amounts]\naim = "x"\n[controls.aim]\nfrom = 0\n'
    path.write_text(aim + 'angle = "degrees"\n', encoding="utf-8")
    log = write_log(path.with_name("log.csv"), [{"x": x, "aim": x} for x in (340.0, 10.0) * 9])
    facts = Client(path, log).ask("figures", exact=True)["outputs"][0]["facts"]
    assert [(x["label"], x["after"]) for x in facts[2:]] == [("Average (player 355)", "355")]


def test_a_move_that_no_log_has_is_left_out_of_a_moment(path):
    path.write_text(GRID + '[scores.bark]\nquiet = "0"\ntaunt = "col - 4"\n', encoding="utf-8")
    rng = Random(0)
    log = write_log(path.with_name("log.csv"), [grid_state(rng) | {"bark": "quiet"} for _ in "123"])
    outputs = Client(path, log).ask("moment", at=1, what_if={})["outputs"]
    assert [each["name"] for each in outputs] == ["bark"]
