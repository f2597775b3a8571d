"""Critical properties by the modified Lydersen–Joback–Reid method, and their Lee–Kesler mixing rules."""

import math
from collections.abc import Mapping, Sequence
from typing import NamedTuple

_ATMOSPHERE = 1.01325  # bar
_GAS_CONSTANT = 83.1447  # bar cm³/(mol K)


class Critical(NamedTuple):
    """Normal boiling point and critical temperature in K, critical pressure in bar and volume in cm³/mol."""

    Tb: float
    Tc: float
    Pc: float
    Vc: float
    omega: float


# The increments to (Tb, Tc, Pc, Vc) of Valderrama and Robles, Ind. Eng. Chem. Res. 46 (2007) 1338, and of later
# extensions to -S-, -NH3 and metals. No increment to Tb is published for triple bonds or formate.
INCREMENTS = {
    "-CH3": (23.58, 0.0275, 0.3031, 66.81),
    "-CH2-": (22.88, 0.0159, 0.2165, 57.11),
    ">CH-": (21.74, 0.0002, 0.114, 45.7),
    ">C<": (18.18, -0.0206, 0.0539, 21.78),
    "=CH2": (24.96, 0.017, 0.2493, 60.37),
    "=CH-": (18.25, 0.0182, 0.1866, 49.92),
    "=C<": (24.14, -0.0003, 0.0832, 34.9),
    "=C=": (26.15, -0.0029, 0.0934, 33.85),
    "≡CH": (0.0, 0.0078, 0.1429, 43.97),
    "≡C-": (0.0, 0.0078, 0.1429, 43.97),
    "-OH": (92.88, 0.0723, 0.1343, 30.4),
    "-O-": (22.42, 0.0051, 0.13, 15.61),
    ">C=O": (94.97, 0.0247, 0.2341, 69.76),
    "-CHO": (72.24, 0.0294, 0.3128, 77.46),
    "-COOH": (169.06, 0.0853, 0.4537, 88.6),
    "-COO-": (81.1, 0.0377, 0.4139, 84.76),
    "HCOO-": (0.0, 0.036, 0.4752, 97.77),
    "=O": (-10.5, 0.0273, 0.2042, 44.03),
    "-NH2": (73.23, 0.0364, 0.1692, 49.1),
    ">NH": (50.17, 0.0119, 0.0322, 78.96),
    ">N-": (11.74, -0.0028, 0.0304, 26.7),
    "-N=": (74.6, 0.0172, 0.1541, 45.54),
    "-CN": (125.66, 0.0506, 0.3697, 89.32),
    "-NO2": (152.54, 0.0448, 0.4529, 123.62),
    "-F": (-0.03, 0.0228, 0.2912, 31.47),
    "-Cl": (38.13, 0.0188, 0.3738, 62.08),
    "-Br": (66.86, 0.0124, 0.5799, 76.6),
    "-I": (93.84, 0.0148, 0.9174, 100.79),
    "ring -CH2-": (27.15, 0.0116, 0.1982, 51.64),
    "ring >CH-": (21.78, 0.0081, 0.1773, 30.56),
    "ring =CH-": (26.73, 0.0114, 0.1693, 42.55),
    "ring >C<": (21.32, -0.018, 0.0139, 17.62),
    "ring =C<": (31.01, 0.0051, 0.0955, 31.28),
    "ring -O-": (31.22, 0.0138, 0.1371, 17.41),
    "-OH (phenol)": (76.34, 0.0291, 0.0493, -17.44),
    "ring >C=O": (94.97, 0.0343, 0.2751, 59.32),
    "ring >NH": (52.82, 0.0244, 0.0724, 27.61),
    "ring >N-": (68.16, 0.0063, 0.0538, 25.17),
    "ring -N=": (57.55, -0.0011, 0.0559, 42.15),
    "-B": (-24.56, 0.0352, 0.0348, 22.45),
    "-P": (34.86, -0.0084, 0.1776, 67.01),
    "-S-": (117.52, 0.0006, 0.6901, 184.67),
    "-NH3": (73.23, 0.0364, 0.1692, 49.1),
    "-SO2-": (147.24, -0.0563, -0.0606, 112.19),
    "-Al": (22.55, -0.0316, -0.363, 96.92),
    "-Zn": (227.14, -0.0877, -1.0705, 150.35),
    "-Cu": (-49.02, -0.1518, -0.3342, 126.2),
}
WITHOUT_BOILING_INCREMENT = ("≡CH", "≡C-", "HCOO-")


