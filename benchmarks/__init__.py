"""Each benchmark measures Rupee beside a peer. Run one with python -m benchmarks.NAME."""
