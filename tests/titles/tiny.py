TINY_TITLES = {"dimensions": 32, "batch_size": 32}
