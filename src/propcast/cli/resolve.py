"""propcast resolve: show what a name was understood to be."""

import json
from dataclasses import asdict
from typing import TYPE_CHECKING, Any

import click

from propcast.cli.layout import columns
from propcast.cli.table_options import json_option
from propcast.errors import MaterialError

if TYPE_CHECKING:
    from propcast.materials.material import Material

_KINDS = {"il": "ionic liquid", "des": "mixture", "molecule": "neutral molecule"}
_CRITICAL = {
    "Tb": ("normal boiling point", "K"),
    "Tc": ("critical temperature", "K"),
    "Pc": ("critical pressure", "bar"),
    "Vc": ("critical volume", "cm3/mol"),
    "omega": ("acentric factor", ""),
}


@click.command()
@click.argument("words", metavar="MATERIAL", nargs=-1, required=True)
@json_option
def command(words: tuple[str, ...], as_json: bool) -> None:
    """Show the structure, groups and critical properties behind a name, an abbreviation, a SMILES or an InChI.

    \b
    propcast resolve "[BMIM][TFSI]"
    propcast resolve "ChCl:urea 1:2" --json
    """
    from propcast.materials.names.naming import named
    from propcast.materials.resolver import resolve

    facts = _facts(named(resolve(" ".join(words))))
    click.echo(json.dumps(facts, indent=2) if as_json else _text(facts))


def _facts(material: "Material") -> dict[str, Any]:
    from propcast.materials.critical import component_groups, critical_properties

    try:
        estimate = asdict(critical_properties(material))
        critical, notes = {symbol: estimate[symbol] for symbol in _CRITICAL}, list(estimate["notes"])
    except MaterialError as error:
        critical, notes = None, [str(error)]
    return {
        "name": material.name,
        "kind": material.kind,
        "smiles": material.smiles,
        "molar_mass": round(material.molar_mass, 4),
        "components": [
            {
                "name": part.name,
                "smiles": part.smiles,
                "mole_fraction": fraction,
                "molar_mass": round(part.molar_mass, 4),
                "groups": component_groups(part),
            }
            for part, fraction in zip(material.components, material.mole_fractions, strict=True)
        ],
        "critical_properties": critical,
        "units": {"molar_mass": "g/mol"} | {symbol: unit for symbol, (_, unit) in _CRITICAL.items() if unit},
        "notes": notes,
    }


def _text(facts: dict[str, Any]) -> str:
    parts = facts["components"]
    blocks = [f"{facts['name']}\n{facts['smiles']}\n{_KINDS[facts['kind']]}, {facts['molar_mass']:.2f} g/mol"]
    if len(parts) > 1:
        rows = [[part["name"], part["mole_fraction"], part["molar_mass"]] for part in parts]
        blocks.append(columns(["component", "mole fraction", "g/mol"], rows))
    blocks.append(
        "\n".join(
            f"Groups{f' of {name}' * (len(parts) > 1)}: " + ", ".join(f"{n} {group}" for group, n in groups.items())
            for name, groups in ((part["name"], part["groups"]) for part in parts)
        )
    )
    if critical := facts["critical_properties"]:
        rows = [[f"{label} {symbol}", critical[symbol], unit] for symbol, (label, unit) in _CRITICAL.items()]
        method = "Lydersen-Joback-Reid" + ", Lee-Kesler" * (len(parts) > 1)
        blocks.append(columns([method, "estimate", "unit"], rows))
    return "\n\n".join([*blocks, *facts["notes"]])
