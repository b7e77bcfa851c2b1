"""Pictures of pages, read by text recognition. It needs the extra `ocr`."""

import io
import math
import os
from functools import cache
from importlib.util import find_spec
from pathlib import Path
from statistics import median
from typing import Any

from attrs import evolve
from PIL import Image, ImageOps, ImageSequence

from orkeon.driver.extras import install_command
from orkeon.grammar.texts import Wording
from orkeon.runtime.data.grids import joined
from orkeon.runtime.data.limits import Unreadable, require_scanned_pages
from orkeon.runtime.data.readers.page_lines import Box, lines_of
from orkeon.runtime.data.readers.page_tables import PageReader, whole_tables
from orkeon.runtime.data.values import Document

RECOGNISED = "[text recognised from a scan: letters and figures may be misread]"

# An A4 page at 150 dots an inch.
_LONGEST_SIDE = 1760
# The recogniser's confidence in a page that is the right way up, and the least for a word to be kept.
_SURE = 0.9
_LEGIBLE = 0.6


def is_installed() -> bool:
    return all(find_spec(package) for package in ("rapidocr", "onnxruntime"))


def missing_extra() -> str:
    return Wording("refusals.needs_ocr", command=install_command("ocr"))


def read(name: str, data: bytes) -> Document:
    reader = PageReader(name)
    with Image.open(io.BytesIO(data), formats=["PNG", "JPEG", "TIFF", "BMP", "WEBP"]) as file:
        if not is_installed():
            raise Unreadable(Wording("refusals.it", fault=missing_extra()))
        if file.format == "TIFF":
            require_scanned_pages(getattr(file, "n_frames", 1))
        frames = ImageSequence.Iterator(file) if file.format == "TIFF" else [file]
        pages = [_recognised(ImageOps.exif_transpose(frame), reader) for frame in frames]
    document = joined(whole_tables(pages))
    if not document.text:
        raise Unreadable(Wording("refusals.nothing_recognised"))
    return evolve(document, gaps=tuple(Wording("refusals.it", fault=gap) for gap in document.gaps))


def pdf_page(data: bytes, index: int, reader: PageReader) -> Document:
    import pypdfium2

    with pypdfium2.PdfDocument(data) as file:
        file.init_forms()
        page = file[index]
        return _recognised(page.render(scale=_LONGEST_SIDE / max(page.get_size())).to_pil(), reader)


def _recognised(picture: Image.Image, reader: PageReader) -> Document:
    picture.thumbnail((_LONGEST_SIDE, _LONGEST_SIDE))
    paper = Image.new("RGBA", picture.size, "white")
    picture = Image.alpha_composite(paper, picture.convert("RGBA")).convert("RGB")
    best: list[tuple[Any, str, float]] = []
    for turn in (0, 180, 90, 270):
        result = _engine()(picture.rotate(turn, expand=True))
        if not getattr(result, "txts", None):
            break
        found = list(zip(result.boxes.tolist(), result.txts, result.scores, strict=True))
        best = max(best, found, key=_confidence) if best else found
        if _confidence(best) > _SURE:
            break
    legible = [(corners, text.strip()) for corners, text, score in best if score >= _LEGIBLE and text.strip()]
    if not legible:
        is_blank = not best and ImageOps.grayscale(picture).getextrema()[0] > 128  # type: ignore[operator]
        return Document("", gaps=() if is_blank else (Wording("refusals.illegible"),))
    document = reader.read(lines_of(_straightened(legible)))
    # One stray sign is a speck or a logo.
    doubtful = sum(score < _LEGIBLE and len(text) > 2 for _, text, score in best)
    gaps = (Wording("refusals.unclear"),) if doubtful else ()
    return evolve(document, text=f"{RECOGNISED}\n{document.text}", gaps=gaps, recognised=True)


def _confidence(found: list[tuple[Any, str, float]]) -> float:
    """Text that runs down the page is recognised too, but its rows would be taken for columns."""
    scores = [
        score if math.dist(corners[0], corners[1]) * 1.5 > math.dist(corners[0], corners[3]) else 0
        for corners, _, score in found
    ]
    widths = [
        max(math.dist(corners[0], corners[1]), math.dist(corners[0], corners[3])) for corners, _, _ in found
    ]
    return sum(score * width for score, width in zip(scores, widths, strict=True)) / sum(widths)


def _straightened(found: list[tuple[Any, str]]) -> list[Box]:
    """A sheet lies askew on the glass, and a row's last figure must not slip to the next row."""
    longest = sorted((corners for corners, _ in found), key=lambda corners: corners[0][0] - corners[1][0])
    angle = median(math.atan2(b[1] - a[1], b[0] - a[0]) for a, b, _, _ in longest[: len(longest) // 4 + 1])
    cos, sin = math.cos(angle), math.sin(angle)
    boxes = []
    for corners, text in found:
        across = [x * cos + y * sin for x, y in corners]
        middle = sum(y * cos - x * sin for x, y in corners) / 4
        # The recogniser leaves a margin round the letters.
        height = math.dist(corners[0], corners[3]) * 0.7
        margin = min(height, max(across) - min(across)) / 4
        boxes.append(
            Box(text, min(across) + margin, max(across) - margin, middle - height / 2, middle + height / 2)
        )
    return boxes


@cache
def _engine() -> Any:
    # Otherwise the library reports its use to its maker.
    os.environ["ORT_DISABLE_TELEMETRY"] = "1"
    import onnxruntime
    import rapidocr

    onnxruntime.disable_telemetry_events()
    settings = {"Global.log_level": "critical", "Global.use_cls": False, "Global.text_score": 0.0}
    settings |= {"Det.limit_type": "max", "Det.limit_side_len": _LONGEST_SIDE}
    # Wider boxes would run neighbouring cells together.
    settings |= {"Det.use_dilation": False}
    # One thread is no slower on a busy machine, where several wait for each other.
    settings |= {"EngineConfig.onnxruntime.intra_op_num_threads": 1}
    # Given the models of its own package by path, it downloads none.
    for stage in ("Det", "Cls", "Rec"):
        models = sorted(Path(rapidocr.__file__).with_name("models").glob(f"*_{stage.lower()}_*.onnx"))
        if not models:
            raise Unreadable(Wording("refusals.ocr_incomplete", command=install_command("ocr")))
        settings[f"{stage}.model_path"] = str(models[-1])
    return rapidocr.RapidOCR(params=settings)
