"""These shortcuts serve the tests of a battle."""

import sys

import pokeclass

COMMAND = [sys.executable, "-m", "pokeclass", "battle"]


def last_turn(*lines, **options):
    with pokeclass.battle(**options) as fight:
        return [fight.say(line) for line in lines][-1]


def after(*lines, **options):
    return last_turn(*lines, **options).prediction


def belief(prediction):
    return {"/".join(t.types): t.probability for t in prediction.typings}


def unordered(prediction):
    return {"/".join(sorted(t.types)): t.probability for t in prediction.typings if t.probability}


def no_effect(prediction, attack):
    return next(each.no_effect for each in prediction.attacks if each.type == attack)
