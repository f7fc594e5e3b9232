"""Species, forms, types, headers, moves and abilities are found in other spellings."""

import io

import pytest

from pokeclass import PokeclassError
from pokeclass.defaults import STATS
from pokeclass.game import loading
from pokeclass.game.files import data_rows, translated_terms
from pokeclass.game.lookup import look_up
from pokeclass.game.schema import DexSource
from pokeclass.game.spellings import standard_type
from pokeclass.names import key
from tests.game.test_reading import CLEAN, EXPECTED, HEADER, load, values
from tests.helpers import GAME, saved, water_normal


@pytest.fixture(scope="module")
def national():
    return loading.load(DexSource("national"), ["abilities"])


@pytest.mark.parametrize(
    ("query", "name", "first_type"),
    [
        ("大剑鬼", "Samurott", "Water"),
        ("大劍鬼", "Samurott", "Water"),
        ("ﾋﾟｶﾁｭｳ", "Pikachu", "Electric"),
        ("리자몽", "Charizard", "Fire"),
        ("glurak", "Charizard", "Fire"),
        ("Пикачу", "Pikachu", "Electric"),
        ("Dracaufeu-Mega-X", "Charizard-Mega-X", "Fire"),
        ("urshifu-single-strike", "Urshifu", "Fighting"),
        ("Urshifu-Rapid-Strike-Gmax", "Urshifu-Rapid-Strike", "Fighting"),
        ("Giratina Altered Forme", "Giratina", "Ghost"),
        ("Gastrodon-East", "Gastrodon", "Water"),
        ("Charizard-Gmax", "Charizard", "Fire"),
        ("lando-t", "Landorus-Therian", "Ground"),
        ("Marowak-Alola-Totem", "Marowak-Alola-Totem", "Fire"),
        ("Arceus-Fire", "Arceus-Fire", "Fire"),
        ("waterceus", "Arceus-Water", "Water"),
        ("silvally water", "Silvally-Water", "Water"),
    ],
)
def test_other_names(national, query, name, first_type):
    found = look_up(national, ["mew", query])
    assert found["name"].tolist() == ["Mew", name]
    assert found["type1"].tolist() == ["Psychic", first_type]


def test_every_alias_and_form_leads_to_a_row(national):
    aliases = [alias for kind, alias, _ in data_rows("aliases.csv") if kind == "pokemon"]
    assert len(look_up(national, aliases)) == len(aliases) > 900


def test_no_name_belongs_to_two_species(national):
    rows = data_rows("species-names.csv")[1:]
    found = look_up(national, [name for row in rows for name in row])
    assert found.numbers() == [number for number in range(1, 1026) for _ in range(10)]


def test_name_is_found_in_a_table_in_another_language(write):
    dex, _ = load(write("Name,HP\nリザードン,1\nZard,2"), "hp")
    assert look_up(dex, ["Glurak", "charizard", "zard"])["hp"].tolist() == [1, 1, 2]


def test_form_of_a_later_generation_is_not_its_species(cli):
    assert cli("predict Marowak-Alola-Totem --data classic").refused("--data national")


@pytest.mark.parametrize(
    ("spelling", "name"),
    [
        ("Faint Attack", "Feint Attack"),
        ("ViceGrip", "Vise Grip"),
        ("Hi Jump Kick", "High Jump Kick"),
        ("SmellingSalt", "Smelling Salts"),
        ("return102", "Return"),
        ("hiddenpowerfire60", "Hidden Power Fire"),
        ("conversion2", "Conversion 2"),
    ],
)
def test_older_moves(spelling, name):
    assert GAME.find_move(spelling).name == name


def test_shared_ability_name_stands_for_each():
    assert GAME.find_abilities("as one") == ["As One (Glastrier)", "As One (Spectrier)"]
    assert GAME.find_ability("ASONEGRIMNEIGH") == "As One (Spectrier)"
    assert GAME.find_ability("Surf") is GAME.find_move("102") is None


