"""Reading files of labelled pairs."""

import pytest

from smsfaq.errors import InputError
from smsfaq.pairs import Pair, read_pairs

MSRP = "\ufeffQuality\t#1 ID\t#2 ID\t#1 String\t#2 String\r\n"
PARAPHRASER = """<?xml version='1.0' encoding='UTF8'?>
<data>
  <head>
    <title>Corpus</title>
  </head>
  <corpus>
    <paraphrase>
      <value name="id">1</value>
      <value name="text_1">Кот &amp; пёс спят.</value>
      <value name="text_2">«Кот» уснул.</value>
      <value name="class">{}</value>
    </paraphrase>
  </corpus>
</data>"""


def read(tmp_path, name, content):
    (tmp_path / name).write_bytes(content.encode())
    return read_pairs(tmp_path / name)


def test_msrp_has_no_quoting(tmp_path, caplog):
    rows = '1\t7\t8\t"It rained, he said.\tIt poured.\r\n0\t9\t10\tIt is dry."\t"Dry"\r\n'
    assert read(tmp_path, "msr.txt", MSRP + rows) == [
        Pair('"It rained, he said.', "It poured.", 1),
        Pair('It is dry."', '"Dry"', 0),
    ]
    assert not caplog.records


def test_paraphraser_is_graded_even_with_no_negative_pair(tmp_path):
    assert read(tmp_path, "p.xml", PARAPHRASER.format(0)) == [
        Pair("Кот & пёс спят.", "«Кот» уснул.", 0, graded=True)
    ]


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("p.csv", "text1,text2,label\nit rains,it pours,1\n"),
        ("p.csv", "id;Label;Sentence 1;Sentence 2\n7;TRUE;it rains;it pours\n"),
        ("p.csv", "id,qid1,qid2,question1,question2,is_duplicate\n0,1,2,it rains,it pours,1.0\n"),
        ("p.csv", "it rains,it pours,yes\n"),
        ("p.tsv", "1\tit rains\tit pours\n"),
        ("p.jsonl", '{"text_a": "it rains", "text_b": "it pours", "label": 1}\n'),
    ],
)
def test_tables(tmp_path, name, content):
    assert read(tmp_path, name, content) == [Pair("it rains", "it pours", 1)]


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("p.csv", "text1,text2,label\na b,c d,2\n", r"p\.csv, row 2: the label is '2'"),
        ("p.csv", "text1,text2,label\na b,,1\n", r"row 2: the second text is empty"),
        ("p.csv", f"text1,text2,label\n{'a' * 10_001},b,1\n", "row 2: the first text has over"),
        ("p.csv", "text1,text2\na b,c d\n", "Name them text1, text2 and label"),
        ("p.csv", "", "is empty"),
        ("p.txt", MSRP, "has no pairs"),
        ("p.txt", MSRP + "1\t2\t3\tonly one\n", "row 2 has 4 cells"),
        ("p.xml", PARAPHRASER.format("x"), "line 7: the label is 'x'"),
        ("p.xml", PARAPHRASER.format("&"), "line 11: this is not valid XML"),
    ],
)
def test_bad_files_name_the_row(tmp_path, name, content, message):
    with pytest.raises(InputError, match=message):
        read(tmp_path, name, content)
