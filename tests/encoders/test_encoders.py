import shutil

import numpy as np
import onnx
import pytest

from smsfaq import InputError
from smsfaq.encoders import (
    DEFAULT_ENCODER,
    MODEL_FILE,
    TOKENIZER_FILE,
    default_file,
    load_encoder,
)
from smsfaq.readers import read_messages


@pytest.fixture(scope="module")
def texts(examples):
    messages = read_messages(examples / "messages.csv")[:60]
    return [*(message.text for message in messages), "", "営業時間", "word " * 300]


@pytest.fixture(scope="module")
def published(tmp_path_factory):
    """The default model under another checksum, so that it runs on its own graph."""
    folder = tmp_path_factory.mktemp("model")
    model = onnx.load(default_file(MODEL_FILE))
    model.doc_string = "another model"
    (folder / MODEL_FILE).parent.mkdir()
    onnx.save(model, folder / MODEL_FILE)
    shutil.copy(default_file(TOKENIZER_FILE), folder)
    return load_encoder(str(folder))


def test_a_text_is_encoded_alike_alone_and_in_any_batch(texts, published):
    for encoder in (load_encoder(DEFAULT_ENCODER), published):
        for text, together in zip(texts, encoder.encode(texts), strict=True):
            [alone] = encoder.encode([text])
            assert np.array_equal(alone.vector, together.vector)
            assert np.array_equal(alone.binary_codes(), together.binary_codes())


def test_the_own_graph_gives_the_published_graphs_vectors(texts, published):
    pairs = zip(load_encoder(DEFAULT_ENCODER).encode(texts), published.encode(texts), strict=True)
    cosines = [own.vector @ theirs.vector for own, theirs in pairs]
    assert min(cosines) > 0.95
    assert np.mean(cosines) > 0.985


def test_sketches_of_related_words_share_more_bits():
    encoded = load_encoder(DEFAULT_ENCODER).encode(
        ["my car broke", "my truck broke", "my tea broke"]
    )
    car, truck, tea = (one.binary_codes()[1] for one in encoded)
    assert np.bitwise_count(car ^ truck).sum() < 0.8 * np.bitwise_count(car ^ tea).sum()


def test_an_encoder_that_fails_to_load_names_the_cause(tmp_path):
    (tmp_path / MODEL_FILE).parent.mkdir()
    shutil.copy(default_file(MODEL_FILE), tmp_path / MODEL_FILE)
    with pytest.raises(InputError, match=r"FileNotFoundError.*tokenizer\.json") as raised:
        load_encoder(str(tmp_path))
    assert "download" not in str(raised.value)
