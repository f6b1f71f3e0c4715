"""An export's files, into a folder or as a download."""

from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory
from zipfile import ZIP_DEFLATED, ZipFile

from django.http import StreamingHttpResponse
from django.utils import timezone
from django.utils.http import content_disposition_header

from storysite.interactions.exports.formats import File
from storysite.interactions.exports.writers import Spool


def write_folder(files: list[File], folder: Path) -> None:
    """An export that is interrupted leaves no file cut short, and an earlier export as it was."""
    folder.mkdir(parents=True, exist_ok=True)
    with TemporaryDirectory(dir=folder, prefix=".unfinished-") as drafts:
        for number, file in enumerate(files):
            with Path(drafts, str(number)).open("wb") as draft:
                draft.writelines(file.chunks)
        for number, file in enumerate(files):
            (folder / file.name).parent.mkdir(parents=True, exist_ok=True)
            Path(drafts, str(number)).replace(folder / file.name)


def download(files: list[File]) -> StreamingHttpResponse:
    disposition = content_disposition_header(True, f"storysite-log-{timezone.localdate()}.zip")
    headers = {"Content-Disposition": disposition, "Cache-Control": "no-store"}
    return StreamingHttpResponse(
        filter(None, _zipped(files)), content_type="application/zip", headers=headers
    )


def _zipped(files: list[File]) -> Iterator[bytes]:
    spool = Spool()
    with ZipFile(spool, "w", ZIP_DEFLATED, compresslevel=1) as archive:
        for file in files:
            with archive.open(file.name, "w", force_zip64=True) as member:
                for chunk in file.chunks:
                    member.write(chunk)
                    yield spool.drain()
    yield spool.drain()
