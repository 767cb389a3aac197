"""The pour of `pour_peers.py` in other engines: one protocol, and an adapter for each engine."""
