"""Make the README's picture of the page, docs/page.png. It needs chromium and chromedriver."""

import io
import sys
from pathlib import Path

from PIL import Image

import samesense

ROOT = Path(__file__).parents[1]
WIDTH = 980


def main() -> None:
    sys.path.insert(0, str(ROOT / "tests"))
    from browser import Browser
    from serving import running

    with running({"default": samesense.load()}) as server, Browser() as browser:
        browser.resize(WIDTH, 1200)
        browser.get(server.url)
        browser.try_example("A changed date")
        browser.wait_for(".diagram path")
        height = round(browser.one("body").rect["height"])
        picture = Image.open(io.BytesIO(browser.get_screenshot_as_png())).convert("RGB")
    # A palette makes the file a third of the size.
    small = picture.crop((0, 0, WIDTH, height)).quantize(
        256, Image.Quantize.MAXCOVERAGE, dither=Image.Dither.NONE
    )
    small.save(ROOT / "docs" / "page.png", optimize=True)


if __name__ == "__main__":
    main()
