import csv
import subprocess
import sys

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from propcast.errors import InputError, LimitError, MaterialError
from propcast.materials.material import Material, component, mixture
from propcast.materials.names import opsin
from propcast.materials.resolver import read_material, resolve, resolve_component, resolve_ion, suggest

BMIM, CHOLINE_CHLORIDE = "CCCCn1cc[n+](C)c1", "C[N+](C)(C)CCO.[Cl-]"
NTF2 = "FC(F)(F)S(=O)(=O)[N-]S(=O)(=O)C(F)(F)F"
SALTS = {
    f"{BMIM}.F[B-](F)(F)F": [
        "[C4mim][BF4]",
        "[C₄mim] [BF₄]",
        "[BMIm]+[BF4]−",
        "BMIM BF4",
        "BMIM-BF4",
        "bmimBF4",
        "[bmim] tetrafluoroborate",
        "1‑Butyl‑3‑methylimidazolium\u00a0BF4",
        "1-butyl-3-methylimidazolium tetrafluoroborate ([C4mim][BF4])",
        "[bmim][BF4], 1-butyl-3-methylimidazolium tetrafluoroborate",
        "1H-Imidazolium, 1-butyl-3-methyl-, tetrafluoroborate (1:1)",
        "1-butyl-3-methylimidazol-3-ium;tetrafluoroborate",
        f"{BMIM} BF4",
        "InChI=1S/C8H15N2.BF4/c1-3-4-5-10-7-6-9(2)8-10;2-1(3,4)5/h6-8H,3-5H2,1-2H3;/q+1;-1",
    ],
    f"{BMIM}.[Cl-]": ["[bmim]Cl", "BMIMCl"],
    "CCCCCCn1cc[n+](C)c1.[Cl-]": ["1-hexyl-3-methylimidazolium chloride [Hmim]Cl"],
    f"CCCC[N+]1(C)CCCC1.{NTF2}": ["Pyr14TFSI"],
    f"Cn1cc[n+](c1)CCCC[n+]1ccn(C)c1.{NTF2}.{NTF2}": ["[C4(MIm)2][NTf2]2"],
    f"{BMIM}.{BMIM}.[O-]S(=O)(=O)[O-]": ["[C4mim]2[SO4]", "bis(1-butyl-3-methylimidazolium) sulfate"],
    "C[N+](C)(C)CCO.CC(=O)[O-]": ["choline acetate", "[Ch][OAc]"],
    "C[N+](C)(C)CCO.NCC(=O)[O-]": ["[Ch][Gly]"],
    "CC[NH3+].[Cl-]": ["ethylamine hydrochloride"],
    "CCCC[N+]1(C)C2CCC1CC(O)C2.[Cl-]": ["N-butyltropinium chloride"],  # only ILThermo knows this cation
}
RELINE = [
    "ChCl:urea 1:2",
    "ChCl/urea (1:2)",
    "urea + choline chloride 2:1",
    "1ChCl:2U",
    "Reline",
    "ChCl-urea (1:2, molar ratio)",
    "choline chloride (ChCl):urea at a molar ratio of 0,5:1",
    "1:2 [Ch]Cl:urea",
    "ChCl:urea 01:02:00",
    "ChCl:urea 0.333:0.667",
    "ChCl:urea:water 1:2:0",
    f"{CHOLINE_CHLORIDE}:N=C(N)O 1:2",
]
REFUSED = {
    "[Hmim][HSO4]": "1-hexyl-3-methylimidazolium .* or 1-methylimidazolium",
    "[dmim]Cl": "1,3-dimethyl.*1,2-dimethyl.*1-decyl",
    "ChCl:LA 1:2": "lactic acid or levulinic acid",
    "ChCl:Gly 1:2": "glycerol.*glycine",
    "ChCl:PG 1:2": "propylene glycol",
    "CC:U 1:2": "initials",
    "choline citrate": "one cation or with 3",
    "2-hydroxyethyl-3-methylimidazolium chloride": "Add brackets",
    "ChCl:urea": "no ratio",
    "ChCl + urea": "no ratio",
    "ChCl:urea 1:2:3": "2 components",
    "ChCl:urea 1:-2": "zero or more",
    "ChCl:urea 1:2 v/v": "volume",
    "reline + 5% water": "wt% or mol%",
    "reline:water 1:1": "itself a mixture",
    "ChCl:zinc chloride hydrate 1:1": "how much water",
    "[C4mim][PF6] + water": "no ratio",
    "aqueous [C4mim]Cl": "unknown strength",
    "ChCl:PEG 1:2": "mean molar mass",
    "petroleum ether": "not one compound",
    "1-butyl-3-methylimidazolium iodid": "Did you mean 'iodide'",
    "1-butylpyridinum tetrafluoroborate": "Did you mean '1-butylpyridinium'",
    "1-butyl-3-methylimidazolium chloride ([C2mim]Cl)": "two compounds",
    "[C4mim][BF4][PF6]": "not a known",
    "[C4mim][NTf2]2": "do not balance",
    "[C4mim]": "single ion",
    BMIM: r"net charge of \+1",
    f"{BMIM[:-1]}.[Cl-]": "not a valid SMILES",
    "NaCl:KCl 1:1": "blend of inorganic salts",
    "CCO.CO": "several molecules",
    "sodium chloride": "not an ionic liquid",
    "ammonium nitrate": "not an ionic liquid",
    " ": "empty",
    "ChCl:hexylene glycol 1:3": "1,6-hexanediol or 2-methyl-2,4-pentanediol",
    "ChCl:pentylene glycol 1:3": "1,2-pentanediol or 1,5-pentanediol",
    "ChCl:dimethylurea 1:2": "1,3-dimethylurea or 1,1-dimethylurea",
    "ChCl:ethylacetamide 1:2": "not a known",
    "tetrabutylphosphonium ethyl methanoate": "not a known anion",
    "tetrabutylphosphonium methyl acetate": "not a known anion",
    "1-ethoxyl-3-methylimidazolium chloride": "not a known cation",
    "[C4mim][SO4]": "hydrogen sulfate",
    "[N122102][BF4]": "not a known cation",
    "[odmim]Br": "octadecyl.* or 1-octyl-2,3",
    "[Py16]Cl": "pyrrolidinium chloride or 1-hexadecylpyridinium",
    "butyltrimethylammonium [bmim][TF2N]": "not a known",
    "1-butyl-3-methylimidazolium [PF6][BF4]": "not a known",
    "1-butyl-3-methylimidazolium chloride [XX][Br]": "not a known",
    "1-butyl-3-methylimidazolium chloride ([Hmim]Cl)": "two compounds",
    "174501-64-4": "check digit",
    "58-08-2": "valid CAS number",
    "Ammoeng 102": "trade name",
    "BPC:urea 1:2": "not a known",
    "InChI=1S/C6H11N2.4O.Re/c1-3-8-5-4-7(2)6-8;;;;;/h4-6H,3H2,1-2H3;;;;;/q+1;;;;-1;": "Give a SMILES",
    "InChI=1S/C6H11N2.C4F9O6S3/c1-3-8-5-4-7(2)6-8;5-2(6,7)20(14,15)1(21(16,17)3(8,9)10)22(18,19)4(11,12)13"
    "/h4-6H,3H2,1-2H3;/q+1;-1": "Give a SMILES",
}


