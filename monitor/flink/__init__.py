"""All that is Flink's beyond its file names: its options, the causes of its stalls, and its advice."""
