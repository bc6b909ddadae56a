"""What `paper` and `medgan` were in format version 1."""

PAPER = {
    "method": "gan",
    "min_count": 1,
    "batch_size": 100,
    "pretrain_epochs": 150,
    "epochs": 1000,
    "keep_every_epochs": 0,
    "two_views": True,
    "correlation_weight": 1.0,
    "width": 128,
    "noise": 128,
    "blocks": 3,
    "discriminator_widths": (256, 128),
    "discriminator_steps": 2,
    "learning_rate": 1e-3,
    "l2": 1e-3,
    "log_odds_bias": False,
    "size_condition": False,
    "warmup_epochs": 0,
    "top_size": False,
    "informed_discriminator": False,
    "moment_weight": 0.0,
}

VERSION_1 = {"paper": PAPER, "medgan": PAPER | {"two_views": False}}