def lydersen_joback_reid(groups: Mapping[str, float], molar_mass: float) -> Critical:
    """Critical properties of a compound from its group counts and its molar mass in g/mol.

    Tb = 198.2 + ΣΔTb;  Tc = Tb / (0.5703 + 1.0121 ΣΔTc − (ΣΔTc)²);  Pc = M / (0.2573 + ΣΔPc)²;  Vc = 6.75 + ΣΔVc
    (Valderrama and Robles, 2007). Tc rises without bound as ΣΔTc nears 1.41, some 85 CH2 groups; past it, it is NaN.

    >>> round(lydersen_joback_reid({"-CH3": 1, "-CH2-": 1, "-OH": 1}, 46.069).Tb, 2)
    337.54
    """
    tb = tc = pc = vc = 0.0
    for group, count in groups.items():
        d_tb, d_tc, d_pc, d_vc = INCREMENTS[group]
        tb, tc, pc, vc = tb + count * d_tb, tc + count * d_tc, pc + count * d_pc, vc + count * d_vc
    boiling, reduced_boiling = 198.2 + tb, 0.5703 + 1.0121 * tc - tc**2
    temperature = boiling / reduced_boiling if reduced_boiling > 0 else math.nan
    pressure = molar_mass / (0.2573 + pc) ** 2
    return Critical(boiling, temperature, pressure, 6.75 + vc, rudkin(boiling, temperature, pressure))


def rudkin(boiling: float, temperature: float, pressure: float) -> float:
    """The acentric factor from Tb and Tc in K and Pc in bar, by Antoine's equation with C = 43 K (Rudkin's rule).

    ω = (Tb − 43)(Tc − 43) / ((Tc − Tb)(0.7 Tc − 43)) L − (Tc − 43) / (Tc − Tb) L + L − 1, with L = log10(Pc / 1 atm)

    >>> round(rudkin(353.2, 562.0, 48.95), 2)  # benzene
    0.2
    """
    decades = math.log10(pressure / _ATMOSPHERE)
    slope = (temperature - 43) / (temperature - boiling) * decades
    return slope * (boiling - 43) / (0.7 * temperature - 43) - slope + decades - 1


def lee_kesler(components: Sequence[Critical], mole_fractions: Sequence[float]) -> Critical:
    """Pseudo-critical properties of a mixture (Lee and Kesler's rules, with the exponent ¼ used for eutectic solvents).

    Vij = (Vi^⅓ + Vj^⅓)³ / 8;  Vc = ΣΣ xi xj Vij;  Tc = Vc^−¼ ΣΣ xi xj Vij^¼ √(Ti Tj);  ω = Σ xi ωi;
    Pc = (0.2905 − 0.085 ω) R Tc / Vc. The rules have no boiling point: Tb is the mole-fraction average.

    >>> same = Critical(400.0, 600.0, 40.0, 300.0, 0.5)
    >>> round(lee_kesler([same, same], [0.3, 0.7]).Tc, 6)
    600.0
    """
    parts = list(zip(components, mole_fractions, strict=True))
    volume = weighted_temperature = 0.0
    for first, x in parts:
        for second, y in parts:
            pair_volume = (math.cbrt(first.Vc) + math.cbrt(second.Vc)) ** 3 / 8
            volume += x * y * pair_volume
            weighted_temperature += x * y * pair_volume**0.25 * math.sqrt(first.Tc * second.Tc)
    temperature = weighted_temperature / volume**0.25
    omega = sum(x * part.omega for part, x in parts)
    pressure = (0.2905 - 0.085 * omega) * _GAS_CONSTANT * temperature / volume
    return Critical(sum(x * part.Tb for part, x in parts), temperature, pressure, volume, omega)
