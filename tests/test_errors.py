import pickle
import re
from pathlib import Path

import propcast
from propcast.cli.wording import for_terminal
from propcast.errors import Hint, InputError, TableError
from propcast.web.wording import for_page


def test_each_front_end_words_a_hint_for_itself_even_after_wrapping_and_pickling():
    inner = InputError("The workbook has two tables.", Hint("Choose one", "sheet", "Run 2"))
    error = pickle.loads(pickle.dumps(TableError(inner.remark)))
    assert str(error) == "The workbook has two tables. Choose one with sheet='Run 2'."
    assert for_terminal(error).endswith('Choose one with --sheet "Run 2".')
    assert for_page(error).endswith("Choose one under “Sheet of a workbook”.")


def test_the_library_names_no_flag():
    root, flag = Path(propcast.__file__).parent, re.compile(r"""(?:^|[ ("`'])(?:--[a-z]{3,}|-[TP] [\d"{])""", re.M)
    library = [path for path in root.rglob("*.py") if path.relative_to(root).parts[0] not in ("cli", "web")]
    assert [path.name for path in library if flag.search(path.read_text(encoding="utf-8"))] == []
