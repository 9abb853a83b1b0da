"""`discas convert`."""

from discas.cli import options
from discas.cli.batch_display import watch


def convert(
    inputs: options.Inputs,
    output: options.OptionalFolder = None,
    to: options.ToFormats = None,
    reader: options.FromFormat = None,
    overrides: options.Overrides = None,
    split: options.Split = None,
    encoding: options.Encoding = "utf-8",
    metadata: options.MetadataTable = None,
    workers: options.Workers = None,
    scheduler: options.Scheduler = None,
    resume: options.Resume = False,
    overwrite: options.Overwrite = False,
    prune: options.Prune = False,
    keep_missing: options.KeepMissing = False,
    profile: options.Profile = False,
) -> None:
    """Write documents and their annotations in other formats."""
    from discas import api

    watch(
        lambda progress: api.convert(
            inputs,
            output,
            to=to or (),
            overrides=overrides or (),
            reader=reader,
            split=split,
            encoding=encoding,
            metadata=metadata,
            workers=workers,
            scheduler=scheduler,
            resume=resume,
            overwrite=overwrite,
            prune=prune,
            keep_missing=keep_missing,
            progress=progress,
        ),
        output,
        profile,
    )
