"""Firefox, driven through Marionette. The `firefox` fixture gives a test a fresh page of the one browser."""

import json
import os
import shutil
import socket
import subprocess
import warnings

import pytest

from tests.support import wait_until

with warnings.catch_warnings(action="ignore"):  # Mozilla's packages use some deprecated modules.
    from marionette_driver import By
    from marionette_driver.geckoinstance import DesktopInstance
    from marionette_driver.keys import Keys
    from marionette_driver.marionette import Marionette

PROGRAM = "firefox-esr"

_PREFERENCES = {
    **DesktopInstance.required_prefs,
    **DesktopInstance.desktop_prefs,
    "marionette.port": 0,
    "ui.prefersReducedMotion": 1,
    # It looks up no name, and whatever is not for loopback goes to a proxy that refuses it.
    "network.dns.disabled": True,
    "network.proxy.type": 1,
    "network.proxy.socks": "127.0.0.1",
    "network.proxy.socks_remote_dns": True,
    "network.proxy.socks5_remote_dns": True,
    "network.proxy.failover_direct": False,
    "network.proxy.allow_bypass": False,
    # Fewer processes, and less work in them.
    "fission.autostart": False,
    "dom.ipc.processCount": 1,
    "dom.ipc.keepProcessesAlive.web": 1,
    "dom.ipc.processPrelaunch.enabled": False,
    "browser.tabs.remote.separatePrivilegedContentProcess": False,
    "browser.newtabpage.enabled": False,
    "browser.newtab.preload": False,
    "extensions.webextensions.remote": False,
    "network.process.enabled": False,
    "gfx.webrender.software": True,
    "layout.frame_rate": 10,
}

_FIND = """const [selector, text] = arguments;
return [...document.querySelectorAll(selector)].find((node) =>
  node.checkVisibility({ visibilityProperty: true }) && node.textContent.includes(text)) ?? null"""
_ERRORS = """const found = Services.console.getMessageArray().filter((each) =>
  each instanceof Ci.nsIScriptError && !(each.flags & (each.warningFlag | each.infoFlag))
    && /^(file|http):/.test(each.sourceName));
Services.console.reset();
return found.map((each) => each.message)"""


class Firefox:
    """A selector means the first visible match that holds `text`, and is waited for."""

    def __init__(self, driver):
        self.driver = driver

    def goto(self, address):
        self.driver.navigate(address)

    def evaluate(self, expression):
        return self.driver.execute_script(f"return {expression}", sandbox=None)

    def find(self, selector, text=""):
        return wait_until(lambda: self.driver.execute_script(_FIND, [selector, text]), 120)

    def text(self, selector):
        return self.find(selector).get_property("innerText")

    def count(self, selector):
        return len(self.driver.find_elements(By.CSS_SELECTOR, selector))

    def click(self, selector, text=""):
        self.find(selector, text).click()

    def type(self, selector, text):
        """A file input takes a path."""
        self.find(selector).send_keys(str(text))

    def press(self, key):
        """A character, or a name in `Keys`, such as ARROW_RIGHT."""
        key = key if len(key) == 1 else getattr(Keys, key)
        self.driver.actions.sequence("key", "keyboard").key_down(key).key_up(key).perform()

    def errors(self):
        """Of the pages' scripts and security policies, since the last call."""
        with self.driver.using_context("chrome"):
            return self.driver.execute_script(_ERRORS)


@pytest.fixture(scope="session")
def running_firefox(tmp_path_factory):
    if not shutil.which(PROGRAM):
        pytest.skip(f"needs {PROGRAM}")
    profile = tmp_path_factory.mktemp("firefox")
    with socket.socket() as refuser, (profile / "log").open("w") as log:
        refuser.bind(("127.0.0.1", 0))
        preferences = {**_PREFERENCES, "network.proxy.socks_port": refuser.getsockname()[1]}
        (profile / "user.js").write_text(
            "".join(f"user_pref({json.dumps(pair)[1:-1]});\n" for pair in preferences.items())
        )
        # Firefox heeds the setting that turns off its remote settings only with this variable.
        environment = {**os.environ, "HOME": str(profile), "MOZ_REMOTE_SETTINGS_DEVTOOLS": "1"}
        flags = ["--headless", "--no-remote", "--marionette", "--remote-allow-system-access"]
        command = [PROGRAM, *flags, "--profile", profile]
        with subprocess.Popen(command, env=environment, stdout=log, stderr=log) as process:
            try:
                told = profile / "MarionetteActivePort"
                port = int(wait_until(lambda: told.exists() and told.read_text(), 120))
                driver = Marionette("127.0.0.1", port)
                driver.start_session()
                yield Firefox(driver)
                driver.delete_session()
            finally:
                process.kill()


@pytest.fixture
def firefox(running_firefox):
    """Every test also fails on a script's error."""
    yield running_firefox
    running_firefox.goto("about:blank")
    assert running_firefox.errors() == []
