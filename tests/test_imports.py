"""Imports run one way, and the light commands stay light."""

import ast
import subprocess
import sys
from pathlib import Path

import pytest

from tests.support import invented_rows, write_csv

ROOT = Path(__file__).parents[1]
MAY_IMPORT = {
    "cli": {"flows", "tasks", "warehouse", "models"},
    "flows": {"tasks", "warehouse", "models"},
    "tasks": {"warehouse", "models"},
    "warehouse": {"models"},
    "models": set(),
}
IMPURE = {"duckdb", "prefect", "pandas", "pyarrow", "os", "io", "sys", "time", "pathlib", "socket", "httpx", "urllib"}


def imports(path):
    for node in ast.walk(ast.parse(path.read_text())):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            assert node.level == 0, f"{path} has a relative import"
            yield from (f"{node.module}.{alias.name}" for alias in node.names)


@pytest.mark.parametrize("layer", MAY_IMPORT)
def test_imports_run_one_way(layer):
    paths = list((ROOT / layer).rglob("*.py"))
    assert paths
    for path in paths:
        names = list(imports(path))
        layers = {name.split(".")[1] for name in names if name.startswith("seedline.")}
        assert layers <= MAY_IMPORT[layer] | {layer}, path
        assert layer in ("flows", "tasks") or not any(name.startswith("prefect") for name in names), path


def test_the_core_reads_no_clock_file_or_network():
    for path in (ROOT / "models").rglob("*.py"):
        assert not {name.split(".")[0] for name in imports(path)} & IMPURE, path
        calls = [node.func for node in ast.walk(ast.parse(path.read_text())) if isinstance(node, ast.Call)]
        called = {getattr(function, "attr", getattr(function, "id", "")) for function in calls}
        assert not called & {"open", "now", "today", "print"}, path


def test_light_commands_load_neither_prefect_nor_jax(seedline, tmp_path):
    seedline("import", write_csv(tmp_path / "games.csv", invented_rows("epl", 2023)))
    assert seedline("forecast", "epl", "--as-of", "2023-10-01", "--simulations", 100).status == 0
    script = f"""
import sys
from seedline.cli.main import run
for command in ("--help", "sql SELECT(1)", "standings epl", "show epl", "matchup epl Arsenal Fulham", "runs",
    "what-if epl --wins-out Arsenal --simulations 5000", "evaluate epl --seasons 2023"):
    assert run([*command.split(), "--warehouse", {str(tmp_path / "warehouse")!r}]) == 0
assert not {{"jax", "numpyro", "prefect"}} & set(sys.modules)
"""
    subprocess.run([sys.executable, "-c", script], check=True, stdout=subprocess.DEVNULL)
