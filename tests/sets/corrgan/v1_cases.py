"""The stored runs in the folder v1. The first release's code made them: never make them again.

Each was interrupted in its adversarial phase, so resuming it takes real steps. recorded.json has
what that release answered once it had finished them. The models are what it saved then.
v1/mnist is a finished experiment of that release, on made-up digits.
"""

TINY = {"width": 4, "noise": 4, "blocks": 2, "discriminator_widths": (4, 2), "batch_size": 20}
SCHEDULE = {"pretrain_epochs": 2, "epochs": 4}
FIXES = {
    "log_odds_bias": True,
    "size_condition": True,
    "warmup_epochs": 2,
    "top_size": True,
    "informed_discriminator": True,
    "moment_weight": 100.0,
}
CASES = {
    "paper": {"preset": "paper", "labels": "label", "settings": TINY | SCHEDULE | FIXES},
    "medgan": {"preset": "medgan", "settings": TINY | SCHEDULE},
}
