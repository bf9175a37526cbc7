from . import nn, simple

RULES = {**simple.RULES, **nn.RULES}
