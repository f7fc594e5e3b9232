"""Running text becomes a flag for each common word, and names and addresses do not."""

import json

import numpy as np
import pandas as pd
import pytest
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.naive_bayes import BernoulliNB

import pokeclass
from pokeclass.learn import size
from pokeclass.table.coded import Coded
from pokeclass.table.describing import describe, survey_of
from pokeclass.table.kinds import Words
from pokeclass.table.kinds.word_bags import Bags
from pokeclass.table.rows import Table

USUAL = ["the", "a", "you", "to", "now", "call", "me", "see", "at", "is", "we", "can", "go", "on"]
OWN = {"ham": ["home", "lunch", "later"], "spam": ["free", "prize", "win"]}


def messages(rows=200, usual=USUAL, own=OWN, space=" ", length=6, seed=0):
    generator, labels = np.random.default_rng(seed), np.resize(list(own), rows)
    words = ([*generator.choice(usual, length), generator.choice(own[y])] for y in labels)
    return pd.DataFrame({"text": list(map(space.join, words)), "y": labels})


def many_words(count):
    letters = np.random.default_rng(count).choice(list("abcdefghij"), (count, 7))
    return list(map("".join, letters))


def trained(rows, **options):
    return pokeclass.train(data=rows, label="y", **{"model": "naive-bayes"} | options)


def is_words(cells):
    coded = Coded.of(list(cells))
    rows = Table("t.csv", np.arange(len(coded)) + 2, {"own:c": coded})
    return isinstance(describe(survey_of(rows, "own:c", "c")), Words)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Free, FREE prize!", "free prize"),
        ("Don\u2019t 'go'", "don't go"),
        ("£5 on 09061701461 🎉", "£ 5 on ########### 🎉"),
        ("cafe\u0301 Café Straße", "café strasse"),
        ("免费领取iPhone。好", "免费 费领 领取 iphone 好"),
        ("हिन्दी में लिखें", "हिन्दी में लिखें"),
        ("ที่นี่ดี", "ที่นี่ นี่ดี"),
        ("a\0b ]^\\-", "a b"),
        ("...", ""),
    ],
)
def test_a_text_is_cut_into_words_whatever_stands_beside_it(text, expected):
    bags = Bags.of(["其他 other", text, "words 文字"])
    words = [list(bags.numbers)[number] for number in bags.words_in(np.array([1]))[1]]
    assert sorted(words) == sorted(expected.split())


@pytest.mark.parametrize("style", [str, str.upper, str.title, str.capitalize])
def test_sentences_are_words_in_any_case(style):
    assert is_words(map(style, messages()["text"]))


@pytest.mark.parametrize(
    "pattern",
    [
        "{0}, Mr. {1} Henry",
        "{0} van der {1}",
        "{2} North {0} Street Apt. 4, Port {1}, IL 62704",
        "{2} rue de la {0}",
        "STON/O2. {2}",
        "https://example.org/the/{0}/of/{1}/{2}",
        "北京市朝阳区建国门外大街{2}号",
    ],
)
def test_names_addresses_and_codes_are_not_words(pattern):
    names = list(map(str.title, many_words(100)))
    assert not is_words(pattern.format(name, names[n - 1], n) for n, name in enumerate(names))


def test_a_few_long_phrases_stay_a_category():
    assert not is_words(list(messages(5)["text"]) * 20)


def test_the_option_reads_any_column_as_words():
    rows = pd.DataFrame({"name": [f"{t}. N{n}" for n, t in enumerate(["Mr", "Mrs"] * 30)]})
    report = trained(rows.assign(y=["m", "f"] * 30), words="name")
    assert set(report.classifier.encoder.features[0].vocabulary) == {"mr", "mrs"}
    assert report.test.accuracy == 1


def test_the_option_needs_some_word():
    with pytest.raises(pokeclass.PokeclassError, match='No training row has a word in "text"'):
        trained(messages().assign(text=["...", "!"] * 100), words="text")


