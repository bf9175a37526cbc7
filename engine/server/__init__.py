"""The language server. `protocol.py` speaks to the editor, and the processes of `worker.py` do the reviews."""
