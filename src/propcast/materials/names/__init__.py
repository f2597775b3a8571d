"""Names and abbreviations of ions, compounds and mixtures. Every reader returns all that a text can mean."""
