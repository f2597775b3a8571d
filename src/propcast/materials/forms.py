"""One usual form among the resonance forms, tautomers and protonation isomers of an ion or molecule.

A form is a placing of charges and of hydrogens on N, O and S; the heavy atoms and the hydrogens on carbon never
move, so isomers that can be told apart in a flask stay apart. The search walks downhill from the form that was
drawn. RDKit's own enumerators take ten to a hundred times longer, and its tautomer rules move hydrogens on carbon.
"""

from collections.abc import Iterator
from typing import NamedTuple

from rdkit import Chem

from propcast.materials.sites import HALOGENS, MOBILE, Skeleton, pattern

# A charge, or a hydrogen that has a multiple bond to move along and is not a carboxylic acid's
_MOVABLE = "[!+0,$([#7,#8,#16,#34;!H0;!$([OH]C=O)]~*=,#,:*)]"
_LONGEST_PATH = 10
_MOST_TIES = 64
_BOND_TYPES = {1: Chem.BondType.SINGLE, 2: Chem.BondType.DOUBLE, 3: Chem.BondType.TRIPLE}
_ORDERS = {kind: order for order, kind in _BOND_TYPES.items()}
_NEUTRAL_VALENCE = {"N": 3, "O": 2, "S": 2, "Se": 2}

Path = tuple[int, ...]


class _Form(NamedTuple):
    charges: tuple[int, ...]
    hydrogens: tuple[int, ...]
    orders: dict[tuple[int, int], int]  # under both (i, j) and (j, i)


def usual_smiles(mol: Chem.Mol) -> str:
    """The SMILES of the usual form of one connected molecule or ion.

    >>> usual_smiles(Chem.MolFromSmiles("N=C(N)O")), usual_smiles(Chem.MolFromSmiles("N#CN=C=[N-]"))
    ('NC(N)=O', 'N#C[N-]C#N')
    """
    if not mol.HasSubstructMatch(pattern(_MOVABLE)):
        return str(Chem.MolToSmiles(mol))
    skeleton = Skeleton(mol)
    kekule = Chem.Mol(mol)
    Chem.Kekulize(kekule, clearAromaticFlags=True)
    orders = {}
    for index in range(kekule.GetNumBonds()):
        bond = kekule.GetBondWithIdx(index)
        i, j = bond.GetBeginAtomIdx(), bond.GetEndAtomIdx()
        orders[i, j] = orders[j, i] = _ORDERS.get(bond.GetBondType(), 0)
    drawn = _Form(skeleton.charges, skeleton.hydrogens, orders)
    return min(
        Chem.MolToSmiles(mol if form is drawn else _redraw(kekule, drawn, form)) for form in _best(skeleton, drawn)
    )


def _best(skeleton: Skeleton, drawn: _Form) -> list[_Form]:
    """The forms of lowest cost that are reached without ever going uphill."""
    lowest, ties, seen, done = _cost(skeleton, drawn), [drawn], {drawn[:2]}, 0
    while done < min(len(ties), _MOST_TIES):
        done += 1
        for form in _moves(skeleton, ties[done - 1]):
            if form[:2] in seen:
                continue
            seen.add(form[:2])
            cost = _cost(skeleton, form)
            if cost < lowest:
                lowest, ties, seen, done = cost, [form], {form[:2]}, 0
                break
            if cost == lowest:
                ties.append(form)
    return ties[:_MOST_TIES]


def _cost(skeleton: Skeleton, form: _Form) -> tuple[int, float, float]:
    """Fewest charges first, then the best places for them, then the best places for hydrogens."""
    charge_cost = hydrogen_cost = 0.0
    for i, charge in enumerate(form.charges):
        if charge:
            charge_cost += skeleton.acidity(i) if charge < 0 else -skeleton.basicity(i, form.hydrogens[i])
        if form.hydrogens[i] and skeleton.element[i] in MOBILE:
            hydrogen_cost += form.hydrogens[i] * skeleton.hydrogen_cost(i)
    return sum(map(abs, form.charges)), round(charge_cost, 3), round(hydrogen_cost, 3)


