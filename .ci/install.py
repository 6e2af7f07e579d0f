"""Install the development extras with uv, which is several times quicker than pip.

uv reads none of pip's configuration, so this passes on where the machine keeps its packages.
Run it with the Python of the environment to fill.
"""

import ast
import os
import subprocess
import sys

PIP = [sys.executable, "-m", "pip"]
PLACES = ("index-url", "extra-index-url", "find-links", "constraint")


def pip_settings() -> dict[str, str]:
    listing = subprocess.run([*PIP, "config", "list"], check=True, capture_output=True, text=True)
    found = dict(line.split("=", 1) for line in listing.stdout.splitlines())
    return {
        name.removeprefix(section): ast.literal_eval(value)
        for section in ("global.", "install.", ":env:.")  # The later wins, as in pip.
        for name, value in found.items()
        if name.startswith(section)
    }


def main() -> None:
    settings = pip_settings()
    if "cert" in settings:
        os.environ["SSL_CERT_FILE"] = settings["cert"]
    places = [f"--{name}={each}" for name in PLACES for each in settings.get(name, "").split()]
    subprocess.run([*PIP, "install", "--quiet", "uv"], check=True)
    uv = [sys.executable, "-m", "uv", "pip", "install", "--quiet", f"--python={sys.executable}"]
    # pip's way with several indexes: the best version on any of them.
    subprocess.run(
        [*uv, "--index-strategy=unsafe-best-match", *places, "--editable", ".[dev]"], check=True
    )


if __name__ == "__main__":
    main()
