"""One scale for how far a rule is believed: a finding's strength, a relation's trust.

The steps only rank evidence, and a verdict's fitted weights say what each is worth. Users' trained
models have such weights too, so the steps don't move.
"""

VERY_LIKELY = 0.9
LIKELY = 0.8
#: From here up, a finding is a conflict in texts that are otherwise alike, whatever the model says.
FIRM = 0.75
PROBABLE = 0.7
PLAUSIBLE = 0.6
#: A weaker finding is reported only if there is no other.
NOTABLE = 0.55
EVEN = 0.5
DOUBTFUL = 0.4
UNLIKELY = 0.35
REMOTE = 0.3
FAINT = 0.2
