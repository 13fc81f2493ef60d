"""Small rulesheets with boards of several kinds. Their coordinates are words, so only the rules give them an order."""

import itertools

FILES = ["west", "left", "mid", "right", "east"]
RANKS = ["south", "low", "centre", "high", "north"]


def chain(relation, values):
    return " ".join(f"({relation} {one} {other})" for one, other in itertools.pairwise(values))


def listed(relation, values):
    return " ".join(f"({relation} {value})" for value in values)


def clock(steps):
    """A count of the steps, which ends the game after so many."""
    return f"""{chain("tick", range(steps + 1))} (init (step 0))
    (<= (next (step ?n)) (true (step ?m)) (tick ?m ?n)) (<= terminal (true (step {steps})))"""


ROLES = """
(role red) (role blue) (rival red blue) (rival blue red)
(<= (legal ?r wait) (role ?r) (not (moves ?r)))
(<= (goal ?r 100) (wins ?r))
(<= (goal ?r 0) (role ?r) (not (wins ?r)))
(<= terminal (wins ?r))
"""

IN_TURNS = f"""{ROLES} (init (turn red))
(<= (moves ?r) (true (turn ?r)))
(<= (next (turn ?s)) (true (turn ?r)) (rival ?r ?s))
"""

_KEPT = "(<= (next (cell ?x ?y ?r)) (true (cell ?x ?y ?r)))"


def _stones(size):
    """The roles put stones on the free cells of a square."""
    return f"""{listed("file", FILES[:size])} {listed("rank", RANKS[:size])}
    {chain("across", FILES[:size])} {chain("up", RANKS[:size])}
    (<= (taken ?x ?y) (true (cell ?x ?y ?r)))
    (<= (legal ?r (put ?x ?y)) (moves ?r) (file ?x) (rank ?y) (not (taken ?x ?y)))
    (<= (next (cell ?x ?y ?r)) (does ?r (put ?x ?y)))"""


_THREE_IN_A_ROW = """
(<= (wins ?r) (true (cell ?a ?y ?r)) (across ?a ?b) (true (cell ?b ?y ?r)) (across ?b ?c) (true (cell ?c ?y ?r)))
(<= (wins ?r) (true (cell ?x ?a ?r)) (up ?a ?b) (true (cell ?x ?b ?r)) (up ?b ?c) (true (cell ?x ?c ?r)))
"""

# Three in a row or a column win, and the edges of the board are joined.
TORUS = f"{IN_TURNS} {_stones(5)} {_KEPT} {_THREE_IN_A_ROW} {clock(25)} (across east west) (up north south)"

# A row of four does not win.
EXACTLY_THREE = f"""{IN_TURNS} {_stones(5)} {_KEPT} {clock(25)}
(<= (toward e ?x ?y ?a ?y) (across ?x ?a) (rank ?y))
(<= (toward n ?x ?y ?x ?b) (up ?y ?b) (file ?x))
(<= (pair ?r ?d ?x ?y ?a ?b) (true (cell ?x ?y ?r)) (toward ?d ?x ?y ?a ?b) (true (cell ?a ?b ?r)))
(<= (has_one_before ?r ?d ?a ?b) (pair ?r ?d ?x ?y ?a ?b))
(<= (has_one_after ?r ?d ?x ?y) (pair ?r ?d ?x ?y ?a ?b))
(<= (wins ?r) (pair ?r ?d ?x ?y ?u ?v) (pair ?r ?d ?u ?v ?a ?b)
    (not (has_one_before ?r ?d ?x ?y)) (not (has_one_after ?r ?d ?a ?b)))
"""

# Three in a row on a small plain board, where a role may also give the whole board a quarter turn.
SPINNING = f"""{IN_TURNS} {_stones(3)} {_THREE_IN_A_ROW} {clock(9)}
(same west south) (same left low) (same mid centre) (opposite west centre) (opposite left low) (opposite mid south)
(<= (legal ?r spin) (moves ?r))
(<= (legal ?r unspin) (moves ?r))
(<= (next (cell ?x ?y ?r)) (true (cell ?x ?y ?r)) (does ?s (put ?a ?b)))
(<= (next (cell ?a ?b ?r)) (true (cell ?x ?y ?r)) (does ?s spin) (same ?a ?y) (opposite ?x ?b))
(<= (next (cell ?a ?b ?r)) (true (cell ?x ?y ?r)) (does ?s unspin) (opposite ?a ?y) (same ?x ?b))
"""

# The state names the last role to move. Whoever takes the middle cell moves again.
EXTRA_MOVE = f"""{ROLES} {_stones(5)} {_KEPT} {clock(25)} (init (last blue))
(<= (next (last ?r)) (does ?r (put ?x ?y)))
(<= (next again) (does ?r (put mid centre)))
(<= (moves ?r) (true (last ?r)) (true again))
(<= (moves ?r) (true (last ?s)) (rival ?r ?s) (not (true again)))
(<= (wins ?r) (true (step 25)) (true (cell west south ?r)))
"""

# Hex. A group of stones bears the number of the step that last added to it, in facts that lie off the board.
HEX = f"""{IN_TURNS} {_stones(4)} {_KEPT} {clock(16)}
(<= (before ?x ?y ?a ?y) (across ?x ?a) (rank ?y))
(<= (before ?x ?y ?x ?b) (up ?y ?b) (file ?x))
(<= (before ?x ?y ?a ?b) (across ?x ?a) (up ?b ?y))
(<= (beside ?x ?y ?a ?b) (before ?x ?y ?a ?b))
(<= (beside ?x ?y ?a ?b) (before ?a ?b ?x ?y))
(<= (joins ?n) (does ?r (put ?x ?y)) (beside ?x ?y ?a ?b) (true (cell ?a ?b ?r)) (true (group ?n ?a ?b)))
(<= (next (group ?n ?x ?y)) (true (step ?n)) (does ?r (put ?x ?y)))
(<= (next (group ?n ?x ?y)) (true (step ?n)) (joins ?m) (true (group ?m ?x ?y)))
(<= (next (group ?n ?x ?y)) (true (group ?n ?x ?y)) (not (joins ?n)))
(<= (wins red) (true (group ?n west ?y)) (true (cell west ?y red))
    (true (group ?n right ?b)) (true (cell right ?b red)))
(<= (wins blue) (true (group ?n ?x south)) (true (cell ?x south blue))
    (true (group ?n ?a high)) (true (cell ?a high blue)))
"""

