import io
import tarfile
import zipfile

import pytest
from hypothesis import given
from hypothesis import strategies as st

from propcast import limits
from propcast.errors import InputError, LimitError, TableError
from propcast.materials.resolver import resolve
from propcast.tables.thermoml import read_thermoml

COMPOUNDS = {
    1: ("choline chloride", "InChI=1S/C5H14NO.ClH/c1-6(2,3)4-5-7;/h7H,4-5H2,1-3H3;1H/q+1;/p-1"),
    2: ("urea", "InChI=1S/CH4N2O/c2-1(3)4/h(H4,2,3,4)"),
    3: ("water", "InChI=1S/H2O/h1H2"),
}
CHOLINE_CHLORIDE, UREA, WATER = 139.62, 60.06, 18.015


def numbers(*keys):
    return "".join(f"<RegNum><nOrgNum>{key}</nOrgNum></RegNum>" for key in keys)


def document(members=(3,), composition=(), solvent=(), phase="Liquid", presentation="Direct value, X"):
    """A made-up paper with one viscosity of 0.05 Pa·s, at 303.15 K and 200 kPa."""
    compounds = "".join(
        f"<Compound>{numbers(key)}<sStandardInChI>{inchi}</sStandardInChI><sCommonName>{name}</sCommonName></Compound>"
        for key, (name, inchi) in COMPOUNDS.items()
    )
    constraints = "".join(
        f"<Constraint><ConstraintID><ConstraintType><e>{measure}</e></ConstraintType>{numbers(*keys)}</ConstraintID>"
        f"<nConstraintValue>{value}</nConstraintValue></Constraint>"
        for measure, value, *keys in [("Pressure, kPa", 200), *composition]
    )
    return f"""<DataReport xmlns="http://www.iupac.org/namespaces/ThermoML">
    <Citation><sDOI>10.0/test</sDOI></Citation>{compounds}
    <PureOrMixtureData><nPureOrMixtureDataNumber>4</nPureOrMixtureDataNumber>
      {"".join(f"<Component>{numbers(key)}</Component>" for key in members)}
      <Property><nPropNumber>1</nPropNumber><ePropName>Viscosity, Pa*s</ePropName><ePropPhase>{phase}</ePropPhase>
        <ePresentation>{presentation}</ePresentation><Solvent>{numbers(*solvent)}</Solvent></Property>
      {constraints}
      <Variable><nVarNumber>1</nVarNumber>
        <VariableID><VariableType><eTemperature>Temperature, K</eTemperature></VariableType></VariableID></Variable>
      <NumValues><VariableValue><nVarNumber>1</nVarNumber><nVarValue>303.15</nVarValue></VariableValue>
        <PropertyValue><nPropNumber>1</nPropNumber><nPropValue>0.05</nPropValue></PropertyValue></NumValues>
    </PureOrMixtureData></DataReport>""".encode()


def read(content):
    return read_thermoml(io.BytesIO(content))


def test_a_point_comes_in_our_units():
    [row] = read(document()).to_dict("records")
    expected = {"series": "10.0/test#4", "material": "O", "property": "viscosity", "T": 303.15, "P": 0.2, "value": 50}
    assert row == row | expected


@pytest.mark.parametrize(
    ("composition", "solvent"),
    [
        ([("Mole fraction", 0.25, 1), ("Mole fraction", 0.25, 3)], ()),
        ([("Solvent: Mole fraction", 1 / 3, 1), ("Mole fraction", 0.25, 3)], (1, 2)),
        ([("Amount ratio of solute to solvent", 1, 1), ("Amount ratio of solute to solvent", 2, 2)], (3,)),
        ([("Molality, mol/kg", 1000 / WATER, 1), ("Mass ratio of solute to solvent", 2 * UREA / WATER, 2)], (3,)),
        (
            [
                ("Solvent: Amount ratio of component to other component of binary solvent", 2, 2),
                ("Mass fraction", WATER / (CHOLINE_CHLORIDE + 2 * UREA + WATER), 3),
            ],
            (1, 2),
        ),
    ],
)
def test_every_measure_of_composition_gives_the_same_mixture(composition, solvent):
    material = resolve(read(document((1, 2, 3), composition, solvent))["material"][0])
    assert [part.smiles for part in material.components] == ["C[N+](C)(C)CCO.[Cl-]", "NC(N)=O", "O"]
    assert material.mole_fractions == pytest.approx((0.25, 0.5, 0.25), abs=1e-4)


