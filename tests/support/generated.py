"""Random valid games, with recursion, negation, disjunction and function terms."""

import itertools

from hypothesis import strategies as st

CONSTANTS = ["a", "b", "c"]
VARIABLES = ["?x", "?y", "?z"]
STEPS = 3


class _Author:
    def __init__(self, rng):
        self.rng = rng
        self.roles = ["r1", "r2"][: rng.randint(1, 2)]
        # A name, an arity and a stratum. The last stratum may look at the moves.
        self.relations = [(f"d{i}", rng.randint(0, 2), stratum) for i, stratum in enumerate([0, 0, 1, 1, 2, 2])]

    def term(self):
        return self.rng.choice(VARIABLES * 2 + CONSTANTS)

    def fact(self, term=None):
        term = term or self.term
        return self.rng.choice([f"(p {term()})", f"(q {term()} {term()})", f"(s (f {term()}))", "flag"])

    def move(self):
        return self.rng.choice([f"(m {self.term()})", f"(n (f {self.term()}) {self.term()})"])

    def atom(self, relation):
        name, arity, _ = relation
        return f"({name} {' '.join(self.term() for _ in range(arity))})" if arity else name

    def literal(self, stratum, nested=False):
        rng = self.rng
        kind = self.rng.randrange(10)
        lower = [relation for relation in self.relations if relation[2] < stratum]
        given = [f"(true {self.fact()})", f"(edge {self.term()} {self.term()})"]
        given += [f"(does {rng.choice(self.roles)} {self.move()})"] * (2 if stratum >= 2 else 0)
        if kind < 3:
            return rng.choice(given)
        if kind < 6:
            return self.atom(rng.choice([relation for relation in self.relations if relation[2] <= int(stratum)]))
        if kind < 8:
            return f"(not {rng.choice(given + [self.atom(relation) for relation in lower])})"
        if kind == 8 or nested:
            return f"(distinct {self.term()} {self.term()})"
        return f"(or {self.literal(stratum, True)} {self.literal(stratum, True)})"

    def rule(self, head, stratum, body=None):
        body = body or [self.literal(stratum) for _ in range(self.rng.randint(1, 3))]
        bound = " ".join(literal for literal in body if literal.startswith(("(true", "(does", "(edge")))
        body += [f"(item {name})" for name in VARIABLES if name in head + " ".join(body) and name not in bound]
        self.rng.shuffle(body)
        return f"(<= {head} {' '.join(body)})"

    def frame_rule(self):
        exception = self.rng.choice(["(distinct ?x ?z)", "(or (distinct ?x ?z) (distinct ?y ?w))"])
        move = "(m ?z)" if "?w" not in exception else "(n (f ?z) ?w)"
        return self.rule(
            "(next (q ?x ?y))", 3, ["(true (q ?x ?y))", f"(does {self.rng.choice(self.roles)} {move})", exception]
        )

    def game(self):
        rng = self.rng
        lines = [f"(role {role})" for role in self.roles] + [f"(item {name})" for name in CONSTANTS]
        lines += [f"(edge {rng.choice(CONSTANTS)} {rng.choice(CONSTANTS)})" for _ in range(3)]
        lines += [f"(init {self.fact(lambda: rng.choice(CONSTANTS))})" for _ in range(5)]
        lines += ["(init (step 0))", f"(<= terminal (true (step {STEPS})))"]
        lines += [f"(<= (next (step {step + 1})) (true (step {step})))" for step in range(STEPS)]
        lines += [self.rule(self.atom(relation), relation[2]) for relation in self.relations for _ in range(2)]
        lines += [self.rule(f"(next {self.fact()})", 3) for _ in range(5)] + [self.frame_rule()]
        lines += ["(<= (next (p ?x)) (true (p ?x)))"] * rng.randint(0, 1)
        lines += [self.rule("terminal", 1.5, ["(true (step 2))", self.literal(1.5)])]
        for role in self.roles:
            lines += [f"(legal {role} pass)", *(self.rule(f"(legal {role} {self.move()})", 1.5) for _ in range(3))]
            lines += [self.rule(f"(ahead {role})", 1.5), f"(<= (goal {role} 80) (ahead {role}))"]
            lines += [f"(<= (goal {role} 20) (not (ahead {role})))"]
        return "\n".join(lines)


def random_game(rng):
    return _Author(rng).game()


# Seeds, not drawn choices: Hypothesis favours simple values, which would make most games trivial.
seeds = st.integers(0, 2**32)


def random_graph_game(rng):
    """Play goes down through layers of states. Paths meet, some skip a layer, and goals differ along the way."""
    roles = ["a", "b", "c"][: rng.randint(1, 3)]
    layers = [[f"s{layer}_{n}" for n in range(4 if layer else 1)] for layer in range(6)]
    lines = [*(f"(role {role})" for role in roles), "(init s0_0)"]
    for depth, layer in enumerate(layers):
        later = [state for following in layers[depth + 1 : depth + 3] for state in following]
        for state in layer:
            lines += [f"(<= (goal {role} {rng.randrange(0, 101, 10)}) (true {state}))" for role in roles]
            if not later or (depth and rng.random() < 0.15):
                lines.append(f"(<= terminal (true {state}))")
                continue
            choosers = rng.sample(roles, rng.choice([1, 1, min(2, len(roles))]))
            legal = [["m1", "m2", "m3"][: rng.randint(2, 3) if role in choosers else 1] for role in roles]
            for role, own in zip(roles, legal, strict=True):
                lines += [f"(<= (legal {role} {move}) (true {state}))" for move in own]
            for moves in itertools.product(*legal):
                made = " ".join(f"(does {role} {move})" for role, move in zip(roles, moves, strict=True))
                lines.append(f"(<= (next {rng.choice(later)}) (true {state}) {made})")
    return "\n".join(lines)
