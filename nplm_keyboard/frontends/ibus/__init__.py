"""The Linux input method: an IBus engine, in pure Python."""
