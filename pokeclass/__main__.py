from pokeclass.cli import main

main()
