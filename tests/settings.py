"""The real settings, in a data folder that is thrown away."""

import atexit
import os
import shutil
import tempfile

os.environ["STORYSITE_HOME"] = tempfile.mkdtemp(prefix="storysite-tests-")
os.environ["STORYSITE_ANON_RATE"] = "1000000/minute"
atexit.register(shutil.rmtree, os.environ["STORYSITE_HOME"], ignore_errors=True)

from storysite.settings import *
from storysite.settings import DATABASES, STORYSITE_HOME

PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]
LANGUAGE_CODE = "en"
if "sqlite" in DATABASES["default"]["ENGINE"]:
    # A file, so that a live server's threads get connections of their own.
    DATABASES["default"]["TEST"] = {"NAME": str(STORYSITE_HOME / "test.sqlite3")}
    DATABASES["default"]["OPTIONS"]["init_command"] += "; PRAGMA synchronous=OFF"
DATABASES["default"]["CONN_MAX_AGE"] = 0
