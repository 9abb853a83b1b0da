"""What the editor tells the person in place of making an edit."""

from discas.core.errors import DiscasError


class RefusedEdit(DiscasError):
    """An edit that cannot be made. Nothing was changed."""
