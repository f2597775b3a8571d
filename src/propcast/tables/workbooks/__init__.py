"""Excel and OpenDocument workbooks. Calamine reads their values; a module a format reads how they are shown."""
