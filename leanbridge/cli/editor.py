"""The command that the editor commands start."""

from leanbridge.cli.group import leanbridge
lazy from leanbridge.editor.serving import serve


@leanbridge.command(hidden=True)
def editor() -> None:
    """Do one task for the Lean process on standard input and output."""
    serve()
