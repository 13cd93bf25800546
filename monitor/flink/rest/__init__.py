"""A read-only client for the REST APIs of Flink and of YARN."""
