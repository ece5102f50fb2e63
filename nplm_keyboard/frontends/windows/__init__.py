"""The floating assistant: a tray program that offers our list in other Windows programs."""
