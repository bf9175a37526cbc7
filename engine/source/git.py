"""Shallow clones. No text from a user or a pack reaches a shell, or is taken as an option."""

from __future__ import annotations

import os
import re
from pathlib import Path

from rulecheck.dsl.errors import RulecheckError

_URL = re.compile(r"(?:git\+)?((?:https?|ssh|git|file)://\S.*|\w[\w.-]*@\w[\w.-]*:.+)")
_REF = re.compile(r"\w[\w./+-]*")
_HASH = re.compile(r"[0-9a-fA-F]{4,64}")
_CLONE_SECONDS = 900


def split_url(text: str) -> tuple[str, str | None, str | None] | None:
    """`URL[@REF][#subdirectory=FOLDER]`, as pip writes it. None if the text is no git URL."""
    found = _URL.fullmatch(text)
    if not found:
        return None
    url, _, fragment = found[1].partition("#")
    head, at, ref = url.rpartition("@")
    has_ref = bool(at) and ("/" in head.partition("://")[2] or (":" in head and "://" not in head))
    return head if has_ref else url, ref if has_ref else None, _subdirectory(fragment)


def _subdirectory(fragment: str) -> str | None:
    """The folder may stand alone, as in `#packs/house`. pip's `egg=NAME` says nothing that matters here."""
    parts = re.split(r"&(?=(?:egg|subdirectory)=)", fragment)
    return next((part.removeprefix("subdirectory=") for part in parts if not part.startswith("egg=")), None) or None


def without_credentials(text: str) -> str:
    """An SSH user name stays, because it is no secret and the URL needs it."""
    return re.sub(r"(https?://)[^/\s]+@|(://[^/:@\s]+):[^/\s]*(?=@)", r"\1\2", text)


def clone(url: str, ref: str | None, folder: Path) -> str:
    """Checks one commit out into a new folder, and returns its hash."""
    if not _URL.fullmatch(url) or (ref is not None and not _REF.fullmatch(ref)):
        raise RulecheckError(
            f"`{without_credentials(url)}{f'@{ref}' if ref else ''}` is not a git URL with a plain ref"
        )
    folder.mkdir(parents=True, exist_ok=True)
    _git(url, folder, "init", "--quiet")
    _git(url, folder, "checkout", "--quiet", "--detach", _fetch(url, ref or "HEAD", folder))
    return _git(url, folder, "rev-parse", "HEAD")


def _fetch(url: str, ref: str, folder: Path) -> str:
    """Returns a name for the commit."""
    try:
        _git(url, folder, "fetch", "--quiet", "--depth", "1", "--no-tags", "--", url, ref)
    except RulecheckError:
        if not _HASH.fullmatch(ref):
            raise
    else:
        return "FETCH_HEAD"
    # A server cannot be asked for a short hash, so it is looked up in the whole history.
    _git(url, folder, "fetch", "--quiet", "--tags", "--", url, "+refs/heads/*:refs/remotes/origin/*")
    try:
        return _git(url, folder, "rev-parse", "--verify", f"{ref}^{{commit}}")
    except RulecheckError:
        raise RulecheckError(f"{without_credentials(url)} has no branch, tag or single commit `{ref}`") from None


def _git(url: str, folder: Path, *arguments: str) -> str:
    import subprocess

    # Inside a git hook, these would point git at the user's own repository.
    inherited = {
        name: value for name, value in os.environ.items() if name not in ("GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE")
    }
    environment = inherited | {
        "GIT_TERMINAL_PROMPT": "0",
        "GIT_LFS_SKIP_SMUDGE": "1",
        "GIT_ALLOW_PROTOCOL": "file:git:http:https:ssh",
    }
    shown = without_credentials(url)
    try:
        run = subprocess.run(
            ["git", *arguments],
            cwd=folder,
            env=environment,
            stdin=subprocess.DEVNULL,
            capture_output=True,
            timeout=_CLONE_SECONDS,
        )
    except FileNotFoundError:
        raise RulecheckError(f"cannot clone {shown}: git is not installed") from None
    except subprocess.TimeoutExpired:
        raise RulecheckError(f"cannot clone {shown}: git took more than {_CLONE_SECONDS} s") from None
    if run.returncode:
        reason = " ".join(run.stderr.decode("utf-8", "replace").split())
        raise RulecheckError(f"cannot clone {shown}. git says: {without_credentials(reason)}")
    return run.stdout.decode().strip()
