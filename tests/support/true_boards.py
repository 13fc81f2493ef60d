"""Games whose boards are no plain grids."""

NUMBERS = "(n 1) (n 2) (n 3) (n 4) (n 5) (succ 1 2) (succ 2 3) (succ 3 4) (succ 4 5)"
IN_TURN = """(role a) (role b) (rival a b) (rival b a) (init (turn a)) (goal a 50) (goal b 50)
(<= (next (turn ?q)) (true (turn ?p)) (rival ?p ?q)) (<= (legal ?q wait) (true (turn ?p)) (rival ?p ?q))"""

# Only the points whose coordinates have an even sum have diagonals. A jump names the point that it goes over.
ALQUERQUE = f"""{NUMBERS} {IN_TURN} (odd 1) (odd 3) (odd 5)
(<= (strong ?x ?y) (n ?x) (n ?y) (or (and (odd ?x) (odd ?y)) (and (not (odd ?x)) (not (odd ?y)))))
(<= (ahead east ?x ?y ?u ?y) (succ ?x ?u) (n ?y)) (<= (ahead north ?x ?y ?x ?v) (succ ?y ?v) (n ?x))
(<= (ahead up ?x ?y ?u ?v) (strong ?x ?y) (succ ?x ?u) (succ ?y ?v))
(<= (ahead down ?x ?y ?u ?v) (strong ?x ?y) (succ ?x ?u) (succ ?v ?y))
(<= (way (on ?d) ?x ?y ?u ?v) (ahead ?d ?x ?y ?u ?v)) (<= (way (back ?d) ?x ?y ?u ?v) (ahead ?d ?u ?v ?x ?y))
(<= (init (at ?x 1 a)) (n ?x)) (<= (init (at ?x 5 b)) (n ?x)) (init (at 3 2 b))
(<= (full ?x ?y) (true (at ?x ?y ?p)))
(<= (legal ?p (go ?x ?y ?u ?v)) (true (turn ?p)) (true (at ?x ?y ?p)) (way ?d ?x ?y ?u ?v) (not (full ?u ?v)))
(<= (legal ?p (jump ?x ?y ?s ?t ?u ?v)) (true (turn ?p)) (true (at ?x ?y ?p)) (rival ?p ?q)
    (way ?d ?x ?y ?s ?t) (true (at ?s ?t ?q)) (way ?d ?s ?t ?u ?v) (not (full ?u ?v)))
(<= (emptied ?x ?y) (or (does ?p (go ?x ?y ?u ?v)) (does ?p (jump ?x ?y ?s ?t ?u ?v))))
(<= (emptied ?s ?t) (does ?p (jump ?x ?y ?s ?t ?u ?v)))
(<= (next (at ?u ?v ?p)) (or (does ?p (go ?x ?y ?u ?v)) (does ?p (jump ?x ?y ?s ?t ?u ?v))))
(<= (next (at ?x ?y ?p)) (true (at ?x ?y ?p)) (not (emptied ?x ?y)))
(<= (left ?p) (true (at ?x ?y ?p))) (<= terminal (role ?p) (not (left ?p)))"""

# A move names a piece and its target. The scout goes up and the porter to the right.
NAMED_PIECES = f"""{NUMBERS} (role a) (goal a 0) (init (at 1 1 scout)) (init (at 1 5 porter)) (init (at 5 1 flag))
(<= (legal a (send scout ?x ?v)) (true (at ?x ?y scout)) (succ ?y ?v))
(<= (legal a (send porter ?u ?y)) (true (at ?x ?y porter)) (succ ?x ?u))
(<= (sent ?it) (does a (send ?it ?x ?y))) (<= (next (at ?x ?y ?it)) (does a (send ?it ?x ?y)))
(<= (next (at ?x ?y ?it)) (true (at ?x ?y ?it)) (not (sent ?it)))
(<= terminal (or (true (at 1 5 scout)) (true (at 5 5 porter))))"""

# A bar of two falls and comes to rest. Both relations have the same colours.
FALLING_BLOCKS = f"""{NUMBERS} (role a) (goal a 0) (hue red) (hue blue) (hue green)
(<= busy (true (falling ?x ?y ?c))) (<= (filled ?x ?y) (true (resting ?x ?y ?c)))
(<= (legal a (drop ?x ?c)) (succ ?x ?u) (hue ?c) (not busy)) (<= (legal a wait) busy)
(<= (next (falling ?u 5 ?c)) (does a (drop ?x ?c)) (or (succ ?x ?u) (and (n ?u) (not (distinct ?u ?x)))))
(<= (next (falling ?x 4 ?c)) (does a (drop ?x ?c)))
(<= stuck (true (falling ?x 1 ?c))) (<= stuck (true (falling ?x ?y ?c)) (succ ?v ?y) (filled ?x ?v))
(<= (next (falling ?x ?v ?c)) (true (falling ?x ?y ?c)) (succ ?v ?y) (not stuck))
(<= (next (resting ?x ?y ?c)) (or (true (resting ?x ?y ?c)) (and stuck (true (falling ?x ?y ?c)))))
(<= terminal (filled ?x 4))"""

# Six pits and two stores, whose names are in no order. A move takes one seed to the next pit.
PITS = """(role a) (goal a 0) (init (seeds oak 0)) (init (seeds ash 0))
(onto oak fir) (onto fir yew) (onto yew box) (onto box ash) (onto ash elm) (onto elm bay) (onto bay fig) (onto fig oak)
(pit fir) (pit yew) (pit box) (pit elm) (pit bay) (pit fig) (<= (init (seeds ?p 1)) (pit ?p))
(succ 0 1) (succ 1 2) (succ 2 3) (succ 3 4) (succ 4 5) (succ 5 6)
(<= (legal a (sow ?p)) (pit ?p) (true (seeds ?p ?n)) (succ ?m ?n)) (<= terminal (not open)) (<= open (legal a ?move))
(<= (next (seeds ?p ?m)) (does a (sow ?p)) (true (seeds ?p ?n)) (succ ?m ?n))
(<= (next (seeds ?q ?m)) (does a (sow ?p)) (onto ?p ?q) (true (seeds ?q ?n)) (succ ?n ?m))
(<= (next (seeds ?q ?n)) (does a (sow ?p)) (true (seeds ?q ?n)) (distinct ?p ?q) (not (onto ?p ?q)))"""


def placing(cells, links, name=lambda cell: f"{cell[0]} {cell[1]}"):
    """A game in which a stone may be placed on any cell, and one with a neighbour is called crowded."""
    start, end = ("?x ?y", "?u ?v") if " " in name(cells[0]) else ("?x", "?u")
    facts = [f"(spot {name(cell)})" for cell in cells] + [f"(near {name(a)} {name(b)})" for a, b in links]
    return f"""{IN_TURN} {" ".join(facts)} (<= (full {start}) (true (at {start} ?p)))
    (<= (legal ?p (put {start})) (true (turn ?p)) (spot {start}) (not (full {start})))
    (<= (next (at {start} ?p)) (or (does ?p (put {start})) (true (at {start} ?p))))
    (<= (next crowded) (does ?p (put {start})) (or (near {start} {end}) (near {end} {start})) (full {end}))
    (<= open (spot {start}) (not (full {start}))) (<= terminal (not open))"""
