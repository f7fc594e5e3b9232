from pokeclass.arguments import Data as Data
from pokeclass.arguments import (
    RowKeywords,
    SplitKeywords,
)
from pokeclass.arguments import Stats as Stats
from pokeclass.arguments import is_frame as is_frame
from pokeclass.arguments import public as public
from pokeclass.game.arguments import make_source as make_source
from pokeclass.game.arguments import with_files as with_files

Table = RowKeywords
SplitTable = SplitKeywords
