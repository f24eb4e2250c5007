"""The examples in the manual and in the docstrings are true, and nothing public goes unexplained."""

import dataclasses
import doctest
import inspect
import re
from pathlib import Path

import pytest

import herschel
import herschel.distributed

MANUAL = Path(__file__).resolve().parents[2] / "docs"


@pytest.mark.parametrize("page", ["python.md", "clusters.md"])
def test_the_manuals_examples_run(page):
    text = (MANUAL / page).read_text()
    assert "```python" not in text, "only pycon blocks are run"
    # A fence becomes a blank line, which ends an example's output.
    examples = doctest.DocTestParser().get_doctest(re.sub(r"(?m)^```.*", "", text), {}, page, str(MANUAL / page), 0)
    failed, tried = doctest.DocTestRunner().run(examples)
    assert tried > 0 and failed == 0


def test_the_docstrings_examples_run():
    failed, tried = doctest.testmod(herschel)
    assert tried > 5 and failed == 0


@pytest.mark.parametrize(
    "thing", [getattr(module, name) for module in (herschel, herschel.distributed) for name in module.__all__]
)
def test_every_public_name_has_a_docstring(thing):
    assert thing.__doc__
    if inspect.isclass(thing):
        fields = [field.name for field in dataclasses.fields(thing)] if dataclasses.is_dataclass(thing) else []
        for name in {*fields, *vars(thing)}:
            if name in fields or name in getattr(thing, "_fields", ()):
                assert name.startswith("_") or f"\n{name}: " in re.sub(r"\n +", "\n", thing.__doc__)
            else:
                assert name.startswith("_") or getattr(thing, name).__doc__