def test_each_way_of_writing_a_salt_gives_its_structure():
    found = {name: resolve(name).smiles for names in SALTS.values() for name in names}
    assert found == {name: component(smiles).smiles for smiles, names in SALTS.items() for name in names}


@pytest.mark.parametrize("name", RELINE)
def test_each_way_of_writing_reline(name):
    assert resolve(name) == mixture([component(CHOLINE_CHLORIDE), component("NC(N)=O")], [1, 2])


def mass_fractions(material):
    masses = [part.molar_mass * x for part, x in zip(material.components, material.mole_fractions, strict=True)]
    return [mass / sum(masses) for mass in masses]


def test_amounts_by_mass():
    assert mass_fractions(resolve("ChCl:urea 1:3 w/w")) == pytest.approx([0.25, 0.75], abs=1e-5)
    wet = resolve("reline + 5 wt% water")
    assert mass_fractions(wet)[2] == pytest.approx(0.05, abs=1e-5)
    assert wet.mole_fractions[1] == pytest.approx(2 * wet.mole_fractions[0], rel=1e-4)
    assert resolve("ethaline with 25 mol% water") == resolve("ChCl:EG:water 1:2:1")


@pytest.mark.parametrize(
    ("text", "same"),
    [
        ("[C2mim][OAc] + 50 mol% water", "water:[emim][OAc] 1:1"),
        ("[C4mim]Cl·H2O", "[C4mim]Cl:water 1:1"),
        ("CaCl2·6H2O", "CaCl2:water 1:6"),
        ("[Li(G4)][TFSA]", "LiTFSI:tetraglyme 1:1"),
        (f"{BMIM}.{BMIM}.[Cl-].[Br-]", "[bmim]Cl:[bmim]Br 1:1"),
        ("Pyr14TFSI + 10 mol% LiTFSI", "Pyr14TFSI:LiTFSI 9:1"),
        ("EtOH + H2O 1:1", "water:ethanol 0.5:0.5"),
    ],
)
def test_wet_salts_solvates_blends_and_solvents_are_mixtures(text, same):
    assert resolve(text) == resolve(same) and resolve(text).kind == "des"


