"""`report`: a static site of the newest forecasts, which needs no network."""
