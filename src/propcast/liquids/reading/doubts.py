"""Rows that an unused column shows to be something other than the liquid that was understood."""

import re
from collections.abc import Callable, Collection

import numpy as np
import pandas as pd

from propcast.arrays import Floats, Mask, Texts
from propcast.errors import Hint, Remark
from propcast.liquids.reading.additives import COSOLVENT, compound_named, names_again
from propcast.liquids.reading.amounts import TRACE, Basis, amounts, is_nothing
from propcast.liquids.reading.conditions import is_liquid, is_other_phase, is_partial_pressure
from propcast.liquids.reading.recipe import PRINTED, Compositions, Recipe, compositions
from propcast.liquids.reading.suspects import Glance
from propcast.properties import PROPERTIES
from propcast.tables.headers import fold
from propcast.tables.reasons import no_reasons
from propcast.tables.table import Table
from propcast.units import SHARES

_OTHER_PHASE = "a phase other than the liquid"
_DILUTED_GAS = "a diluted gas"
_PURE_GAS = 0.98
_ADVICE = {
    _DILUTED_GAS: "Give the solute's own pressure in a column such as 'partial pressure (bar)'.",
    "water": "Give water in a column such as 'water (wt %)', 'water (ppm)' or 'x_water'.",
    "a mixture": "Name each further component and give its amount, in a column such as 'ethanol (wt %)' or "
    "'x_ethanol', or in two: 'cosolvent' and 'x_cosolvent'.",
    _OTHER_PHASE: "Only liquids are modelled.",
}
_MOST_NAMES = 30  # different cells of a column that are looked up to see whether it lists solvents
_WET = r"\b(?:wet|undried|not dried|humid|moist|hydrated|(?:water|h2o)[- ]saturated|saturated with|aqueous|diluted)\b"
_STATED_AMOUNT = re.compile(
    r"(?P<number>\d+(?:[.,]\d+)?) ?"
    r"(?P<unit>(?:wt|mol|vol|mass|weight)\.?[ -]?%|% ?\(?[wv]/[wv]|mol/kg|%|ppm|(?-i:M\b))",
    re.I,
)
_CLUES = ("%", "ppm", " m", "wet", "dried", "humid", "moist", "hydrated", "saturated", "aqueous", "diluted", "mol/")


def doubted_rows(table: Table, liquids: Compositions, solutes: Collection[str], phases: bool) -> Texts:
    """For each row, a question if an unused column says that it holds water, a cosolvent or another phase.

    A column does not count where it says none, or only repeats what the row's liquid is known to hold.
    """
    doubts = no_reasons(len(table))
    for index in reversed(table.unused()):
        glance = Glance(table, index)
        if glance.cannot_matter or names_again(table, index):
            continue
        what, rows = _finding(glance, liquids, solutes, phases)
        if np.any(rows):
            cause = f"Column {table.label(index)} suggests {what}, which would change the answer. {_ADVICE[what]}"
            question = Remark(cause, Hint("If it does not matter, dismiss it", "ignore", table.address(index)))
            doubts[rows & (liquids.reasons == "")] = np.array([question], object)
    return doubts


def _finding(glance: Glance, liquids: Compositions, solutes: Collection[str], phases: bool) -> tuple[str, Mask]:
    if solutes and glance.like_share_in_gas():
        return _DILUTED_GAS, _diluted(glance, solutes)
    water = glance.like_water() and "O" not in solutes
    if water or glance.like_composition(solutes):
        rows = _unexplained_amounts(glance, liquids) if glance.numeric else _other_names(glance, liquids, True)
        return "water" if water else "a mixture", rows
    if glance.numeric:
        written = any(cell.unit and re.search("wt|mol", cell.unit.symbol) for cell in glance.cells)
        return "a mixture", _unexplained_amounts(glance, liquids) if written else np.zeros(len(glance.table), bool)
    if glance.of_dryness:
        return "water", _where(glance, lambda cell: bool(re.fullmatch(rf"no|n|false|{_WET}", cell, re.I)))
    if COSOLVENT.fits(glance.header):
        # A column "salt" or "solvent" may also hold another name of the liquid itself.
        return "a mixture", _other_names(glance, liquids, not re.fullmatch("salt|solvent", glance.header.key[:7]))
    if glance.of_a_citation:
        return "a mixture", np.zeros(len(glance.table), bool)
    few = set(glance.table.frame.iloc[glance.sampled, glance.index].dropna().astype(str)) - {""}
    if phases and " at " not in glance.words and glance.of_phase:
        return _OTHER_PHASE, _where(glance, lambda cell: is_other_phase(cell) or cell.lower() in ("yes", "true"))
    if solutes:  # "gas" then describes the solute
        few = {cell for cell in few if fold(cell) != "gas"}
    if phases and " at " not in glance.words and not glance.of_provenance and few and all(map(_names_a_phase, few)):
        return _OTHER_PHASE, _where(glance, is_other_phase)
    if not glance.of_provenance and _lists_solvents(few):
        return "a mixture", _other_names(glance, liquids, False)
    return "a mixture", _described_as_mixed(glance, liquids)