def test_a_mixture_has_at_most_five_components():
    with pytest.raises(LimitError, match="6 components"):
        resolve("ChCl:urea:water:ethanol:methanol:glycerol 1:1:1:1:1:1")


@pytest.mark.parametrize(
    ("name", "smiles"),
    [
        ("Zincchloride", "Cl[Zn]Cl"),
        ("trichloroiron", "Cl[Fe](Cl)Cl"),
        ("FeCl2", "Cl[Fe]Cl"),
        ("Cobalt chloride (CoCl2)", "Cl[Co]Cl"),
        ("MgCl2·6H2O", "Cl[Mg]Cl.O.O.O.O.O.O"),
        ("chromium(3+);trichloride;hexahydrate", "Cl[Cr](Cl)Cl.O.O.O.O.O.O"),
        ("Citric acid monohydrate", "OC(=O)CC(O)(CC(=O)O)C(=O)O.O"),
        ("K2CO3", "[K+].[K+].[O-]C([O-])=O"),
        ("(1R,2S,5R)-5-methyl-2-propan-2-ylcyclohexan-1-ol", "CC(C)C1CCC(C)CC1O"),
        ("Methyl triphenylphosphonium bromide", "C[P+](c1ccccc1)(c1ccccc1)c1ccccc1.[Br-]"),
        ("2-Methyl-2,4-pentanediol", "CC(O)CC(C)(C)O"),
        ("P-Chlorophenol", "Oc1ccc(Cl)cc1"),
        ("N,N'-dimethylurea", "CNC(=O)NC"),
        ("N,N-Dimethyl urea", "CN(C)C(=O)N"),
    ],
)
def test_components_of_eutectic_solvents(name, smiles):
    assert resolve_component(name) == component(smiles)


@pytest.mark.parametrize("text", REFUSED)
def test_a_refusal_names_its_cause(text):
    with pytest.raises(MaterialError, match=REFUSED[text]):
        resolve(text)


@pytest.mark.parametrize(
    ("name", "smiles"),
    [
        ("[P222(101)]Cl", "CC[P+](CC)(CC)COC.[Cl-]"),
        ("[P222201]Cl", "CC[P+](CC)(CC)CCOC.[Cl-]"),
        ("[N22212]Cl", f"CC[N+](CC)(CC){'C' * 12}.[Cl-]"),
        ("[N1,1,10,12]Cl", f"{'C' * 10}[N+](C)(C){'C' * 12}.[Cl-]"),
        ("[P111i4]Cl", "C[P+](C)(C)CC(C)C.[Cl-]"),
        ("[apmim]Br", "NCCCn1cc[n+](C)c1.[Br-]"),
        ("[NCC3mim]Cl", "N#CCCCn1cc[n+](C)c1.[Cl-]"),
        ("CCCCn1cc[n+](c1)C.[PF6-]", f"{BMIM}.F[P-](F)(F)(F)(F)F"),
        ("[hmim][Tf2N]", f"CCCCCCn1cc[n+](C)c1.{NTF2}"),
        ("1-methylimidazolium chloride ([hmim]Cl)", "Cn1cc[nH+]c1.[Cl-]"),
        ("butyltrimethylammonium [BMe3A][TF2N]", f"CCCC[N+](C)(C)C.{NTF2}"),
        ("1-butyl-3-methylimidazolium chloride (BMIMC)", f"{BMIM}.[Cl-]"),
        ("1-dodecyl-3-methylimidazolium chloride [DMIM][Cl]", f"{'C' * 12}n1cc[n+](C)c1.[Cl-]"),
        ("butyltrimethylammonium (BTAM) chloride", "CCCC[N+](C)(C)C.[Cl-]"),
        ("[(C4H9)4P]Br", "CCCC[P+](CCCC)(CCCC)CCCC.[Br-]"),
        ("[C6H13OCH2mim]Cl", "CCCCCCOCn1cc[n+](C)c1.[Cl-]"),
        ("[bmim][SeCN]", f"{BMIM}.N#C[Se-]"),
        ("[bmim][AuCl4]", f"{BMIM}.Cl[Au-](Cl)(Cl)Cl"),
        ("[bmim] trichloridostannate(II)", f"{BMIM}.Cl[Sn-](Cl)Cl"),
        ("[bmim][Triz]", f"{BMIM}.c1nc[n-]n1"),
        ("[C4DBU]Br", "CCCC[N+]1=C2CCCCCN2CCC1.[Br-]"),
        ("1-(1H,1H,2H,2H-perfluorobutyl)pyridinium iodide", "FC(F)(F)C(F)(F)CC[n+]1ccccc1.[I-]"),
        ("CPC", f"{'C' * 16}[n+]1ccccc1.[Cl-]"),
        ("choline trimethylacetate", "C[N+](C)(C)CCO.CC(C)(C)C(=O)[O-]"),
        ("choline phenylacetate", "C[N+](C)(C)CCO.c1ccccc1CC(=O)[O-]"),
    ],
)
def test_names_that_are_easily_misread(name, smiles):
    assert resolve(name) == resolve(smiles)