# Stones that touch at a corner hang together too. Whoever joins west and right, on a board of four by four, wins.
CROSSING = f"""{IN_TURNS} {_stones(4)} {_KEPT} {clock(16)}
(<= (near_files ?x ?x) (file ?x)) (<= (near_files ?x ?a) (across ?x ?a)) (<= (near_files ?x ?a) (across ?a ?x))
(<= (near_ranks ?y ?y) (rank ?y)) (<= (near_ranks ?y ?b) (up ?y ?b)) (<= (near_ranks ?y ?b) (up ?b ?y))
(<= (reaches ?r west ?y) (true (cell west ?y ?r)))
(<= (reaches ?r ?a ?b) (reaches ?r ?x ?y) (near_files ?x ?a) (near_ranks ?y ?b) (true (cell ?a ?b ?r)))
(<= (wins ?r) (reaches ?r right ?y))
"""

# The game ends only when the board is full. Two stones on a diagonal then win.
FILLING = f"""{IN_TURNS} {_stones(4)} {_KEPT} {clock(16)}
(<= (wins ?r) (true (step 16)) (true (cell ?x ?y ?r)) (across ?x ?a) (up ?y ?b) (true (cell ?a ?b ?r)))
"""

# Each role has a rook, which slides over empty cells and leaves a wall where it stood.
ROOKS = f"""{IN_TURNS} {chain("across", FILES[:4])} {chain("up", RANKS[:4])} {clock(12)}
{listed("file", FILES[:4])} {listed("rank", RANKS[:4])}
(init (cell west south red)) (init (cell right high blue))
(<= (taken ?x ?y) (true (cell ?x ?y ?k)))
(<= (toward e ?x ?y ?a ?y) (across ?x ?a) (rank ?y))
(<= (toward w ?x ?y ?a ?y) (across ?a ?x) (rank ?y))
(<= (toward n ?x ?y ?x ?b) (up ?y ?b) (file ?x))
(<= (toward s ?x ?y ?x ?b) (up ?b ?y) (file ?x))
(<= (slides ?d ?x ?y ?a ?b) (toward ?d ?x ?y ?a ?b) (not (taken ?a ?b)))
(<= (slides ?d ?x ?y ?a ?b) (slides ?d ?x ?y ?u ?v) (toward ?d ?u ?v ?a ?b) (not (taken ?a ?b)))
(<= (legal ?r (go ?x ?y ?a ?b)) (moves ?r) (true (cell ?x ?y ?r)) (slides ?d ?x ?y ?a ?b))
(<= (left ?x ?y) (does ?r (go ?x ?y ?a ?b)))
(<= (next (cell ?a ?b ?r)) (does ?r (go ?x ?y ?a ?b)))
(<= (next (cell ?x ?y wall)) (left ?x ?y))
(<= (next (cell ?x ?y ?k)) (true (cell ?x ?y ?k)) (not (left ?x ?y)))
(<= (is_free ?r) (true (cell ?x ?y ?r)) (slides ?d ?x ?y ?a ?b))
(<= (wins ?r) (rival ?r ?s) (moves ?s) (not (is_free ?s)))
"""

# The roles draw lines between nine dots. The first to close a box wins.
BOXES = f"""{IN_TURNS} {listed("file", FILES[:3])} {listed("rank", RANKS[:3])}
{chain("across", FILES[:3])} {chain("up", RANKS[:3])}
(<= (legal ?r (draw ?x ?y ?a ?y)) (moves ?r) (across ?x ?a) (rank ?y) (not (true (line ?x ?y ?a ?y))))
(<= (legal ?r (draw ?x ?y ?x ?b)) (moves ?r) (up ?y ?b) (file ?x) (not (true (line ?x ?y ?x ?b))))
(<= (next (line ?x ?y ?a ?b)) (does ?r (draw ?x ?y ?a ?b)))
(<= (next (line ?x ?y ?a ?b)) (true (line ?x ?y ?a ?b)))
(<= (wins ?r) (moves ?s) (rival ?r ?s) (across ?x ?a) (up ?y ?b)
    (true (line ?x ?y ?a ?y)) (true (line ?x ?b ?a ?b)) (true (line ?x ?y ?x ?b)) (true (line ?a ?y ?a ?b)))
"""

TOWNS = ["ash", "birch", "cedar", "elm", "fir", "oak", "pine", "yew"]
ROADS = [*itertools.pairwise(TOWNS), ("yew", "ash"), ("ash", "fir")]

# Cells with a name each. Two towns at the ends of one road win.
ROAD_MAP = f"""{IN_TURNS} {listed("town", TOWNS)} {listed("road", map(" ".join, ROADS))} {clock(8)}
(<= (taken ?t) (true (holds ?t ?r)))
(<= (legal ?r (settle ?t)) (moves ?r) (town ?t) (not (taken ?t)))
(<= (next (holds ?t ?r)) (does ?r (settle ?t)))
(<= (next (holds ?t ?r)) (true (holds ?t ?r)))
(<= (wins ?r) (road ?t ?u) (true (holds ?t ?r)) (true (holds ?u ?r)))
"""