def test_naive_bayes_on_words_is_scikit_learns():
    rows, asked = messages(usual=many_words(300)), messages(20, many_words(300), seed=1)
    model = trained(rows, split=None, tune=False, smoothing=1).classifier
    counter = CountVectorizer(min_df=2)
    peer = BernoulliNB().fit(counter.fit_transform(rows["text"]), rows["y"])
    assert sorted(model.encoder.features[0].vocabulary) == list(counter.get_feature_names_out())
    later = Table("", np.arange(20), {"own:text": Coded.of(list(asked["text"]))})
    expected = peer.predict_joint_log_proba(counter.transform(asked["text"]))
    assert model.scores(model.parse(later)) == pytest.approx(expected)


def test_words_come_from_a_fits_own_rows(monkeypatch):
    rows, learn, found = messages().assign(t=np.arange(200) // 10), Words.learn, []
    rows.loc[150:, "text"] += " tested"
    rows.loc[:1, "text"] += " twice"
    monkeypatch.setattr(Words, "learn", lambda *a: found.append(learn(*a)) or found[-1])
    trained(rows, split="t=15", features="text", cv=3)
    assert not any("tested" in words.vocabulary for words in found)
    assert {"twice" in words.vocabulary for words in found} == {True, False}


def test_text_without_spaces_is_learned_by_pairs():
    own = {"ham": ["回家", "吃饭"], "spam": ["免费", "中奖"]}
    usual = ["我们", "今天", "现在", "可以", "你的", "电话"]
    assert trained(messages(usual=usual, own=own, space="")).test.accuracy == 1


@pytest.mark.parametrize("model", ["tied", "separate", "logistic", "least-squares", "best"])
def test_every_model_learns_from_words(model):
    assert trained(messages(), model=model).test.accuracy > 0.95


def test_texts_share_the_columns_that_other_features_leave():
    first, second = (messages(600, many_words(n), length=30)["text"] for n in (2000, 2001))
    rows = messages(600).assign(a=first, b=second, c=np.resize(many_words(150), 600))
    encoder = trained(rows, split=None, tune=False).classifier.encoder
    short, a, b, category = (len(feature.labels) for feature in encoder.features)
    assert (short, category) == (20, 150)
    assert abs(a - b) <= 1
    assert 1990 < len(encoder.columns) <= 2000


def test_a_long_table_gets_fewer_words_and_no_refusal(monkeypatch):
    monkeypatch.setattr(size, "MOST_MEMORY", 1e6)
    rows = messages(400, many_words(500), length=10)
    plain, mixed = (trained(each).classifier for each in (rows, rows.assign(x=np.arange(400) % 7)))
    assert 100 < len(mixed.encoder.columns) < 220
    assert len(plain.encoder.columns) > 400


def test_an_empty_text_is_a_gap_only_if_training_had_some():
    rows = messages()
    assert not pokeclass.predict(trained(rows).classifier, stats=[""]).notes
    rows.loc[::5, "text"] = ""
    rows.loc[1, "text"] = rows.loc[2, "text"] = "it is missing at home"
    labels = [column.label for column in trained(rows, split=None).classifier.encoder.columns]
    assert labels[-1] == "text: missing"
    assert len(set(labels)) == len(labels)


def test_a_saved_model_answers_a_typed_text_and_names_its_words(tmp_path):
    rows = messages().assign(x=np.arange(200) % 7)
    trained(rows).classifier.save(path := tmp_path / "model.json")
    model = pokeclass.load(path)
    answer = pokeclass.predict(model, stats="free prize, call zebra now, 3")
    assert not answer.notes
    assert answer.to_frame().iloc[0].tolist().count("spam")
    explained = json.dumps(pokeclass.explain(model, stats="a prize, you see, 3").as_json())
    assert '"word": "prize"' in explained
    drawn = " ".join(row["text"] for row in pokeclass.sample(model, "spam", n=30).stats)
    assert drawn.count("prize") > drawn.count("lunch")


def test_a_typed_number_with_a_comma_is_not_shared_with_the_text():
    rows = pd.DataFrame({"advert": ["a nice flat", "a dark room"] * 15, "price": [1200, 300] * 15})
    rows["y"] = ["sold", "unsold"] * 15
    model = pokeclass.train(data=rows, label="y", words="advert").classifier
    with pytest.raises(pokeclass.PokeclassError, match="semicolons"):
        pokeclass.predict(model, stats="nice flat,1,200")
    for line in ("nice, flat,1200", "nice flat, 2, 1200", "nice flat,1;1200"):
        assert pokeclass.predict(model, stats=line).predictions[0].predicted == "sold"
