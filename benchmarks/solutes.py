"""The model of solutes on held-out liquids and pairs, and the time to screen for a selectivity, beside LightGBM.

    python benchmarks/solutes.py [accuracy] [shipped_model] [speed]

`accuracy` refits everything five times, in about 6 CPU minutes.
"""

import zlib

import figures
import lightgbm_baseline
import numpy as np
import pandas as pd
from timing import seconds

import propcast
from propcast.datasets import solutes, volatiles
from propcast.liquids.engine.inputs import Compositions, family
from propcast.liquids.solutes import estimates
from propcast.liquids.solutes.binding import sites_of
from propcast.liquids.solutes.fit import fit
from propcast.liquids.solutes.pairs import is_measurable
from propcast.liquids.solutes.storage import shipped
from propcast.materials.resolver import read_material, resolve
from propcast.materials.structure import species
from propcast.materials.system import Mixtures, systems_of
from propcast.physics.solubility import CO2, Law
from propcast.properties import PROPERTIES, SELECTIVITY

FOLDS = 5
REFERENCE = resolve("[C6mim][NTf2]").key
BY_LAW = {each.solute_law.name: each for each in PROPERTIES.values() if each.solute_law}


def fold_of(labels, count=FOLDS):
    return np.array([zlib.crc32(label.encode()) % count for label in labels])


def table():
    """The rows below saturation. A fold holds out a fifth of the liquids, of the other gases' pairs, and some more."""
    frame, model = solutes.load().frame, shipped()
    materials = {text: read_material(text) for text in frame["material"].unique()}
    found = {smiles: model.volatiles.solute(smiles) for smiles in frame["solute"].unique()}
    frame = pd.concat(
        rows[is_measurable(found[smiles], Law[law], rows["T"].to_numpy(), rows["P"].to_numpy())]
        for (smiles, law), rows in frame.groupby(["solute", "law"])
    )
    frame["liquid"] = frame["material"].map(materials)
    frame["family"] = frame["material"].map({text: family(each) or text for text, each in materials.items()})
    is_salt = np.array([each.kind == "il" for each in frame["liquid"]])
    is_gas = frame["solute"].map({smiles: each.is_gas for smiles, each in found.items()})
    is_des = ~is_salt & frame["family"].str.contains(" + ", regex=False)
    frame["task"] = np.select(
        [frame["law"] == "ACTIVITY", is_des, ~is_salt, frame["solute"] == CO2, is_gas],
        ["activity coefficients", "CO2 in DESs", "CO2 in wet salts and molecules", "CO2 in salts", "other gases"],
        "vapours",
    )
    pair = frame["material"] + " " + frame["solute"]
    by_pair = np.where(frame["task"] == "other gases", fold_of(pair), fold_of(pair, 5 * FOLDS))
    return frame.assign(
        is_salt=is_salt, is_gas=is_gas, by_liquid=fold_of(frame["family"]), by_pair=np.where(is_salt, by_pair, -1)
    )


def ours(model, rows):
    """ln y and the half width of its interval."""
    found = pd.DataFrame(np.nan, rows.index, ["ours", "half width"])
    for (law, _), part in rows.groupby(["law", [len(each.components) for each in rows["liquid"]]]):
        held = Mixtures.of(*systems_of(list(part["liquid"])))
        state = part["T"].to_numpy(), part["P"].to_numpy(), part["solute"].to_numpy(object)
        answer = estimates.estimate(BY_LAW[law], held, *state, {}, model)
        found.loc[part.index] = np.column_stack([answer.log_value, answer.half_width])
    return found


def describe_mixture(mixture):
    """The sum over its parts by mole fraction."""
    return sum(amount * lightgbm_baseline.descriptors(part.smiles) for part, amount in mixture.species)


def inputs(rows):
    describe = lightgbm_baseline.describe if rows["is_salt"].all() else describe_mixture
    liquids = {each: describe(each) for each in set(rows["liquid"])}
    described = [
        np.r_[liquids[each], lightgbm_baseline.descriptors(s)]
        for each, s in zip(rows["liquid"], rows["solute"], strict=True)
    ]
    return np.column_stack([described, rows["T"], rows["P"]]).astype(np.float32)


def lightgbm(training, test):
    """A model for each property and kind of liquid, with the solute's descriptors as further columns."""
    found = pd.Series(np.nan, test.index)
    for (law, is_salt), rows in test[test["law"] != "HENRY"].groupby(["law", "is_salt"]):
        known = training[(training["law"] == law) & (training["is_salt"] == is_salt)]
        found[rows.index] = lightgbm_baseline.fit(inputs(known), np.log(known["value"])).predict(inputs(rows))
    return found


def held_out(frame, k):
    is_test = (frame["by_liquid"] == k) | (frame["by_pair"] == k)
    training, test = frame[~is_test], frame[is_test]
    model = fit(training, volatiles.load(solutes.load().frame["solute"].unique()), {})
    split = np.where(test["by_liquid"] == k, "new liquid", "new pair")
    test = test.assign(split=split, LightGBM=lightgbm(training, test))
    test = pd.concat([test, selectivities(test)], ignore_index=True)
    return test.join(ours(model, test))


