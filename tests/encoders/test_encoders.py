import shutil

import numpy as np
import onnx
import pytest

from smsfaq import Entry, Index, InputError, LabelledMessage, StoreError
from smsfaq.encoders import (
    DEFAULT_ENCODER,
    MODEL_FILE,
    SHIPPED_FOLDER,
    TOKENIZER_FILE,
    encoder_name,
    load_encoder,
)
from smsfaq.encoders.minilm import MINILM, minilm_file
from smsfaq.readers import read_messages


@pytest.fixture(scope="module")
def texts(examples):
    messages = read_messages(examples / "messages.csv")[:60]
    return [*(message.text for message in messages), "", "営業時間", "word " * 300]


def test_a_text_is_encoded_alike_alone_and_in_any_batch(texts):
    for encoder in map(load_encoder, (DEFAULT_ENCODER, MINILM)):
        for text, together in zip(texts, encoder.encode(texts), strict=True):
            [alone] = encoder.encode([text])
            assert np.array_equal(alone.vector, together.vector)
            assert np.array_equal(alone.binary_codes(), together.binary_codes())


def test_a_name_means_the_same_beside_a_folder_called_smsfaq(tmp_path, monkeypatch):
    (tmp_path / "smsfaq").mkdir()
    monkeypatch.chdir(tmp_path)
    assert list(map(encoder_name, ["smsfaq", "all-MiniLM-L6-v2"])) == [DEFAULT_ENCODER, MINILM]


def test_binary_codes_of_related_words_share_more_bits():
    encoded = load_encoder(DEFAULT_ENCODER).encode(
        ["my car broke", "my vehicle broke", "my tea broke"]
    )
    car, vehicle, tea = (one.binary_codes()[1] for one in encoded)
    assert np.bitwise_count(car ^ vehicle).sum() < 0.8 * np.bitwise_count(car ^ tea).sum()


def test_an_encoder_that_fails_to_load_names_the_cause(tmp_path):
    (tmp_path / MODEL_FILE).parent.mkdir()
    shutil.copy(SHIPPED_FOLDER / MODEL_FILE, tmp_path / MODEL_FILE)
    with pytest.raises(InputError, match=r"FileNotFoundError.*tokenizer\.json") as raised:
        load_encoder(str(tmp_path))
    assert "download" not in str(raised.value)


def test_an_encoder_with_other_weights_is_refused_until_the_index_is_rebuilt(tmp_path):
    folder, place = tmp_path / "model", tmp_path / "index"
    (folder / MODEL_FILE).parent.mkdir(parents=True)
    for name in (MODEL_FILE, TOKENIZER_FILE):
        shutil.copy(minilm_file(name), folder / name)
    faq = [Entry("hours", ("When are you open?",), "8 to 5.")]
    Index.build(faq, place, encoder=str(folder))
    assert Index.build(faq, place).report.encoded == 0

    # The change is so slight that the vectors stay almost the same.
    model = onnx.load(folder / MODEL_FILE)
    bias = next(one for one in model.graph.initializer if one.name.endswith("LayerNorm.bias"))
    bias.CopyFrom(onnx.numpy_helper.from_array(onnx.numpy_helper.to_array(bias) + 1e-3, bias.name))
    (folder / MODEL_FILE).unlink()
    onnx.save(model, folder / MODEL_FILE)
    load_encoder.cache_clear()
    with pytest.raises(StoreError, match="has changed"):
        Index.open(place).ask("when r u open")
    with pytest.raises(StoreError, match="has changed"):
        Index.open(place).train([LabelledMessage("1", "opening times", ("hours",))])
    assert Index.build(faq, place).report.encoded > 0
    assert Index.open(place).ask("when r u open").matches[0].id == "hours"
