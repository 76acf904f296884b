"""What is stored of a table: its profile, scripts, journal events and hand records."""
