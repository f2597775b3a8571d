"""One module per page. Each parses a form, calls the library and shows the answer."""
