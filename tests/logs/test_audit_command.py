import pytest
from click.testing import CliRunner

from npcsmith.commands.audit import audit
from npcsmith.logs.study import study


def test_audit_prints_columns_actions_and_findings(save):
    rows = [
        f"{n},{n % 7 * 2 or ''},{n % 4 == 0},x,{'hit' if n % 4 == 0 else 'walk'}"
        for n in range(800)
    ]
    path = save("\n".join(["frame,hp,swing\x1b[2J,note,action", *rows]))
    result = CliRunner().invoke(audit, [str(path), "--action", "action", "--ignore", "note"])
    assert result.exit_code == 0
    lines = [" ".join(line.split()) for line in result.stdout.splitlines()]
    assert lines[0] == "800 rows in 1 episode"
    assert "frame left out number 0 to 799 0" in lines
    assert "hp input number 2 to 12 115" in lines
    assert "swing\\x1b[2J input bool 25.0% true 0" in lines
    assert "note ignored" in lines
    assert "walk 600 75.0%" in lines
    assert "--keep frame" in result.stdout and "`hp` has no value on 115 rows" in result.stdout


@pytest.mark.parametrize(
    ("turns", "options", "said"),
    [
        (range(0, 5600, 7), [], "spin is an angle in degrees"),
        (range(0, 5600, 7), ["--angle", "spin=no"], "spin is continuous"),
        ([n % 90 for n in range(800)], [], "spin is continuous"),
        ([n % 90 for n in range(800)], ["--angle", "spin"], "spin is an angle in degrees"),
    ],
)
def test_audit_tells_an_angle_from_a_plain_amount(table, turns, options, said):
    path = table(hp=[n % 7 for n in range(800)], spin=[n % 360 + 0.5 for n in turns])
    printed = CliRunner().invoke(audit, [str(path), "--action", "spin", *options]).stdout
    assert said in printed and ("at its most" in printed) == ("continuous" in said)
    assert " ".join(["--action spin", *options, "-o npc.toml"]) in printed.replace('"', "")


def test_a_word_in_another_script_is_part_of_a_name(table):
    rises = [n * n // 9 for n in range(90)]
    path = table(攻撃_time=rises, game_time=rises, action=[n % 2 for n in range(90)])
    assert study(path, action=["action"]).inputs == ("攻撃_time",)


def test_the_episode_column_is_not_called_ignored(table):
    path = table(round=[1, 1, 2, 2], hp=[5, 6, 7, 5], action="abab")
    result = CliRunner().invoke(audit, [str(path), "--action", "action", "--episode", "round"])
    assert ["round", "episode"] in map(str.split, result.stdout.splitlines())
