"""Bad luck, as opposed to bugs: each message is one plain sentence for the user."""


class UserError(Exception):
    """Something that the user can put right."""


class ModelError(UserError):
    """A model folder is missing, damaged or from a newer version."""


class DocumentError(UserError):
    """A text file cannot be read or written."""


class ProfileError(UserError):
    """The writer's profile cannot be read or changed as asked."""


class TrainingError(UserError):
    """A recipe, corpus or training run cannot give a model."""


class MissingExtraError(UserError):
    """An optional package is not installed."""


def reason(error: Exception) -> str:
    """The cause as a clause, without an error number or a repeat of the path."""
    text = (error.strerror if isinstance(error, OSError) else None) or str(error)
    text = text.strip().partition("\n")[0].rstrip(".")
    return text[:1].lower() + text[1:] if text[1:2].islower() else text