def test_every_translation_names_its_own_type():
    for name, words in translated_terms("type-names.csv").items():
        assert {standard_type(word) for word in words} == {name}
    labels = ["EAU", "水系", "みずタイプ", "tenebres", "Water+", "Sound", ""]
    assert list(map(standard_type, labels)) == ["Water"] * 3 + ["Dark"] + [None] * 3


@pytest.mark.parametrize(
    "header",
    [
        "编号,名称,属性1,属性2,HP,攻击,防御,特攻,特防,速度",
        "編號,名稱,第一屬性,第二屬性,體力,攻擊,防禦,特攻,特防,速度",
        "図鑑番号,ポケモン名,タイプ\uff11,タイプ\uff12,HP,こうげき,ぼうぎょ,とくこう,とくぼう,すばやさ",
        "No.,名前,タイプ1,タイプ2,H,A,B,C,D,S",
        "번호,이름,타입1,타입2,체력,공격,방어,특수공격,특수방어,스피드",
        "Numéro,Nom,Type 1,Type 2,PV,Attaque,Défense,Attaque Spéciale,Déf. Spé.,Vitesse",
        "Nr.,Name,Typ 1,Typ 2,KP,Angriff,Verteidigung,Sp.-Ang.,Spezialverteidigung,Initiative",
        "Número,Nombre,Tipo 1,Tipo 2,PS,Ataque,Defensa,At. Esp.,Def. Esp.,Velocidad",
        "Numero,Nome,Tipo 1,Tipo 2,PS,Attacco,Difesa,Att. Sp.,Difesa Speciale,Velocità",
    ],
)
def test_translated_headers(write, header):
    dex, notes = load(write("Title\n" + CLEAN.replace(HEADER, header)))
    assert (values(dex), notes) == (EXPECTED, [])


def test_stat_letters_count_only_all_together(write):
    with pytest.raises(PokeclassError, match="no column for hp"):
        load(write("Type,H,A,B,C,D\nWater,1,2,3,4,5"), *STATS)


def test_types_are_named_in_any_language(cli):
    report = cli("train --json --types", "水\uff0c一般").json
    assert (report["types"], report["test"]["correct"]) == (["Water", "Normal"], 54)


def test_model_and_file_may_differ_in_language(cli):
    french = saved(water_normal().replace({"Water": "Eau"}))
    assert cli("train --json --data", french).json["types"] == ["Eau", "Normal"]
    assert cli("evaluate --json --data classic").json["test"]["correct"] == 54
    (answer,) = cli("predict 503 --json --data classic --expect water").json
    assert (answer["predicted"], answer["actual"]) == ("Eau", ["Eau"])
    assert cli("sample wasser").code == 0


def test_two_words_for_one_type_are_merged_with_a_note(write):
    dex, notes = load(write(CLEAN.replace("Water,Ice", "Eau,无")))
    assert (dex["type1"][2], dex["type2"][2]) == ("Water", "")
    assert notes == ['"Eau", "Water" are read as one type, Water.']


def test_typed_label_keeps_its_signs():
    labels = ["A+", "B", "Iris-setosa", "1.5", "15"]
    assert [GAME.choose_type(n, labels) for n in ("a+", "iris setosa", "15")] == [
        "A+",
        labels[2],
        "15",
    ]
    with pytest.raises(PokeclassError, match='Unknown type "A-"'):
        GAME.choose_type("A-", labels)


def test_keys_stay_as_model_files_hashed_them():
    names = ["Mr. Mime", "Nidoran♀", "Flabébé", "Zygarde-10%", "ガ", " ? ", "a_b"]
    keys = ["mrmime", "nidoranf", "flabebe", "zygarde10", "カ\u3099", "?", "ab"]
    assert list(map(key, names)) == keys


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_piped_names_are_decoded_like_a_file(cli, monkeypatch, encoding):
    piped = io.BytesIO("Nidoran♀\r\n大剑鬼\r\n".encode(encoding))
    monkeypatch.setattr("sys.stdin", io.TextIOWrapper(piped, "ascii"))
    assert [a["name"] for a in cli("predict - --json").json] == ["Nidoran♀", "Samurott"]
