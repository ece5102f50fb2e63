"""The Qt editor: events in, pixels out."""
