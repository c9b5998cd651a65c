"""Hand the dependency lists in settings.ini to setuptools."""

from configparser import ConfigParser
from pathlib import Path

from setuptools import setup

settings = ConfigParser(interpolation=None)
settings.read(Path(__file__).with_name("settings.ini"), encoding="utf-8")

setup(
    install_requires=settings["package"]["requirements"].strip().splitlines(),
    extras_require={
        name: listed.strip().splitlines() for name, listed in settings["extras"].items()
    },
)
