"""Headless Chromium, for the page's tests and the README's screenshot."""

import shutil
from functools import partial

from selenium import webdriver
from selenium.webdriver.support.wait import WebDriverWait

BROWSER = next(filter(None, map(shutil.which, ("chromium", "chromium-browser"))), None)
DRIVER = shutil.which("chromedriver")
_FLAGS = (
    "--headless=new",
    # Its sandbox won't start as root or in most containers, and it opens only our own pages.
    "--no-sandbox",
    "--disable-dev-shm-usage",
    "--disable-gpu",
    "--hide-scrollbars",
    "--no-proxy-server",
    "--disable-background-networking",
    "--disable-component-update",
    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
)


class Browser(webdriver.Chrome):
    def __init__(self):
        options = webdriver.ChromeOptions()
        options.binary_location = BROWSER
        options.set_capability("goog:loggingPrefs", {"browser": "ALL"})
        for flag in _FLAGS:
            options.add_argument(flag)
        # Given the driver's path, Selenium downloads and reports nothing.
        super().__init__(options, webdriver.ChromeService(DRIVER))

    def get(self, url):
        self._load(partial(super().get, url))

    def refresh(self):
        self._load(super().refresh)

    def _load(self, navigate):
        """On a busy machine the driver may return before the page's scripts have run."""
        earlier = self.execute_script("return performance.timeOrigin")
        navigate()
        self.until(f"document.readyState == 'complete' && performance.timeOrigin != {earlier!r}")

    def until(self, condition):
        WebDriverWait(self, 60, 0.05).until(lambda _: self.execute_script(f"return {condition}"))

    def resize(self, width, height):
        size = {"width": width, "height": height, "deviceScaleFactor": 1, "mobile": False}
        self.execute_cdp_cmd("Emulation.setDeviceMetricsOverride", size)

    def one(self, selector):
        return self.find_element("css selector", selector)

    def all(self, selector):
        return self.find_elements("css selector", selector)

    def texts(self, selector):
        return self.execute_script(
            "return [...document.querySelectorAll(arguments[0])].map(node => node.textContent)",
            selector,
        )

    def boxes(self, selector):
        """Where each element that is displayed stands in the window."""
        return self.execute_script(
            """return [...document.querySelectorAll(arguments[0])]
                .filter(node => node.checkVisibility())
                .map(node => node.getBoundingClientRect().toJSON())""",
            selector,
        )

    def wait_for(self, selector):
        return WebDriverWait(self, 60, 0.05).until(lambda _: self.all(selector))

    def fill(self, view, **fields):
        """Open a tab and fill its form, as pasting would."""
        self.execute_script(
            """const [view, fields] = arguments, form = document.querySelector(`#${view} form`);
            document.getElementById(`${view}-tab`).click();
            for (const [name, value] of Object.entries(fields)) {
                form.elements[name].value = value;
                form.elements[name].dispatchEvent(new Event("input", { bubbles: true }));
            }""",
            *(view, fields),
        )

    def submit(self, view, **fields):
        self.fill(view, **fields)
        self.execute_script("document.querySelector(arguments[0]).requestSubmit()", f"#{view} form")
        self.wait_for_result()

    def press(self, label):
        """Click the open tab's button with these words."""
        self.find_element("xpath", f'//section[not(@hidden)]//button[.="{label}"]').click()

    def try_example(self, name):
        self.press(name)
        self.wait_for_result()

    def wait_for_result(self):
        self.wait_for("[role=tabpanel]:not([hidden]) .result[aria-busy=false]")
