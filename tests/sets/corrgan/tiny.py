TINY_GAN = {
    "width": 8,
    "noise": 8,
    "discriminator_widths": (8, 4),
    "pretrain_epochs": 1,
    "epochs": 1,
}


FIXES = {
    "log_odds_bias": True,
    "size_condition": True,
    "warmup_epochs": 2,
    "top_size": True,
    "informed_discriminator": True,
    "moment_weight": 100.0,
}
