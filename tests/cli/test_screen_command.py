import pandas as pd


def test_lists_come_from_names_text_files_and_tables(run, tmp_path):
    (tmp_path / "cations.txt").write_text("\ufeff1,3-dimethylimidazolium\r\n\r\n[C8mim]\r\n", encoding="utf-8")
    (tmp_path / "anions.csv").write_text("price;Anion\n3;NTf2\n2;DCA\n")
    lists = ["--cations", tmp_path / "cations.txt", "--cations", "Pyr14", "--anions", tmp_path / "anions.csv"]
    assert run("screen", "viscosity<50@25C", *lists, "--without", "F", "-o", tmp_path / "out.csv").exit_code == 0
    found = pd.read_csv(tmp_path / "out.csv").material.tolist()
    assert (len(found), found[-1]) == (3, "[C8mim][DCA]")


def test_the_printed_ranking_has_units_intervals_and_status(run):
    header, first = run("screen", "viscosity<50", "--cations", "C2mim", "--anions", "DCA").stdout.splitlines()
    assert "viscosity, mPa·s" in header
    assert first.startswith("[C2mim][DCA]  100%")
    assert first.endswith(") measured")


def test_a_list_is_not_overwritten(run, tmp_path):
    (mine := tmp_path / "mine.csv").write_text("cation\nC2mim\n")
    assert "also an input" in run("screen", "viscosity<50", "--cations", mine, "-o", mine).stderr
    assert mine.read_text() == "cation\nC2mim\n"


def test_a_list_with_commas_prints_each_pair_once(run):
    lists = "--acceptors", "ChCl", "--donors", "glycerol,1,2-propanediol, urea"
    _, *rows = run("screen", "viscosity<200", *lists, "--water", "5%").stdout.splitlines()
    assert len(rows) == 3
    assert all("+ 5 wt% water" in row for row in rows)
