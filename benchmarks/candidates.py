"""Long lists of ions and DES components, none of them built in, for the timings."""

CATIONS = [
    f"{'C' * a}[{centre}+]({'C' * b})({'C' * c}){arm}"
    for a in range(1, 13)
    for b in range(1, a + 1)
    for c in range(1, b + 1)
    for centre in "NP"
    for arm in ("CC=C", "CCO", "CCOC")
][::2][:1000]
HEADS = ("C(=O)[O-]", "S(=O)(=O)[O-]", "OS(=O)(=O)[O-]", "OP(=O)([O-])OC", "S(=O)(=O)[N-]C#N")
ANIONS = ["C" * n + head for n in range(1, 21) for head in HEADS]
ACCEPTORS = [f"{cation}.[Cl-]" for cation in CATIONS[:200]]
DONORS = ["C" * n + head for n in range(1, 21) for head in ("O", "C(=O)O", "C(N)=O", "C(O)CO", "c1ccc(O)cc1")]
