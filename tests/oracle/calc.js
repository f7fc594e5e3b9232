// What @smogon/calc says. Reads {number, cases} for each generation as JSON, and writes its answers.
const { Generations, Pokemon, Move, Field, calculate } = require(process.argv[2] + "/dist");

const WEATHER = {
  "Desolate Land": "Harsh Sunshine", "Primordial Sea": "Heavy Rain", "Delta Stream": "Strong Winds",
};

function damage(gen, move, myAbility, types, ability, item, tera) {
  const mew = (types, defence, more) => new Pokemon(gen, "Mew", {
    // A strong attacker and a weak defender keep rounding small. None is at full HP.
    overrides: {
      types, abilities: { 0: "" },
      baseStats: { hp: 100, atk: 70, def: defence, spa: 70, spd: defence, spe: 70 },
    },
    curHP: 300, ...more,
  });
  const result = calculate(
    gen,
    mew(["???"], 70, { ability: myAbility || undefined }),
    mew(types, 5, { ability: ability || undefined, item: item || undefined, teraType: tera || undefined }),
    new Move(gen, move, { hits: 1 }),
    new Field({ weather: WEATHER[ability] || WEATHER[myAbility] }),
  );
  return result.range()[1];
}

// The damage over that to a defender with no type, ability or item, which cancels plain boosts.
function multiplier(gen, [move, myAbility, types, ability, item, tera]) {
  const plain = damage(gen, move, myAbility, ["???"]);
  return plain ? damage(gen, move, myAbility, types, ability, item, tera) / plain : null;
}

const answers = JSON.parse(require("fs").readFileSync(0)).map(({ number, cases }) => {
  const gen = Generations.get(number);
  const byName = (things, fact) => Object.fromEntries([...things].map((t) => [t.name, fact(t)]));
  return {
    chart: byName(gen.types, (type) => type.effectiveness),
    species: byName(gen.species, (species) => species.types),
    moves: byName(gen.moves, (move) => move.type),
    multipliers: cases.map((each) => multiplier(gen, each)),
  };
});
console.log(JSON.stringify(answers));
