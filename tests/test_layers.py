"""Imports run one way, down the table of layers in docs/contributing.md."""

import ast
import re
from importlib.util import resolve_name
from pathlib import Path

ROOT = Path(__file__).parent.parent
ROWS = re.findall(
    r"(?m)^\| [A-Z][\w ]+ \| (`.*`) \|", (ROOT / "docs/contributing.md").read_text(encoding="utf-8")
)
DEPTH = {name: depth for depth, row in enumerate(ROWS) for name in re.findall(r"`(\w+)/?`", row)}


def test_no_module_imports_from_a_layer_above_it():
    for path in sorted((ROOT / "pssm_teach").rglob("*.py")):
        parts = path.relative_to(ROOT).with_suffix("").parts
        if parts[1] == "__init__":
            continue
        for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
            if isinstance(node, ast.ImportFrom) and node.level:
                module = resolve_name("." * node.level + (node.module or ""), ".".join(parts[:-1]))
                for alias in node.names:
                    imported = f"{module}.{alias.name}".split(".")[1]
                    assert DEPTH[imported] >= DEPTH[parts[1]], f"{path} imports {imported}"
