import pytest

from propcast.tables.reader import read_table


@pytest.mark.parametrize(
    "label",
    ["Average", "mean:", "Std. Dev.", "SD", "± SD", "Mean ± SD", "Mittelwert", "Max", "Average (n=2)", "RSD (%)"],
)
def test_a_statistic_is_no_sample(label):
    table = read_table(f"id,name,C\n1,oak,49\n2,pine,51\n3,{label},1.4".encode())
    assert table.for_fitting().texts(1).tolist() == ["oak", "pine"]
    assert table.numbers(2).bad.tolist() == [False, False, True] and label in table.describe()


@pytest.mark.parametrize(
    "content",
    [
        "name,C\nRH,39\nWS,45\nSD,49",  # rice husk, wheat straw and sawdust
        "name,C\noak,49\nMaxwell coal,70\nmeadow grass,44",
        "name,C,remark\noak,49,\npine,51,average of three",
        "name,kind,C\noak,mean,49\npine,mean,51",
    ],
)
def test_a_sample_is_no_statistic(content):
    assert not read_table(content.encode()).summary_rows


def test_footnotes_below_a_table_are_no_samples():
    table = read_table("name,C\noak,49a\npine,51*\na Mean of three runs,\n*By difference only\nᵇ Not dried".encode())
    assert table.for_fitting().numbers(1).values.tolist() == [49, 51]


def test_summary_rows_stay_in_the_output_and_are_no_failure(run):
    result = run("predict", "--table", "-", "--property", "density", input="material,T\nreline,300\nAverage,300\nSD,0")
    assert result.exit_code == 0 and "1 of 1 rows predicted." in result.stderr
    assert result.stdout.splitlines()[2].startswith("Average,300,,,")
