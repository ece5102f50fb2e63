"""Fine-tuning on the writer's text, in a process of its own."""
