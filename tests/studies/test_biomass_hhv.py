from propcast.report.document import Table
from propcast.studies import biomass_hhv


def test_quick_run(data):
    report = biomass_hhv.run(quick=True)
    results = next(part for part in report.sections[0].parts if isinstance(part, Table)).frame
    assert 0.7 < results.loc["Final network, 5 folds"].iloc[1] < 0.9
    assert "0.880" in report.verdict
    page = report.html()
    assert all(f"Table {number})" in page for number in range(1, 6))
