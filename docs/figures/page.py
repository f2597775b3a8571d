"""Take page.png, the README's picture of the web page. It needs Playwright, and chromium on PATH."""

import io
import shutil
import threading
from pathlib import Path

from PIL import Image
from playwright.sync_api import sync_playwright

from propcast.web.server import address, listen

server = listen(0)
threading.Thread(target=server.run, daemon=True).start()
with sync_playwright() as playwright:
    browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
    page = browser.new_page(viewport={"width": 1280, "height": 800})
    page.goto(f"{address(server)}?material=[C9mim][DCA]&T=40 °C")
    third_row = page.locator(".chart").nth(4).bounding_box()
    area = {"x": 0, "y": 0, "width": 1280, "height": third_row["y"] + third_row["height"] - 14}
    picture = Image.open(io.BytesIO(page.screenshot(full_page=True, clip=area)))
picture.convert("RGB").quantize(255, Image.Quantize.MAXCOVERAGE).save(Path(__file__).with_suffix(".png"), optimize=True)
