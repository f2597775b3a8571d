"""Users' tables of liquids: the material, the conditions and the measurements of each row."""
