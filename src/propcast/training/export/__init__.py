"""A trained model for use without propcast: as code, as equations, as a spreadsheet, or as a table of weights."""
