"""The default method: a classifier over sums of word, bigram and character n-gram vectors."""
