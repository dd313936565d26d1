"""Turns results folders into charts, reports and comparisons. It knows only the CSV files."""
