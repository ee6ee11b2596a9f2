"""The files that describe an installation agree with pyproject.toml. `.ci/wheel` tries the wheel itself."""

import tomllib
from pathlib import Path

import yaml
from packaging.requirements import Requirement

import rulemine as rm

ROOT = Path(__file__).parent.parent


def text(name):
    return (ROOT / name).read_text(encoding="utf-8")


PROJECT = tomllib.loads(text("pyproject.toml"))["project"]
NEEDED = [Requirement(line) for line in PROJECT["dependencies"] + PROJECT["optional-dependencies"]["cluster"]]


def test_conda_supplies_every_dependency():
    lines = [line for line in yaml.safe_load(text("environment.yml"))["dependencies"] if isinstance(line, str)]
    listed = {line.replace("-base", "").replace("-core", "") for line in lines}
    assert {f"{need.name}{need.specifier}" for need in NEEDED} <= listed


def test_the_constraints_pin_every_dependency_at_an_allowed_version():
    pins = dict(line.split("==") for line in text("data/constraints.txt").splitlines() if not line.startswith("#"))
    assert [need for need in NEEDED if pins[need.name] not in need.specifier] == []


def test_the_citation_names_this_version():
    assert yaml.safe_load(text("CITATION.cff"))["version"] == rm.__version__
