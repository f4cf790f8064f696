"""`evaluate`: stored forecasts beside what happened, the closing market and other forecasters."""
