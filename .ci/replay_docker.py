"""Run what the Docker files say, with no engine: `unshare --mount python replay_docker.py INDEX`.

Each stage is a throwaway overlay of this machine's root, which stands in for the base image.
"""

import json
import os
import shlex
import shutil
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from string import Template

import yaml

ROOT = Path(__file__).resolve().parents[1]
_SECONDS_TO_START = 60


class Stage:
    """One FROM of the Dockerfile."""

    def __init__(self, image: str, folder: Path) -> None:
        wanted = (ROOT / ".python-version").read_text().strip()
        assert image == f"python:{wanted}-slim", f"{image} does not follow .python-version"
        self.root, self.directory, self.user = folder / "root", "/", "0"
        self.command: dict[str, list[str]] = {}
        for name in ("root", "upper", "work"):
            (folder / name).mkdir(parents=True)
        layers = f"lowerdir=/,upperdir={folder}/upper,workdir={folder}/work"
        subprocess.run(["mount", "-t", "overlay", "overlay", "-o", layers, self.root], check=True)
        for shared in ("/dev", "/proc", "/sys", "/etc/hosts", "/etc/resolv.conf"):
            subprocess.run(["mount", "--rbind", shared, self.path(shared)], check=True)
        self.path("/image/bin").mkdir(parents=True)
        self.path("/image/bin/python").symlink_to(Path(sys.executable).resolve())
        self.variables = os.environ | {"PATH": "/image/bin:/usr/sbin:/usr/bin:/sbin:/bin"}

    def path(self, inside: str) -> Path:
        return self.root / Path(self.directory, inside).relative_to("/")

    def start(self, *command: str) -> subprocess.Popen[bytes]:
        enter = [shutil.which("chroot"), f"--userspec={self.user}:{self.user}", self.root]
        inside = ["/usr/bin/env", "-C", self.directory, *command]
        return subprocess.Popen([*enter, *inside], env=self.variables)

    def run(self, *command: str) -> None:
        if self.start(*command).wait():
            sys.exit(f"Failed in the image: {shlex.join(command)}")


def build(scratch: Path) -> Stage:
    """Follow the Dockerfile, and return its last stage."""
    stages: dict[str, Stage] = {}
    for line in (ROOT / "docker/Dockerfile").read_text().replace("\\\n", " ").splitlines():
        instruction, _, rest = line.partition(" ")
        match instruction, rest.split():
            case "FROM", [image, *name]:
                stage = Stage(image, scratch / str(len(stages)))
                stages[name[-1] if name else ""] = stage
            case "WORKDIR", [directory]:
                stage.directory = directory
                stage.path(".").mkdir(parents=True, exist_ok=True)
            case "COPY", [".", target]:
                kept = (ROOT / ".dockerignore").read_text().split()
                copy([ROOT / name[1:] for name in kept if name[0] == "!"], stage.path(target))
            case "COPY", [origin, source, target]:
                copy([stages[origin.removeprefix("--from=")].path(source)], stage.path(target))
            case "RUN", _:
                stage.run("sh", "-c", rest)
            case "ENV", pairs:
                for name, value in (pair.split("=", 1) for pair in pairs):
                    stage.variables[name] = Template(value).substitute(stage.variables)
            case "USER", [user]:
                stage.user = user
                stage.variables["HOME"] = "/home/smsfaq"
            case "ENTRYPOINT" | "CMD", _:
                stage.command[instruction] = json.loads(rest)
            case "" | "#" | "EXPOSE", _:
                pass
            case _:
                sys.exit(f"Cannot replay: {line}")
    return stage


def copy(sources: list[Path], target: Path) -> None:
    subprocess.run(["cp", "-a", *sources, target], check=True)


def serve(image: Stage, location: str) -> None:
    """Index, start the service with a gateway on, and wait for its health check."""
    service = yaml.safe_load((ROOT / "docker/compose.yaml").read_text())["services"]["smsfaq"]
    assert service["command"] == image.command["CMD"], "the two start commands differ"
    copy([ROOT / "examples"], image.path("/faq"))
    image.variables |= {
        "SMSFAQ_INDEX": location,
        "SMSFAQ_API_KEY": os.urandom(16).hex(),
        "SMSFAQ_TWILIO_TOKEN": os.urandom(16).hex(),
        "SMSFAQ_PUBLIC_URL": "https://sms.example.org",
        "HF_HUB_OFFLINE": "1",  # the encoder must come with the package
    }
    image.run(*image.command["ENTRYPOINT"], "index", "/faq/faq.csv")
    server = image.start(*image.command["ENTRYPOINT"], *service["command"])
    try:
        deadline = time.monotonic() + _SECONDS_TO_START
        while server.poll() is None and time.monotonic() < deadline:
            time.sleep(5)
            if not image.start(*service["healthcheck"]["test"][1:]).wait():
                print("The image builds, starts and is healthy.")
                return
        sys.exit("The service never became healthy.")
    finally:
        server.terminate()
        server.wait()


if __name__ == "__main__":
    scratch = Path(tempfile.mkdtemp())
    # In memory, so that all of it goes with the mount namespace.
    subprocess.run(["mount", "-t", "tmpfs", "tmpfs", scratch], check=True)
    serve(build(scratch), sys.argv[1])
