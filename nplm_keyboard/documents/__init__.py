"""Opening, saving and recovering the writer's files."""
