"""Debian's Firefox and WebKit, driven through WebDriver. Every call here blocks."""

import os
import subprocess
from contextlib import contextmanager

from selenium import webdriver
from selenium.common.exceptions import StaleElementReferenceException
from selenium.webdriver.common.actions.action_builder import ActionBuilder
from selenium.webdriver.common.actions.pointer_input import PointerInput
from selenium.webdriver.common.by import By
from selenium.webdriver.support.wait import WebDriverWait

from tests.browser.clicking import PATIENCE_MS
from tests.needs import need_program


@contextmanager
def firefox():
    options = webdriver.FirefoxOptions()
    options.binary_location = need_program("firefox-esr", "firefox")
    options.add_argument("-headless")
    options.set_preference("intl.accept_languages", "en-GB")
    options.set_preference("ui.prefersReducedMotion", 1)
    # The tests use numeric addresses, and Firefox's own services are to be left in peace.
    options.set_preference("network.dns.disabled", True)
    # Given the driver's path, Selenium downloads nothing.
    service = webdriver.FirefoxService(need_program("geckodriver"))
    with webdriver.Firefox(options, service) as driver:
        yield Page(driver, "touch")


@contextmanager
def webkit():
    path = need_program("WebKitWebDriver")
    with _virtual_display() as display:
        environment = os.environ | {
            "DISPLAY": display,
            "GDK_BACKEND": "x11",
            "LANGUAGE": "en_GB",
            "WEBKIT_DISABLE_COMPOSITING_MODE": "1",  # Xvfb has no GPU, and emulating one is slow
        }
        service = webdriver.WebKitGTKService(path, env=environment)
        with webdriver.WebKitGTK(webdriver.WebKitGTKOptions(), service) as driver:
            yield Page(driver, "mouse")  # WebKitGTK's driver has no touch


@contextmanager
def _virtual_display():
    command = [need_program("Xvfb"), "-displayfd", "1", "-screen", "0", "1280x900x24"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as xvfb:
        try:
            yield f":{int(xvfb.stdout.readline())}"
        finally:
            xvfb.terminate()


class Page:
    def __init__(self, driver, pointer):
        self.driver, self._pointer = driver, pointer
        self._wait = WebDriverWait(
            driver, PATIENCE_MS / 1000, 0.02, [StaleElementReferenceException]
        )
        driver.set_window_size(1100, 800)

    def find(self, selector):
        """Waits until there is such an element."""
        return self._wait.until(
            lambda driver: driver.find_elements(By.CSS_SELECTOR, selector), f"no {selector}"
        )[0]

    def text(self, selector):
        return self.find(selector).get_property("textContent")

    def tap(self, selector):
        with self._gesture() as pointer:
            pointer.move_to_location(*self._spot(selector)).pointer_down().pointer_up()

    def drag(self, selector, onto):
        (x, y), (to_x, to_y) = self._spot(selector), self._spot(onto)
        with self._gesture() as pointer:
            pointer.move_to_location(x, y).pointer_down()
            pointer.move_to_location((x + to_x) // 2, (y + to_y) // 2 - 20)
            pointer.move_to_location(to_x, to_y).pointer_up()

    def play(self, move):
        if move == "draw":
            self.tap("button.stock")
        else:
            for name in move.split("+"):
                self.tap(card(name))

    def _spot(self, selector):
        """Near the left edge, which a fan leaves showing, once the element has come to rest."""
        script = """
            const element = document.querySelector(arguments[0]);
            if (!element || element.getAnimations().length) return null;
            const { left, top } = element.getBoundingClientRect();
            const spot = [Math.round(left + 14), Math.round(top + 20)];
            return element.contains(document.elementFromPoint(...spot)) ? spot : null;"""
        return self._wait.until(
            lambda driver: driver.execute_script(script, selector), f"cannot reach {selector}"
        )

    @contextmanager
    def _gesture(self):
        source = PointerInput(self._pointer, self._pointer)
        actions = ActionBuilder(self.driver, mouse=source, duration=0)
        yield actions.pointer_action
        actions.perform()


def card(name):
    return f"button.playable[data-card='{name}']"
