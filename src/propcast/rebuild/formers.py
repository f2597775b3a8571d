"""Choose the built-in components of a screen for deep eutectic solvents, by how many partners each has in the data."""

import json
from collections import defaultdict
from pathlib import Path

from propcast import datasets
from propcast.liquids.screening.lists import FORMERS_FILE
from propcast.materials.material import Component
from propcast.materials.names.naming import named_component
from propcast.materials.salts import WATER
from propcast.properties import DENSITY, VISCOSITY
from propcast.saving import whole_file

FEWEST_PARTNERS = 4


def rebuild(folder: Path) -> None:
    """Donors are the common neutral components. Acceptors are the common salts, and the donors that pair with donors.

    Only pairs with a measured density or viscosity count, as those were liquids.
    """
    partners: dict[Component, set[Component]] = defaultdict(set)
    for property in (DENSITY, VISCOSITY):
        for system in datasets.load(f"des-{property.name}").measurements.systems:
            if len(pair := [part for part in system.components if part.smiles != WATER]) == 2:
                for part, other in (pair, pair[::-1]):
                    partners[part].add(other)
    common = [part for part in partners if len(partners[part]) >= FEWEST_PARTNERS]
    common.sort(key=lambda part: (-len(partners[part]), part.smiles))
    donors = [part for part in common if not part.is_salt]
    acceptors = [
        part
        for part in common
        if part.is_organic_salt
        or (not part.is_salt and sum(not other.is_salt for other in partners[part]) > FEWEST_PARTNERS)
    ]
    lists = {
        role: [named_component(part).name for part in parts]
        for role, parts in (("acceptor", acceptors), ("donor", donors))
    }
    with whole_file(folder / FORMERS_FILE) as scratch:
        scratch.write_text(json.dumps(lists, indent=1) + "\n", encoding="utf-8")
