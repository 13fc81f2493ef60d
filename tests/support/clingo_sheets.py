"""Random games in clingo's language, and what clingo makes of them."""

import random

import clingo

STEPS = 4
_NUMBERS = ["0", "1", "1", "2", "2", "3", "4", "7", "-1", "-3", "n", "m"]
_OTHERS = ["a", "b", "f(1)", "f(a)", "(1,2)", "(2,a)", "(3,)", "g(0,0)", '"s"']


class _Writer:
    def __init__(self, seed):
        self.rng = random.Random(seed)
        self.atoms = ["num({})", "num({})", "pair({},{})", "true(held({}))", "true(score({}))", "spot(({},{}))"]

    def constant(self):
        return self.rng.choice(_OTHERS if self.rng.random() < 0.1 else _NUMBERS)

    def sum(self, bound, depth=2):
        rng = self.rng
        if not depth or (luck := rng.random()) < 0.35:
            return rng.choice(bound if bound and rng.random() < 0.6 else _NUMBERS)
        left = self.sum(bound, depth - 1)
        right = self.sum(bound, depth - 1)
        if luck < 0.5:
            return rng.choice([f"-({left})", f"|{left}|", f"({left})", f"({left})**{rng.choice(['2', '-1', '0'])}"])
        space = rng.choice(["", " "])
        sign = rng.choice(["+", "+", "-", "-", "*", "/", "\\"])
        return f"{left}{space}{sign}{' ' * (right[0] == '-')}{right}"

    def term(self, bound):
        left = self.sum(bound)
        right = self.sum(bound, 1)
        forms = [
            left,
            self.constant(),
            f"({left},{right})",
            f"f({left})",
            f"{right}..{self.sum(bound, 1)}",
            f"({left};{right})",
        ]
        return self.rng.choices(forms, [12, 1, 1, 1, 1.5, 0.7])[0]

    def atom(self, argument):
        pattern = self.rng.choice(self.atoms)
        return pattern.format(*(argument() for _ in range(pattern.count("{}"))))

    def condition(self, bound):
        rng = self.rng
        before = list(bound)

        def fresh():
            variable = rng.choice("XYZW")
            bound.append(variable)
            return rng.choices([variable, f"{variable}+1", f"2*{variable}-n"], [18, 1, 1])[0]

        luck = rng.random()
        if luck < 0.4 or not bound:
            return self.atom(lambda: fresh() if rng.random() < 0.8 else rng.choice(["_", self.term(before)]))
        if luck < 0.55:
            return "not " + self.atom(lambda: "_" if rng.random() < 0.1 else self.term(bound))
        if luck < 0.7:
            variable = rng.choice("UV")
            bound.append(variable)
            return f"{variable} = {self.term(before)}"
        sign = rng.choice(["<", "<=", ">", ">=", "=", "!="])
        return f"{'not ' * (luck > 0.93)}{self.term(bound)} {sign} {self.term(bound)}"

    def rule(self, head, first=()):
        bound = ["X"] * bool(first)
        body = [*first, *(self.condition(bound) for _ in range(self.rng.randint(1, 3)))]
        self.rng.shuffle(body)
        return f"{head.format(*(self.term(bound) for _ in range(head.count('{}'))))} :- {', '.join(body)}."

    def sentences(self):
        rng = self.rng
        yield f"#const m = n*2-1. #const n = {rng.randint(1, 4)}."
        yield f"role(p). legal(p,rest). num(1..n). spot((0..1,n-1)). init(score({rng.choice(_NUMBERS)}))."
        for _ in range(2):
            yield f"num({self.constant()}). pair({self.constant()},{self.constant()}). init(held({self.constant()}))."
        for head in ("u({})", "v({},{})"):
            yield self.rule(head)
            self.atoms.append(head)
        if rng.random() < 0.3:
            yield f"chain(0). chain(X+{rng.randint(1, 3)}) :- chain(X), num(Y), Y < 9, X < Y*2."
            self.atoms.append("chain({})")
        yield from [self.rule(f"legal(p,{move}({{}}))") for move in ("go", "put")]
        yield self.rule("next(held({}))", ["does(p,go(X))", *["num(X)"] * (rng.random() < 0.97)])
        yield "next(held(X)) :- true(held(X)), not does(p,put(X))."
        change = rng.choices(["S+1", "S-2", "|S|*2+1", "S", "(S+n)\\5"], [10, 0.3, 10, 5, 10])[0]
        yield f"next(score({change})) :- true(score(S))."
        yield f"terminal :- true(score(S)), S > {rng.choice([3, 8, 12])}."
        yield "goal(p,|S|*3) :- true(score(S))."


def clingo_sheet(seed):
    return "\n".join(_Writer(seed).sentences())


def _kif(symbol):
    if symbol.type != clingo.SymbolType.Function:
        return str(symbol).strip('"')
    parts = ["-" * symbol.negative + (symbol.name or "tuple"), *map(_kif, symbol.arguments)]
    return f"({' '.join(parts)})" if parts[1:] else parts[0]


def _derived(text, facts):
    """The last arguments of what holds, by the name of the relation."""
    control = clingo.Control(logger=lambda *_: None)
    found = {}
    control.add(text + "".join(f"{fact}." for fact in facts))
    control.ground()
    for atom in control.symbolic_atoms:
        assert atom.is_fact
        found.setdefault(atom.symbol.name, []).extend(atom.symbol.arguments[-1:])
    return found


def grounded(text):
    """The states of one walk, with the move whose place in the order of their text is the step's number."""
    try:
        state = _derived(text, [])["init"]
        seen = []
    except RuntimeError:
        return None
    for step in range(STEPS + 1):
        facts = [f"true({fact})" for fact in state]
        now = _derived(text, facts)
        moves = [] if "terminal" in now else sorted(now["legal"], key=_kif)
        texts = {"state": sorted(map(_kif, state)), "legal": list(map(_kif, moves))}
        seen.append({**texts, "over": "terminal" in now, "goals": list(map(_kif, now["goal"])), "mover": "p"})
        if not moves:
            break
        state = _derived(text, [*facts, f"does(p,{moves[step % len(moves)]})"])["next"]
    return seen
