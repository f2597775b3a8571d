"""Where each public file comes from: an address pinned to one revision, its SHA-256 and its credit."""

from typing import NamedTuple


class Source(NamedTuple):
    url: str
    sha256: str
    credit: str


def _pin(credit: str, base: str, folder: str, files: dict[str, str], prefix: str = "") -> dict[str, Source]:
    """The files under one address, each by its path in the data folder."""
    return {
        f"{folder}/{prefix}{path.split('/')[-1]}": Source(base + path, sha256, credit) for path, sha256 in files.items()
    }


_GITHUB = "https://raw.githubusercontent.com/"

SOURCES = {
    **_pin(
        "NIST ILThermo, as compiled by R. Ogbodo (MIT licence)",
        _GITHUB + "Raphaelogbodo/Message-Passing-GNNs-for-ILs-and-DESs-properties-predictions/"
        "75e36f5d0bcf78b341dd3f23b92fa9d2bb3d9a20/data/",
        "il",
        {
            "viscosity_all_condition_range.xlsx": "e380880dd361d16d212efa880cf1f18a1227af578b2587920322c2d0dbd8d52d",
            "density_all_condition_range.xlsx": "780cc671044ebb8c082f4827a6dd47d931b132066d9012af0a437595149bdcc9",
            "conductivity_all_condition_range.xlsx": (
                "44129d7855910640d38fddbbf1d73172b350b72760a499e4699b1d9108ab8c5c"
            ),
            "refractive_index_all_condition_range.xlsx": (
                "5838c3f2e1c82deacc0b74e4886d86b26b010861c388f07bca28857372c13cd0"
            ),
        },
    ),
    **_pin(
        "ILBERT, by Qiu et al., doi:10.1039/d5dd00035a (no licence stated)",
        _GITHUB + "Yu-Xin-Qiu/ILBERT/f9dc6f1b23a40b6988480735f3724a6332f68c12/ILBERT/data/",
        "il",
        {
            "V/viscosity_P.csv": "e56505546deb9b5462cefd4409a2e7b053773cc3805b8da44a215fa2ff477496",
            "D/density_P.csv": "0ee517c0d1498c4d38f8cc15d3a7c792661205e1d97cf9726ecd363f7076dab2",
            "ST/Norm_surface.csv": "8b1afcc392804cbc18a50f5966aac81b5be132a22531081cf2fc090b3f980946",
            "HC/Norm_HC.csv": "88c7104ff90121e2d80a811b8b37010c8220d47a5d5ef4e63ce7043427319570",
            "MP/MP.csv": "420cc656363605782872167592f8b7198eac245ff1153ea98e68778d72c2cf37",
            "TDT/Norm_TDT.csv": "a9ce64528e2e1518286b5ec3b1555936a2f567ce2e957550778304c88268c1d3",
            "GTT/Norm_GTT.csv": "b54dbc5d768112aecdec8029453147e63ff23a8ed7db2557ab6bfaf6b837f781",
            "C/Norm_C.csv": "dd594edae2f3a63bbe9e3c8be5cff64bfe3179e7928e28d832e4a8d284c17a24",
            "TC/TC_Norm.csv": "b30916e291f2fac2728571aaab6c3f20692654f067c96a7371faa25f6b0e5614",
        },
    ),
    **_pin(
        "DESignSolvents, by Odegova et al. (no licence stated)",
        _GITHUB + "acid-design-lab/DESignSolvents/0fe2e1161d7aef5e2b4a1718be004c61a0843549/",
        "des",
        {
            "DENSITY/Density.csv": "dc74371a6fad70b5103c1b2ea07dcdd5ec1af77febf9e2768e80351b521e9e9b",
            "DENSITY/density_df_ML.csv": "60220f88e75e7636f396d6724989df31e46f70f3af2f4f1534cbcdc5b8a187d6",
            "VISCOSITY/Viscosity.csv": "a1ef5b8c3b60ae07f2c4e28a7d54936075d367165652dc70e2b47c94f213b600",
            "VISCOSITY/viscosity_df_ML.csv": "72cbf2fb33e3eca3dbb263c000efc109de5f4e46b347d8767718dc5054b180ec",
            "MELTING_TEMPERATURE/Melting_temperature.csv": (
                "26cb435626f6f9fe0fd88dbd8fdc969ba32b2f84887dc2fb0768c6b698d243f7"
            ),
        },
    ),
    **_pin(
        "Binns, Fuel, 2026, mostly from the Phyllis2 database (no licence stated)",
        _GITHUB + "luozijie666666-hash/FPEL/5b115fe21e3b8c3b70b80037bceeac5c03284e26/",
        "fuel",
        {
            "HHV.xlsx": "e5351691832f7f6e9da308bd5fd19613351c53fab27fdca0c56d2cc63a27433b",
        },
    ),
    **_pin(
        "Biomass analyses compiled in github.com/akara-kij/BiomassUltimate (MIT licence)",
        _GITHUB + "akara-kij/BiomassUltimate/e81944a21c39b74488cd3493df0c17986715e639/",
        "fuel",
        {
            "BiomassDataSetUltimate.xlsx": "e389a0195d684fad20b04a636d6cf0fb59628bd7b9c678b923c8b44489032482",
        },
    ),
    **_pin(
        "Biomass analyses compiled in github.com/akara-kij/BiomassProximate (MIT licence)",
        _GITHUB + "akara-kij/BiomassProximate/5d0d5cc05fd75fcaad6b09e3e69683a71867c2f8/",
        "fuel",
        {
            "BiomassDataSetProximate.xlsx": "9f3f45813d60a934ddf3903cd00a776f36fe003120415f484d7b6ef13b0bd17c",
        },
    ),
    **_pin(
        "Biomass analyses compiled in github.com/devbasit/hhv_prediction (no licence stated)",
        _GITHUB + "devbasit/hhv_prediction/9c240443732ad4dcfc45b80d9e60fad303f74aff/data/",
        "fuel",
        {
            "ultimate.csv": "39aa0719bcd3026827b6301dbfeeccbb101365fbc7d63732e0e564551b3ccf63",
            "proximate.csv": "511c0163a4181fd051f76955ec45bd9d04105c2a8ce6700891d194f1dbc86915",
        },
    ),
    **_pin(
        "NIST ThermoML archive, doi:10.18434/mds2-2422 (by permission of the publishers)",
        "https://data.nist.gov/od/ds/mds2-2422/",
        "thermoml",
        {
            "ThermoML.v2020-09-30.tgz": "231161b5e443dc1ae0e5da8429d86a88474cb722016e5b790817bb31c58d7ec2",
        },
    ),
    **_pin(
        "CO2 in ionic liquids, compiled by Chen et al. in github.com/MrPiegon/RBVAE-FNN-PSO (Apache-2.0 licence)",
        _GITHUB + "MrPiegon/RBVAE-FNN-PSO/6e4a9f1583c3501986f11c1a9ac322d8a52c2e73/Modeldata/",
        "il",
        {"CO2ModelData.xlsx": "a78e420bcc94cb7d33df62586b5f35708289a1e05538bbd5f7596cd4e3621cd5"},
    ),
    **_pin(
        "CO2 in DESs, by Mohan et al., as used in doi:10.1016/j.compchemeng.2024.108750 (no licence stated)",
        _GITHUB + "zavalab/ML/f5ddea500f49428a61180e2e22aa700270f6e404/DES-ML/raw_data/",
        "des",
        {
            "data.csv": "aa4d8fdb3fc4ea38251d07bb2dad804a5534d78ad8bbbbae998ab996168c7b93",
            "HBA_smiles.csv": "3a6b5d687ff5b0b4872e0bf326d0386216dcc7c9f1b570a540677f27b1e8d2c6",
            "HBD_smiles.csv": "86902a393601ad670d200176f2e2d71256588196840867e968ad3f8eb616cfcc",
        },
        prefix="co2_",
    ),
    "des/liquidus.xlsx": Source(
        _GITHUB + "qshao/DES-ML/1a19428e5786c8232fe8e1bd1228f940db34d443/sc3c05207_si_002.xlsx",
        "5811cc021d577b749e088b9eb81456b65111b51fcf459c452dbfd1aa2ebe70e6",
        "Phase diagrams of DESs, by Lavrinenko et al., doi:10.1021/acssuschemeng.3c05207 (no licence stated)",
    ),
    "fuel/phyllis2_names.json": Source(
        _GITHUB + "lucazullo/biomass-iq/ce18fea9d6ba057da7915aca8d5ea64a063864d4/"
        "backend/app/adapters/phylis/raw_data/tree.json",
        "5314078a82014ef207f9617af8b7703a0a05e6ef894d84d9e3c9853902044594",
        "Names and classes of Phyllis2 records, TNO, as listed in github.com/lucazullo/biomass-iq (no licence stated)",
    ),
}
