"""The loop's commands on a table and on a network."""

import json

import pytest

from support.places import DATASETS
from support.samples import run

KINDS = {
    "table": ("pet.csv", "--model dn --action body --action face --ignore tail"),
    "network": ("garden_rabbit.csv", "--model modular --action action --reward reward"),
}


@pytest.fixture(scope="module", params=KINDS)
def learned(request, tmp_path_factory):
    folder, (name, options) = tmp_path_factory.mktemp("kind"), KINDS[request.param]
    log, brain = folder / name, folder / "brain.toml"
    log.write_text("\n".join((DATASETS / name).read_text().splitlines()[:1500]))
    run("learn", log, *options.split(), "--episode", "episode", "-o", brain)
    return request.param, brain, log


def test_show_check_explain_and_report_serve_it(learned):
    kind, brain, log = learned
    assert {"table": "first matching row", "network": "rises by"}[kind] in run("show", brain).stdout
    found = json.loads(run("check", brain, log, "--against", brain, "--json").stdout)
    assert found["against"]["accuracy"] == found["accuracy"]
    assert ("reward_error" in found) == (kind == "network")
    decisions, first = (line.split(",") for line in run("predict", brain, log).stdout.split()[:2])
    assert f"{decisions[0]}: {first[0]}" in run("explain", brain, "--row", 1, log).stdout
    run("report", brain, log, "-o", brain.with_suffix(".html"))
    page = brain.with_suffix(".html").read_text(encoding="utf-8")
    assert "How each input sways the choice" in page


def test_refit_says_what_to_do_instead(learned):
    kind, brain, log = learned
    advice = {"table": "npcsmith teach", "network": "Learn it again"}[kind]
    assert advice in run("refit", brain, log, status=1).stderr
