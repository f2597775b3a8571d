"""What dissolves in a liquid: isotherms of gases and vapours, Henry constants and activity coefficients."""
