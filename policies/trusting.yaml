# trusting: like balanced, but what no rule speaks of goes ahead.
extends: balanced
default: allow
