// Print the data of Showdown's unpacked package by generation, shaped like poke-env's JSON files.
const { Dex } = require(process.argv[2] + "/dist/sim/dex");

function generation(number) {
  const dex = Dex.mod("gen" + number);
  const known = (entries) => entries.all().filter((entry) => entry.num > 0 && entry.gen <= number);
  const byId = (entries, shape) => Object.fromEntries(entries.map((e) => [e.id, shape(e)]));
  const abilities = known(dex.abilities).map((ability) => ability.name);
  const species = known(dex.species).filter((entry) => !entry.isCosmeticForme);
  const names = species.map((entry) => entry.name);
  // An earlier generation inherits relatives and abilities that it did not have yet.
  const entry = (e) => ({
    ...dex.data.Pokedex[e.id],
    prevo: names.includes(e.prevo) ? e.prevo : undefined,
    eggGroups: number > 1 ? e.eggGroups : [],
    abilities: Object.fromEntries(
      Object.entries(e.abilities).filter(
        ([slot, name]) => abilities.includes(name) && (slot !== "H" || number > 4),
      ),
    ),
  });
  const moves = Object.keys(dex.data.Moves).filter((id) => dex.moves.get(id).gen <= number);
  return {
    pokedex: byId(species, entry),
    learnset: dex.data.Learnsets,
    moves: Object.fromEntries(moves.map((id) => [id, dex.data.Moves[id]])),
    typechart: byId(dex.types.all().filter((type) => !type.isNonstandard), (type) => type),
    items: dex.items.all().filter((item) => item.num >= 0 && item.gen <= number && number > 1)
      .map((item) => item.name),
  };
}

const generations = [1, 2, 3, 4, 5, 6, 7, 8, 9].map(generation);
// Only the presence of a callback matters.
console.log(JSON.stringify(generations, (_, value) => (typeof value === "function" || value)));