@pytest.mark.parametrize("composition", [[], [("Mole fraction", 1.4, 1)], [("Volume fraction", 0.5, 1)]])
def test_a_mixture_of_unsettled_composition_is_never_guessed(composition):
    [row] = read(document((1, 2), composition)).to_dict("records")
    assert (row["material"], row["name"]) == ("", "choline chloride + urea")
    assert "composition" in row["note"]


@pytest.mark.parametrize("change", [{"phase": "Gas"}, {"presentation": "Ratio with the reference state, X/X(REF)"}])
def test_gases_and_ratios_are_not_read_as_liquids(change):
    assert read(document(**change)).empty


@pytest.fixture
def folder(tmp_path):
    papers = tmp_path / "papers"
    (papers / "2020").mkdir(parents=True)
    for name in ("a.xml", "2020/b.XML"):
        (papers / name).write_bytes(document())
    for name in ("a.json", "._a.xml"):
        (papers / name).write_bytes(b"\0")
    with tarfile.open(tmp_path / "papers.tgz", "w:gz") as archive:
        archive.add(papers, "papers")
    with zipfile.ZipFile(tmp_path / "papers.zip", "w") as archive:
        for path in papers.rglob("*"):
            archive.write(path, path.relative_to(papers))
    return tmp_path


@pytest.mark.parametrize(("name", "rows"), [("papers/a.xml", 1), ("papers", 2), ("papers.tgz", 2), ("papers.zip", 2)])
def test_files_folders_and_archives(folder, name, rows):
    assert read_thermoml(folder / name)["value"].tolist() == [50] * rows


@pytest.mark.parametrize("name", ["papers.tgz", "papers.zip", "papers/a.xml"])
def test_a_file_cut_short_is_called_damaged(folder, name):
    (folder / name).write_bytes((folder / name).read_bytes()[:600])
    with pytest.raises(TableError, match="damaged"):
        read_thermoml(folder / name)


@pytest.mark.parametrize("limit", ["XML_BYTES", "ARCHIVE_UNPACKED_BYTES"])
@pytest.mark.parametrize("name", ["papers.tgz", "papers.zip"])
def test_limits_of_size(folder, monkeypatch, limit, name):
    monkeypatch.setattr(limits, limit, 1000)
    with pytest.raises(LimitError, match="limit is 1,000"):
        read_thermoml(folder / name)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16"])
def test_entities_are_refused(encoding):
    with pytest.raises(TableError, match="entity 'name'"):
        read(('<!DOCTYPE DataReport [<!ENTITY name "water">]>' + document().decode()).encode(encoding))


def test_other_xml_is_named():
    with pytest.raises(TableError, match="not ThermoML"):
        read(b"<html/>")


@given(st.data())
def test_any_changed_text_gives_rows_or_our_own_error(data):
    pieces = document((1, 2), [("Mole fraction", 0.3, 1)]).split(b"</")
    place = data.draw(st.integers(0, len(pieces) - 1))
    text = data.draw(st.sampled_from([b"", b"nan", b"-1", b"1e999", b"9", b"x", b"<", b"\xff"]))
    pieces[place] = pieces[place].rpartition(b">")[0] + b">" + text
    try:
        assert len(read(b"</".join(pieces))) <= 1
    except InputError as error:
        assert "the XML" in str(error)
