"""Models of a user's own table: trained, compared, tuned and saved."""
