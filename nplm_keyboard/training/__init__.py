"""Everything that needs torch. Typing never imports this package."""
