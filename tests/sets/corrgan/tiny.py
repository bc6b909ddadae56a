TINY_GAN = {
    "width": 8,
    "noise": 8,
    "hidden": 8,
    "discriminator_widths": (8, 4),
    "pretrain_epochs": 1,
    "epochs": 1,
}
