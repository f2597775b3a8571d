"""The words by which a header that has no role tells what its column holds."""

import re


def _words(pattern: str) -> re.Pattern[str]:
    """A search for words that start in one of these ways. Those that end in "!" must be whole."""
    return re.compile(r"\b(?:" + "|".join(word.replace("!", r"\b") for word in pattern.split()) + ")", re.I)


# Statistics of another column.
SCATTER = _words(
    r"uncert unc! err! error r?s\.?d! std stdev deviat dev! toler accura aard delta ^[usσ][cr]?\( ^δ ^d[tp]!"
)
# Quantities of the material, which share words or units with conditions and compositions.
OF_THE_MATERIAL = _words(
    r"t?melt t?fus freez eutectic liquidus t?glass transition t?decomp degrad t?onset t?boil flash t?crit "
    r"crystalli[sz] cloud t\s?(?:m|g|d|b|c|f|dec|peak|eut|cc|5|10|50)! mp! m\.p bp! p\s?(?:c|sat|vap)! vapou?r "
    r"modulus henry cohesive internal\spres solub miscib immiscib stab toxic contact octanol partition hydroph "
    r"mw! mr! fw! m\.w molar\smass mol(?:ec(?:ular)?|\.)?\s?(?:weight|wt|mass) formula purity assay yield "
    r"conversion recovery efficiency loss! (?:free|molar)\svolume acentric price cost"
)
# How a sample was made or kept: these have temperatures, pressures and solvents of their own.
HISTORY = _words(r"drying storage stored synthesis preparation wash calibra precursor standard atmosphere!")
# Where a row comes from. Such cells may hold any words and numbers.
CITATION = _words(r"refs?! reference doi! source citation title author journal paper method technique url link")
LABEL = _words(
    r"instrument supplier vendor operator analyst cas! id! no! nr! number index lot! batch run! rep! replicate "
    r"date time! year page units?! cation anion family class type! appearance colou?r count points room! stock "
    r"quantity score rpm speed conductivity"
)
TEMPERATURE = _words(
    r"temp[ckf]?! temper tmp! ^tk?! ^(?:1|1000|10\^?3)\s?/\s?t! deg(?:rees?)?\s?[ckf]?! kelvin celsius bath "
    r"oven thermostat set\s?point 温度 температур"
)
PRESSURE = _words(
    r"pres! press! pressu pressi pressã presi ^p! ^p(?:co2|abs|tot) \w*druck baro vacuum (?:bar|psi|[km]pa)g! "
    r"压力 давлен"
)
WATER = _words(
    r"water h2o moist humid rh! kf! [mw]c! fisc?her wet! wetness hydrat aq! aqueous wasser feucht "
    r"eau! agua a\s?w! 含水 水分"
)
IN_THE_GAS = _words(r"^y\s?\(?(?:[12]|[a-z]{1,2}\d\w*|gas|solute)! vol\.?\s?% v/v! feed! inlet! flue!")
DRYNESS = _words(r"dry! dried anhydrous neat! pure!")
PHASE = _words(r"phase aggregat solid frozen crystalline")
COMPOSITION = _words(
    r"conc! concentr dilut loading composition content! fraction frac! (?:mol\w*|mass|weight|^)\s?ratio! "
    r"\w+:\w+\sratio dopant additive co-?solvent dissolved filler nanopart molenbruch"
)
