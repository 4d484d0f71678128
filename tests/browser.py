"""A real browser for the tests of pages: conda-forge's Firefox, which needs no root to install."""

import os
import sys
from contextlib import contextmanager

from selenium.webdriver import Firefox, FirefoxOptions, FirefoxService

from .conda import installed

# The package does not depend on the libraries that its Linux build loads.
_LIBRARIES = ["gtk3", "alsa-lib", "dbus"] if sys.platform == "linux" else []

_WATCHER = """() => {
  window.faults = [];
  addEventListener("error", event => faults.push(event.message ?? "a failed load"), true);
  addEventListener("securitypolicyviolation", event => faults.push(event.blockedURI));
}"""


@contextmanager
def firefox():
    prefix = installed("firefox", ["firefox", "geckodriver", *_LIBRARIES])
    options = FirefoxOptions()
    options.add_argument("-headless")
    options.enable_bidi = True
    # `bin/firefox` is a script, which geckodriver does not take for a browser.
    options.binary_location = str(next(prefix.glob("bin/FirefoxApp/**/firefox")))
    environment = os.environ | {"LD_LIBRARY_PATH": str(prefix / "lib")}
    service = FirefoxService(str(prefix / "bin" / "geckodriver"), env=environment)
    with Firefox(options, service) as driver:
        driver.script.add_preload_script(_WATCHER)
        yield driver


class Page:
    """An HTML file in the browser. If it opens a dialog, the next use of it raises."""

    def __init__(self, driver, path):
        self._driver = driver
        driver.get(path.as_uri())

    def all(self, selector):
        return self._driver.find_elements("css selector", selector)

    def text(self, selector):
        return self.all(selector)[0].text

    def faults(self):
        """Its errors, and whatever else it has asked for."""
        loaded = "performance.getEntriesByType('resource').map(each => each.name)"
        return self._driver.execute_script(f"return [...window.faults, ...{loaded}]")