def test_what_is_no_name():
    with pytest.raises(LimitError):
        resolve("C" * 5000)
    with pytest.raises(MaterialError, match="as text"):
        resolve(float("nan"))


def test_an_ion_must_have_the_charge_asked_for():
    assert resolve_ion(BMIM, +1) == resolve_ion("bmim", +1)
    with pytest.raises(MaterialError, match="anion"):
        resolve_ion(BMIM, -1)


def test_suggestions_start_as_typed_and_resolve():
    names = suggest("1-butyl-3")
    assert len(names) == 10
    assert all(name.startswith("1-butyl-3") and resolve(name).kind == "il" for name in names)


def test_opsin_reads_what_nothing_else_does(require):
    require(opsin.is_installed(), "needs the opsin extra and Java")
    assert resolve("3-butylbenzoxazolium bromide").smiles == component("CCCC[n+]1coc2ccccc21.[Br-]").smiles
    for doubtful in ("butylmethylpyridinium chloride", "2-aminoethanol oleate"):
        with pytest.raises(MaterialError):
            resolve(doubtful)


def test_resolving_imports_no_table_library():
    code = "import sys, propcast; propcast.resolve('N-butyltropinium chloride'); sys.exit('pandas' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code], check=False).returncode == 0


PIECES = (
    "[ ] ( ) : / + - , . ; % · 0 1 2 3 14 1e9 C4 mim Pyr N P ChCl urea reline water wt% w/w Cl PF6 butyl methyl di bis"
    " hydroxy oxy amino ammonium imidazolium sulfate borate hydrate hydrogen acid ane ol"
    " c1 [N+] [O-] [Fe] InChI=1S/ H2O"
)


@settings(max_examples=600)
@given(st.one_of(st.text(max_size=40), st.lists(st.sampled_from([*PIECES.split(), " "]), max_size=12).map("".join)))
def test_any_text_gives_a_material_or_our_own_error(text):
    try:
        material = resolve(text)
    except InputError as error:
        assert str(error)
    else:
        assert isinstance(material, Material)
        assert read_material(material.smiles) == material


def test_the_viscosity_papers_liquids_are_right_or_refused(data):
    right = 0
    with (data / "reference" / "viscosity_paper_liquids.csv").open(encoding="utf-8") as file:
        for row in csv.DictReader(file):
            for text in (row["name_as_printed"], row["abbreviation_as_printed"]):
                try:
                    assert resolve(text).smiles == component(row["smiles"]).smiles
                    right += 1
                except MaterialError as error:
                    assert "can mean" in str(error) or "not a known" in str(error)
    assert right >= 80


def test_a_share_may_come_first_but_needs_something_to_be_in():
    assert resolve("10 wt% water + reline") == resolve("reline + 10 wt% water")
    assert resolve("30 wt% water + 70 wt% glycerol") == resolve("glycerol:water 70:30 w/w")
    with pytest.raises(MaterialError, match="30 wt% MEA in water"):
        resolve("30 wt% MEA")


def test_a_polyamine_in_a_salt_has_one_proton():
    assert resolve("[TETA]Cl:EG 1:3") == resolve("NCCNCCNCC[NH3+].[Cl-] + OCCO 1:3")
    assert resolve("ChCl:TETA 1:3").components[1].smiles == "NCCNCCNCCN"
