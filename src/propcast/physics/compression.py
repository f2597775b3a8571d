"""How pressure raises a liquid's density and viscosity above their values at saturation, by corresponding states.

Both take the reduced temperature T/Tc, the reduced pressure (P − Psat)/Pc with Psat small, and the acentric factor.
"""

import numpy as np

from propcast.arrays import Floats

_LUCAS_C = (-0.07921, 2.1616, -13.4040, 44.1706, -84.8291, 96.1209, -59.8127, 15.6719)


def thomson(Tr: Floats, Pr: float, omega: float) -> Floats:
    """ρ/ρsat = 1 / (1 − c ln(1 + Pr/β)) (Thomson, Brobst and Hankinson, 1982).

    The constants are DWSIM's: its β starts from +1, where the paper has −1.

    >>> float(thomson(np.array(0.5), 10.0, 0.3).round(3))
    1.036
    """
    root, last = np.cbrt(1 - Tr), np.exp(4.79594 + 0.250047 * omega + 1.14188 * omega**2)
    beta = np.polynomial.polynomial.polyval(root, (1, -9.070217, 62.45326, -135.1102, last))
    return 1 / (1 - (0.0861488 + 0.0344483 * omega) * np.log1p(Pr / beta))


def lucas(Tr: Floats, Pr: float, omega: float) -> Floats:
    """η/ηsat = (1 + D (Pr/2.118)^A) / (1 + C ω Pr), where A, C and D depend on Tr (Lucas, 1981).

    Methylcyclohexane, 0.68 mPa·s at 300 K, at 500 bar:

    >>> float((0.68 * lucas(np.array(300 / 572.2), 500 / 34.7, 0.236)).round(2))
    1.07
    """
    A = 0.9991 - 4.674e-4 / (1.0523 * Tr**-0.03877 - 1.0513)
    D = 0.3257 / (1.0039 - Tr**2.573) ** 0.2906 - 0.2086
    return (1 + D * (Pr / 2.118) ** A) / (1 + np.polynomial.polynomial.polyval(Tr, _LUCAS_C) * omega * Pr)