def _moves(skeleton: Skeleton, form: _Form) -> Iterator[_Form]:
    """Every form that is one shift of a lone pair, a hydrogen or a proton away."""
    charges, hydrogens, element = form.charges, form.hydrogens, skeleton.element
    donors = [i for i in range(len(element)) if _has_lone_pair(skeleton, form, i)]
    for start in donors:
        for path in _alternating_paths(skeleton, form, (start,)):
            end = path[-1]
            if len(path) % 2 == 0:
                if element[end] == "C" and charges[end] == 1:
                    yield _shift(form, start, end, path, charge=1)
            elif _is_mirror_image(skeleton, path):
                continue
            elif charges[start] or charges[end]:
                if charges[end] >= 0 and _takes_lone_pair(skeleton, form, end):
                    yield _shift(form, start, end, path, charge=1)
            elif hydrogens[start] and element[end] in MOBILE and _takes_lone_pair(skeleton, form, end):
                yield _shift(form, start, end, path, hydrogen=1)
    acids = [i for i, count in enumerate(hydrogens) if count and element[i] in MOBILE and charges[i] >= 0]
    for base in donors:
        if element[base] != "C" and not any(charges[j] > 0 for j in skeleton.near[base] if charges[base]):
            for acid in acids:
                if acid != base and (charges[acid] or charges[base]):
                    yield _shift(form, acid, base, (), charge=-1, hydrogen=1)


def _valence(skeleton: Skeleton, form: _Form, i: int) -> int:
    return form.hydrogens[i] + sum(form.orders[i, j] for j in skeleton.near[i])


def _has_lone_pair(skeleton: Skeleton, form: _Form, i: int) -> bool:
    charge = form.charges[i]
    if charge and any(map(skeleton.is_azide_centre, skeleton.near[i])):
        return len(skeleton.near[i]) == 2  # R–N−–N+≡N becomes R–N=N+=N−, and stays so
    if skeleton.element[i] == "C":
        return charge == -1 and len(skeleton.near[i]) + form.hydrogens[i] == 3
    return charge in (0, -1) and _valence(skeleton, form, i) - charge == _NEUTRAL_VALENCE.get(skeleton.element[i])


def _takes_lone_pair(skeleton: Skeleton, form: _Form, i: int) -> bool:
    if skeleton.element[i] == "C":
        return form.charges[i] == 0
    if skeleton.element[i] in HALOGENS:
        return form.charges[i] == 1
    if skeleton.is_azide_centre(i) or (
        len(skeleton.near[i]) > 1 and any(map(skeleton.is_azide_centre, skeleton.near[i]))
    ):
        return False
    return _valence(skeleton, form, i) - form.charges[i] == _NEUTRAL_VALENCE.get(skeleton.element[i])


def _alternating_paths(skeleton: Skeleton, form: _Form, path: Path) -> Iterator[Path]:
    """Paths along which bonds can in turn gain and lose an order, as in X–C=C–C=Y."""
    allowed = (1, 2) if len(path) % 2 else (2, 3)
    for j in skeleton.near[path[-1]]:
        if j not in path and form.orders[path[-1], j] in allowed:
            yield (*path, j)
            if len(path) < _LONGEST_PATH:
                yield from _alternating_paths(skeleton, form, (*path, j))


def _is_mirror_image(skeleton: Skeleton, path: Path) -> bool:
    """Whether a shift only swaps two like oxygens, as in a carboxylate."""
    return len(path) == 3 and all(skeleton.element[i] == "O" and len(skeleton.near[i]) == 1 for i in path[::2])


def _shift(form: _Form, start: int, end: int, path: Path, charge: int = 0, hydrogen: int = 0) -> _Form:
    """The form in which `start` has gained a charge or lost a hydrogen, `end` the opposite, and `path` is flipped."""
    charges, hydrogens, orders = list(form.charges), list(form.hydrogens), dict(form.orders)
    charges[start] += charge
    charges[end] -= charge
    hydrogens[start] -= hydrogen
    hydrogens[end] += hydrogen
    for step in range(len(path) - 1):
        i, j = path[step : step + 2]
        orders[i, j] = orders[j, i] = orders[i, j] + (-1 if step % 2 else 1)
    return _Form(tuple(charges), tuple(hydrogens), orders)


def _redraw(kekule: Chem.Mol, drawn: _Form, form: _Form) -> Chem.Mol:
    mol = Chem.RWMol(kekule)
    for i, (charge, hydrogens) in enumerate(zip(form.charges, form.hydrogens, strict=True)):
        if (charge, hydrogens) != (drawn.charges[i], drawn.hydrogens[i]):
            set_atom(mol.GetAtomWithIdx(i), charge, hydrogens)
    for (i, j), order in form.orders.items():
        if order != drawn.orders[i, j]:
            mol.GetBondBetweenAtoms(i, j).SetBondType(_BOND_TYPES[order])
    Chem.SanitizeMol(mol)
    return mol


def set_atom(atom: Chem.Atom, charge: int, hydrogens: int) -> None:
    """Give an atom exactly this charge and this many hydrogens."""
    atom.SetFormalCharge(charge)
    atom.SetNoImplicit(True)
    atom.SetNumExplicitHs(hydrogens)
