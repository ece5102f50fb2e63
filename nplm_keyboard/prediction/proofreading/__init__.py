"""Finding the errors in finished text: propose other readings, weigh them, and judge."""
