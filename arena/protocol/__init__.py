"""HAI messages to lines and back, for both ends, without any I/O."""
