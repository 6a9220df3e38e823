"""A model's file: a zip of one JSON document and NumPy arrays. Nothing in it is ever run."""

import json
import zipfile
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import asdict, fields
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from smsfaq.atomic import replacing
from smsfaq.errors import InputError, SmsFaqError
from smsfaq.pairs.extractor import DocumentFrequencies, Extractor
from smsfaq.pairs.predictors import Kernel, Predictor, Trees, mean_probabilities
from smsfaq.pairs.resources import Resources

FORMAT = 1

_DOCUMENT = "smsfaq-pairs.json"
_KINDS: dict[str, type[Predictor]] = {"Trees": Trees, "Kernel": Kernel}
_MOST_BYTES = 2_000_000_000  # unpacked; set by hand, far above any real model


class ModelParts(NamedTuple):
    """What a model's file holds."""

    extractor: Extractor
    predictors: Sequence[Predictor]
    classes: tuple[int, ...]


def check_replaceable(path: Path) -> None:
    """Refuse a path where a model would overwrite anything but another model."""
    with suppress(OSError, zipfile.BadZipFile):
        if not path.exists() or (path.is_file() and not path.stat().st_size):
            return
        with zipfile.ZipFile(path) as archive:
            if _DOCUMENT in archive.namelist():
                return
    raise InputError(f"{path} is in use and is not a pairs model. Give --model a new file name.")


def write_model(path: Path, parts: ModelParts) -> None:
    """Replace the file in one step."""
    check_replaceable(path)
    document = {
        "format": FORMAT,
        "classes": parts.classes,
        "features": parts.extractor.names,
        "predictors": [type(predictor).__name__ for predictor in parts.predictors],
        "resources": asdict(parts.extractor.resources),
        "frequencies": {name: asdict(f) for name, f in parts.extractor.frequencies.items()},
    }
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        with replacing(path) as file, zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as archive:
            archive.writestr(_DOCUMENT, json.dumps(document))
            for number, predictor in enumerate(parts.predictors):
                for name, array in vars(predictor).items():
                    with archive.open(f"{number}/{name}.npy", "w") as member:
                        np.save(member, array, allow_pickle=False)
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}. Give --model a writable path.") from error


def read_model(path: Path) -> ModelParts:
    """Read a model, and check that it can score."""
    try:
        with zipfile.ZipFile(path) as archive:
            if sum(member.file_size for member in archive.infolist()) > _MOST_BYTES:
                raise ValueError("too large")
            document = json.loads(archive.read(_DOCUMENT))
            if document["format"] > FORMAT:
                raise InputError(f"{path} is from a later smsfaq. Upgrade, or train it again.")
            return _parts(archive, document)
    except SmsFaqError:
        raise
    except OSError as error:
        raise InputError(
            f"{path}: {error.strerror or error}. Give --model a file from 'smsfaq pairs train'."
        ) from error
    except Exception as error:  # zipfile, zlib, json and NumPy share no error class
        raise InputError(
            f"{path} is damaged or is not a pairs model. Make one with 'smsfaq pairs train'."
        ) from error


def _parts(archive: zipfile.ZipFile, document: dict[str, Any]) -> ModelParts:
    predictors = [
        kind(
            *(np.load(archive.open(f"{n}/{f.name}.npy"), allow_pickle=False) for f in fields(kind))
        )
        for n, kind in enumerate(_KINDS[name] for name in document["predictors"])
    ]
    frequencies = {name: DocumentFrequencies(**f) for name, f in document["frequencies"].items()}
    extractor = Extractor(document["features"], Resources(**document["resources"]), frequencies)
    trial = mean_probabilities(predictors, np.zeros((1, len(extractor.names))))
    if trial.shape != (1, len(document["classes"])):
        raise ValueError("the predictors do not fit the classes")
    return ModelParts(extractor, predictors, tuple(document["classes"]))
