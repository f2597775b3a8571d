"""The report of `train_property`."""

import pandas as pd

from propcast.liquids.property_training import PropertyTraining
from propcast.report import phrases, sections
from propcast.report.document import Report, Section, Table
from propcast.report.palette import labelled
from propcast.report.rounding import number
from propcast.report.traces import heading


def property_report(result: PropertyTraining) -> Report:
    """How well the user's liquids are predicted when each is held out."""
    rows, header, declared = result.rows, result.model.header, result.model.property
    label, unit = labelled(heading(declared.label), declared.unit), declared.unit * (declared.unit != "1")
    verdict = (
        f"Your {rows['material'].nunique():,} liquids, each held out of the fit, are predicted with a mean error of "
        f"{number(result.scores['AARD %'], 3)} %. {100 * rows['inside'].mean():.0f} % of their rows lie inside the "
        f"90 % interval. The model learnt from {result.learnt_from}."
    )
    verdict = "\n".join(filter(None, [verdict, *result.remarks, phrases.USELESS * result.useless]))
    scores = pd.Series(header["scores"]).rename_axis("score").to_frame("value")
    conditions = {"T (K)": rows["T"], "P (MPa)": rows["P"]} if declared.form.with_T else {}
    own_rows = f"Your rows, held out by {result.held_out_by}."
    own_scores = pd.DataFrame(result.scores_by_rows).T.rename_axis("rows")
    parts = [
        Section(
            "Scores",
            [
                Table(own_scores, f"{own_rows} {sections.scores_caption(unit)}"),
                Table(scores, f"The {'public ' * ('public' in rows)}liquids that it learnt from, held out."),
            ],
        ),
        sections.error_section(
            rows["value"], rows["held_out"], label, T=conditions.get("T (K)"), materials=rows["name"],
            title="Errors on held-out liquids", unit=unit,
        ),
        sections.data_section(pd.DataFrame(conditions | {label: rows["value"]})),
    ]  # fmt: skip
    return Report(f"A model of {label}, from {result.source}", verdict, parts, header["credits"])
