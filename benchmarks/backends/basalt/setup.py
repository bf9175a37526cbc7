from pathlib import Path
from skbuild import setup

setup(name="basalt-xpu", version="0.9.0", packages=["basalt"],
      install_requires=Path("requirements.txt").read_text().splitlines())
