"""How many rows of the public data each rule of the audit sets aside. Needs the data.

python benchmarks/audit.py
"""

from collections import Counter

import figures

from propcast.datasets import catalogue

# The name under which the manual gives each rule, and words of the reasons that it gives.
RULES = {
    "too thin": ["too thin"],
    "too thick": ["too thick"],
    "trend": ["rises with temperature"],
    "size": ["size of the molecules", "number of atoms"],
    "components": ["its components"],
    "walden": ["Walden"],
    "glass": ["glass transition"],
    "liquid": ["below this melting point"],
    "eutectic": ["eutectic"],
    "decomposed": ["onset"],
    "outvoted": ["other laboratories"],
    "misattached": ["two materials", "misnamed"],
    "paper": ["in this paper"],
    "phase": ["another phase"],
}


def rules(save):
    sets = [catalogue.load(name) for name in catalogue.names() if name.startswith(("il-", "des-", "molecule-"))]
    counts = Counter()
    for reason, rows in (item for found in sets for item in found.set_aside.items()):
        [rule] = [rule for rule, phrases in RULES.items() if any(phrase in reason for phrase in phrases)]
        counts[rule] += rows
    for rule in RULES:
        save(rule, rows=counts[rule])
    save("all", of=sum(len(found.frame) for found in sets), rows=counts.total())


if __name__ == "__main__":
    figures.run("audit", rules)
