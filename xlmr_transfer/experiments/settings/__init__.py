"""The settings of each kind of run, as plain data."""
