TABLE = {"dimensions": 16, "epochs": 2}
NETWORK = TABLE | {
    "character_dimensions": 8,
    "mimic_epochs": 3,
    "mimic_rate": 0.01,
    "mimic_batch": 64,
}
TINY_WORDS = {
    "default": TABLE | {"rounds": 1},
    "skipgram": TABLE,
    "mimick_im": NETWORK | {"hidden": 16},
    "gwr_im": NETWORK | {"filters": (8, 16, 16), "highways": 1},
}
