import pytest

from propcast.tables.thermoml_report import read_report

WATER, UREA = (f"<RegNum><nOrgNum>{number}</nOrgNum></RegNum>" for number in (1, 2))


def test_a_molality_that_names_only_its_solvent_is_of_the_other_component():
    document = f"""<DataReport xmlns="http://www.iupac.org/namespaces/ThermoML">
    <Compound>{WATER}<sSmiles>O</sSmiles></Compound><Compound>{UREA}<sSmiles>NC(N)=O</sSmiles></Compound>
    <PureOrMixtureData><Component>{WATER}</Component><Component>{UREA}</Component>
      <Property><nPropNumber>1</nPropNumber><ePropName>Molality, mol/kg</ePropName><ePropPhase>Liquid</ePropPhase>
        <ePresentation>Direct value, X</ePresentation><Solvent>{WATER}</Solvent></Property>
      <NumValues><PropertyValue><nPropNumber>1</nPropNumber><nPropValue>2</nPropValue></PropertyValue></NumValues>
    </PureOrMixtureData></DataReport>"""
    [series] = read_report("made up", document.encode())[1]
    assert series.about == 1
    assert series.points[0, -1] == pytest.approx(2 / (2 + 1000 / 18.015), rel=1e-3)
