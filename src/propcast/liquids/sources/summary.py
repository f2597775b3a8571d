"""From measurements to the catalogue's entries, by comparing each source's points with the models' values."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterator

import numpy as np

from propcast.arrays import Floats, Indices
from propcast.liquids.measurements import Measurements
from propcast.liquids.query import Query
from propcast.liquids.routing import estimates
from propcast.liquids.sources.catalogue import Entry, system_key
from propcast.liquids.sources.citations import is_doi
from propcast.materials.canonical import canonical
from propcast.materials.material import Component
from propcast.materials.system import State, System
from propcast.physics.curves import T_ROOM
from propcast.prediction import MEASURED, Prediction
from propcast.properties import Property

OUTWEIGHED = "outweighed by other evidence"
_REMOTE = 2  # half widths of our interval
_COMPARED = 12  # points of each entry, spread over it


def by_system(measured: Measurements) -> Iterator[tuple[list[Component], Indices, Floats]]:
    """Each set of components that the rows hold, however it was written, with its rows and their mole fractions."""
    order = np.argsort(measured.system, kind="stable")
    for rows in np.split(order, np.flatnonzero(np.diff(measured.system[order])) + 1) if len(order) else []:
        system, moles = canonical(measured.systems[measured.system[rows[0]]], measured.state.x[rows])
        places = sorted(range(len(system.components)), key=lambda place: system.components[place].smiles)
        x = moles[:, places] / moles.sum(axis=1, keepdims=True)
        patterns = (x > 0) @ 2 ** np.arange(len(places))
        for pattern in np.unique(patterns):
            held = np.flatnonzero(x[patterns == pattern][0] > 0)
            components = [system.components[places[column]] for column in held]
            yield components, rows[patterns == pattern], x[patterns == pattern][:, held]


def predicted(property: Property, systems: list[System], system: Indices, state: State) -> Prediction:
    """The shipped models' values, even for a glass or a split liquid; NaN at any point that they refuse."""
    state = State(np.nan_to_num(state.T, nan=T_ROOM), state.P, state.x, state.solute)
    query = Query.of_rows(systems, system, state, np.full(len(state), "", object))
    return estimates(query, property, {}).prediction(property.name, property.unit, query.shape, {})


def summarised(measured: Measurements, wanted: Callable[[list[Component]], bool] = bool) -> dict[str, list[Entry]]:
    """The entries of each `wanted` system."""
    members: dict[tuple[str, str, str], list[tuple[int, Floats]]] = defaultdict(list)
    for components, rows, x in (found for found in by_system(measured) if wanted(found[0])):
        key = system_key(components)
        for row, fractions in zip(rows.tolist(), x, strict=True):
            for source in measured.sources[row]:
                members[key, measured.state.solute[row], source].append((row, fractions))
    groups = {name: np.array([row for row, _ in found]) for name, found in members.items()}
    samples = {
        name: rows[np.unique(np.linspace(0, len(rows) - 1, _COMPARED).astype(int))] for name, rows in groups.items()
    }

    compared = np.unique(np.concatenate([np.zeros(0, int), *samples.values()]))
    ours = predicted(measured.property, list(measured.systems), measured.system[compared], measured.state[compared])
    with np.errstate(divide="ignore", invalid="ignore"):  # we give neutral liquids no conductivity at all
        offset, half_width = np.log(measured.value[compared] / ours.value), np.log(ours.high / ours.value)
    remoteness = np.abs(offset) / np.maximum(half_width, 3 * measured.property.scatter.lab)

    found = defaultdict(list)
    for (key, solute, source), rows in groups.items():
        sample = np.searchsorted(compared, samples[key, solute, source])
        sample = sample[np.isfinite(offset[sample])]
        x = np.array([fractions for _, fractions in members[key, solute, source]])
        entry = _entry(source, measured[rows], x, offset[sample])
        if entry.used and len(sample):
            # The model of salts leaves an outweighed series out; the others give it little weight.
            of_salt = not entry.x and not solute
            if np.median(remoteness[sample]) > _REMOTE or (of_salt and MEASURED not in ours.status[sample]):
                entry = entry._replace(used=0 if of_salt else entry.used, note=OUTWEIGHED)
        found[key].append(entry)
    return dict(found)


def _entry(source: str, points: Measurements, x: Floats, offset: Floats) -> Entry:
    reasons = Counter(reason for reason in points.set_aside if reason)
    used = len(points) - reasons.total()
    firsts = {sources[0] for sources in points.sources}
    if reasons:
        note = f"{reasons.total()} set aside: " * bool(used) + reasons.most_common(1)[0][0]
    elif source not in firsts:
        note = f"the same values as {'doi:' * is_doi(min(firsts))}{min(firsts)}"
    else:
        note = "doubted by its compilers" * bool(points.doubtful.all())
    return Entry(
        source,
        points.state.solute[0],
        len(points),
        None if points.property.scalar else _range(points.state.T, 4),
        _range(points.state.P, 3),
        [_range(column, 3) for column in x.T] if x.shape[1] > 1 else [],
        float(f"{100 * np.expm1(np.median(offset)):.2g}") if len(offset) else None,
        used,
        note,
    )


def _range(values: Floats, digits: int) -> tuple[float, float]:
    return float(f"{values.min():.{digits}g}"), float(f"{values.max():.{digits}g}")
