"""Whether to trust a model: backtests, selection, fairness, drift and the leak check."""
