TABLE = {"dimensions": 16, "epochs": 2}
TINY_WORDS = {
    "default": TABLE,
    "skipgram": TABLE,
    "mimick_im": TABLE | {"hidden": 16, "mimic_epochs": 4, "mimic_batch": 64},
    "gwr_im": TABLE
    | {"filters": (8, 16, 16), "highways": 1, "mimic_rate": 0.01, "mimic_batch": 64},
}
