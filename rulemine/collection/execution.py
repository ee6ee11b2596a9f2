"""Execute one notebook through papermill."""

import ast
import logging
import sys
from pathlib import Path
from typing import Any

import nbformat
import papermill
from jupyter_client import AsyncKernelManager
from jupyter_client.kernelspec import KernelSpec
from nbformat import NotebookNode

from rulemine.teaching.player import WANTED


class OwnKernel(AsyncKernelManager):
    """A kernel in this interpreter, whichever kernels the user has installed."""

    @property
    def kernel_spec(self) -> KernelSpec:
        return KernelSpec(
            # Above the level of errors, which an interrupted kernel logs as it shuts down.
            argv=[sys.executable, "-m", "ipykernel_launcher", "-f", "{connection_file}", "--log-level=50"],
            language="python",
            # Sets print in the same order on every run, figures land in the notebook, and traces give every step.
            env={"PYTHONHASHSEED": "0", "MPLBACKEND": "module://matplotlib_inline.backend_inline", WANTED: "1"},
        )


def parameter_names(source: Path) -> set[str]:
    """The names that the `parameters` cell sets. papermill's inspection skips a line with two "=" signs."""
    try:
        cells = nbformat.read(source, as_version=4).cells
        code = next((cell.source for cell in cells if "parameters" in cell.metadata.get("tags", ())), "")
        return {node.id for node in ast.walk(ast.parse(code)) if isinstance(node, ast.Name)}
    except (ValueError, SyntaxError, AttributeError, nbformat.ValidationError) as error:
        raise ValueError(f"cannot read the parameters of {source}: {error}") from error


def execute(source: Path, parameters: dict[str, Any]) -> NotebookNode:
    """Run a notebook with `profile` and those other parameters that it has, showing its stderr as it comes.

    The kernel works in the caller's folder, so a relative path in a parameter means what the caller meant.
    """
    accepted = parameter_names(source)
    if "profile" not in accepted:
        print(f"Note: no cell tagged 'parameters' sets profile in {source.name}.", file=sys.stderr)
    logging.getLogger("papermill").setLevel("ERROR")  # its warnings come from its own inspection
    logging.getLogger("asyncio").setLevel("CRITICAL")  # after Ctrl-C it would dump the interrupted cell
    return papermill.execute_notebook(
        str(source).replace("{", "{{").replace("}", "}}"),  # papermill takes a path for a format string
        None,
        {name: value for name, value in parameters.items() if name in accepted or name == "profile"},
        kernel_name="python3",
        language="python",
        kernel_manager_class=OwnKernel,
        progress_bar=False,
        stderr_file=sys.stderr,
    )