def _diluted(glance: Glance, solutes: Collection[str]) -> Mask:
    """The rows whose P is that of a whole gas, of which the solute is only a part."""
    table = glance.table
    is_partial = "P" in table.understood and is_partial_pressure(table.headers[table.understood["P"][0]], solutes)
    return (amounts(table, glance.index, glance.header).values < _PURE_GAS) & (not is_partial)


def _unexplained_amounts(glance: Glance, liquids: Compositions) -> Mask:
    amount = glance.amount
    if glance.quantity in ("", *SHARES) and amount.basis is not Basis.MOLALITY:
        numbers = amounts(glance.table, glance.index, glance.header)
    else:
        numbers = glance.table.numbers(glance.index)
    values = numbers.values
    as_share = amount.basis in (Basis.MOLE, Basis.MASS, Basis.PERCENT)
    of_liquid = amount.of_liquid or _is_in_the_name(glance.table, amount.subject)
    alone = 1.0 if as_share and (of_liquid or amount.key in ("", "1")) else 0.0
    explained = numbers.missing | (abs(values - alone) <= TRACE * as_share)
    mixed = (liquids.x > 0).sum(axis=1) > 1
    for shares in [liquids.x] * (amount.basis is not Basis.MASS) + [liquids.w] * (amount.basis is not Basis.MOLE):
        if glance.like_water():
            shares = (shares * (liquids.smiles == "O")).sum(axis=1, keepdims=True)
        for share in shares.T:
            same = _agree(values, share) | (of_liquid and _agree(1 - values, share))
            if amount.basis is Basis.RATIO:
                first = liquids.x[:, 0]
                same |= _agree(values * first, share) | _agree(values * share, first)
            explained |= mixed & (share > 0) & same
    return ~explained


def _is_in_the_name(table: Table, subject: str) -> bool:
    """Whether the first row's name starts with the subject of a header such as x(reline)."""
    named = table.column_of("material")
    name = str(table.frame.iat[0, named]) if named is not None and subject else ""
    return bool(name and re.match(rf"\(?{re.escape(subject)}\)?(?: ?\+|$)", name))


def _agree(stated: Floats, known: Floats) -> Mask:
    return abs(stated - known) < PRINTED


def _other_names(glance: Glance, liquids: Compositions, unknown_counts: bool) -> Mask:
    """The rows whose cell names something that their liquid lacks. One that names nothing known may count too."""
    cells = glance.table.texts(glance.index)
    filled = ~is_nothing(cells)
    if len(pd.unique(cells)) > 10 * _MOST_NAMES:
        return filled & unknown_counts
    named = compositions(Recipe.of(np.where(filled, cells, "water")))
    lacking = [(part != "") & ~(liquids.smiles == part[:, None]).any(axis=1) for part in named.smiles.T]
    return filled & np.where(named.system < 0, unknown_counts, np.any(lacking, axis=0))


def _names_a_phase(cell: str) -> bool:
    """Properties such as "gas solubility" and "glass transition" do not."""
    is_property = any(fold(cell).startswith(fold(name)) for name in PROPERTIES)
    return len(cell) > 2 and not is_property and (is_liquid(cell) or is_other_phase(cell))


def _lists_solvents(cells: set[str]) -> bool:
    names = np.array(sorted(cells)[:_MOST_NAMES], object)
    found = [compound_named(name) for name in names[~is_nothing(names)]]
    return sum(bool(part and not part.is_salt) for part in found) > len(found) / 2


def _described_as_mixed(glance: Glance, liquids: Compositions) -> Mask:
    """The rows without water that a remark calls wet, or in which it gives the amount of something."""
    text = "\n".join(map(str, glance.table.frame.iloc[:, glance.index].dropna().unique())).lower()
    if not any(clue in text for clue in _CLUES):
        return np.zeros(len(glance.table), bool)
    return _where(glance, _says_mixed) & (liquids.share_of("O") == 0) & _other_names(glance, liquids, True)


def _says_mixed(cell: str) -> bool:
    if re.search(r"(?i)\b(?:not|no|non|never)[ -](?!dried)|pur(?:e|ity)|yield", cell):
        return False
    for found in _STATED_AMOUNT.finditer(cell):
        share = float(found["number"].replace(",", ".")) * (1e-6 if found["unit"].lower() == "ppm" else 1e-2)
        vague = found["unit"].lower() in ("%", "ppm")
        after = re.match(r" ?(?:of )?([^\s,;)]+)", cell[found.end() :])
        named = re.search(r"(?i)water|h2o|moisture", cell) or (after and compound_named(after[1]))
        if TRACE < share < 0.95 and (named or not vague):
            return True
    return bool(re.search(_WET, cell, re.I))


def _where(glance: Glance, test: Callable[[str], bool]) -> Mask:
    codes, distinct = pd.factorize(glance.table.texts(glance.index))
    return np.array(list(map(test, distinct)), bool)[codes]
