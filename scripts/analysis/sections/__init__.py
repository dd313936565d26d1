"""The report's sections. Each takes one run's timings and returns what they support, which may be nothing."""