def scores(found):
    """Henry constants are left out, since LightGBM has too few to learn from."""
    found = found[found["law"] != "HENRY"]
    binds = [
        any(sites.amines or sites.pKa > 3 for sites in (sites_of(part.smiles) for part, _ in each.species))
        for each in found["liquid"]
    ]
    basic = found[(found["task"] == "CO2 in salts") & np.array(binds)].assign(task="CO2 in salts with a basic site")
    found = pd.concat([found, basic], ignore_index=True)
    errors = found[["ours", "LightGBM"]].sub(np.log(found["value"]), axis=0).abs()
    found = found.assign(error=errors["ours"], lightgbm=errors["LightGBM"], refused=100 * found["ours"].isna())
    found["inside"] = 100 * (found["error"] <= found["half width"])
    means = {name: (name, "mean") for name in ("error", "lightgbm", "inside", "refused")}
    return found.groupby(["task", "split"]).agg(points=("T", "size"), liquids=("family", "nunique"), **means)


def selectivities(found):
    """The ratios of activity coefficients that one paper gives for one new salt at one temperature."""
    rows = found[(found["law"] == "ACTIVITY") & (found["split"] == "new liquid")].sample(frac=1, random_state=0)
    rows = rows[~rows["is_gas"]]
    rows = rows.drop_duplicates(["material", "lab", "T", "solute"])
    other = rows.groupby(["material", "lab", "T"])[["solute", "value", "LightGBM"]].shift()
    ratios = rows.assign(
        law="SELECTIVITY",
        solute=rows["solute"] + " " + other["solute"],
        value=other["value"] / rows["value"],
        LightGBM=other["LightGBM"] - rows["LightGBM"],
    )
    return ratios.dropna(subset="value").sample(400, random_state=0).assign(task="selectivities")


def accuracy(save):
    frame = table()
    found = scores(pd.concat([held_out(frame, k) for k in range(FOLDS)], ignore_index=True))
    for (task, split), row in found.to_dict("index").items():
        save(f"{task} {split}", **row)


def shipped_model(save):
    """What it holds, and how it meets the papers on CO2 in IUPAC's reference liquid, each by its median point."""
    model = shipped()
    counts = {"gases": len(model.header["gases"]), "others": len(model.header["vapours"])}
    pairs, set_aside = len(model.salts.pairs), np.isnan(model.salts.pairs.measured[:, 0]).sum()
    save("salts", salts=len(model.identities), pairs=pairs, set_aside=set_aside, **counts)
    save("mixtures", liquids=len(model.mixtures.pairs))
    save("vapour pressures", compounds=len(model.volatiles.constants))
    rows = table().query("solute == @CO2 and law == 'ISOTHERM' and material == @REFERENCE")
    offsets = (ours(model, rows)["ours"] - np.log(rows["value"])).groupby(rows["lab"]).median().abs()
    henry = propcast.predict(REFERENCE, "henry_constant", T=298.15, solute="CO2").value
    save("reference", henry_mpa=float(henry), papers=len(offsets), within_5_percent=(offsets < 0.05).sum())


def speed(save, cations=500, anions=200):
    """CO2/N2 in a grid of salts. Both sides have each ion's descriptors at hand."""
    heads = ["[n+]1ccn({})c1", "[N+]1({})CCCC1", "[N+]1({})CCCCC1", "[P+]({})(CCCC)CCCC", "[N+]({})(C)CCO"]
    tails = ["C(=O)[O-]", "S(=O)(=O)[O-]", "OS(=O)(=O)[O-]", "OP(=O)(OC)[O-]", "S(=O)(=O)[N-]S(=O)(=O)C(F)(F)F"]
    drawn = ["C" * a + head.format("O" + "C" * b) for head in heads for a in range(1, 11) for b in range(1, 11)]
    drawn += [end + "C" * a + tail for tail in tails for end in ("", "F", "O", "N#C") for a in range(1, 11)]
    ions = list(map(species, drawn))
    slots = np.column_stack([np.repeat(np.arange(cations), anions), cations + np.tile(np.arange(anions), cations)])
    described = np.array([lightgbm_baseline.descriptors(ion.smiles) for ion in ions])
    known = table().query("is_salt and law == 'ISOTHERM'")
    booster = lightgbm_baseline.fit(inputs(known), np.log(known["value"]))

    def with_ours():
        estimates.estimate_salts(SELECTIVITY, Compositions(ions, slots, np.ones(slots.shape)), 313.15, 0.1, "O=C=O N#N")

    def with_lightgbm():
        rows = np.empty((len(slots), booster.num_feature()), np.float32)
        rows[:, : 2 * described.shape[1]], rows[:, -2:] = described[slots].reshape(len(slots), -1), (313.15, 0.1)
        for gas in (CO2, "N#N"):
            rows[:, 2 * described.shape[1] : -2] = lightgbm_baseline.descriptors(gas)
            booster.predict(rows)

    own, peer = seconds(with_ours, repeats=2), seconds(with_lightgbm, repeats=2)
    save("screen", salts=len(slots), seconds=own, peer_seconds=peer, ratio=peer / own)


if __name__ == "__main__":
    figures.run("solutes", accuracy, shipped_model, speed)
