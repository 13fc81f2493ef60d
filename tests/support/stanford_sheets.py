"""Random sheets in Stanford's dialect, and what Stanford's own interpreter makes of them."""

import json
import random
import subprocess
from pathlib import Path

STEPS = 4
_CONSTANTS = ["0", "1", "1", "2", "2", "3", "4", "7", "-1", "-3", "a", "b"]
_RARE_CONSTANTS = ["2.5", "01", "blank", "f(1)", "f(a)", "g(1,2)", "20000000000", "aB", "ab", "3rd"]
_FUNCTIONS = {
    **dict.fromkeys(["plus", "minus", "times", "min", "max"], (1, 2, 2, 2, 3)),
    **dict.fromkeys(["quotient", "remainder", "bitand", "bitior", "bitlsh", "pow"], (2,)),
    **dict.fromkeys(["abs", "floor", "ceil", "round", "trunc", "sign", "sqrt", "bitnot", "hastype"], (1,)),
}
_TESTS = ["leq", "less", "leq", "less", "distinct", "distinct", "mutex", "symleq", "symless"]

# It plays each sheet as the manager does, with the move whose place in the order of their text is the step's number.
_DRIVER = """(() => {
const fs = require("fs"), path = require("path"), vm = require("vm");
const [file, steps] = process.argv.slice(1);
for (const name of [file, path.join(path.dirname(file), "general.js")])
  vm.runInThisContext(fs.readFileSync(name, "utf8"));
const kif = term => typeof term === "string" ? term : `(${term.map(kif).join(" ")})`;
const texts = terms => [...new Set(terms.map(kif))].sort();
function walk(text) {
  const rules = definemorerules([], readdata(text)), seen = [];
  let state = findinits(rules);
  for (let step = 0; step <= steps; step++) {
    const over = findterminalp(state, rules), moves = over ? [] : findlegals(state, rules), legal = texts(moves);
    const goals = findroles(rules).map(role => kif(findreward(role, state, rules)));
    seen.push({state: texts(state), legal, over, goals, mover: findcontrol(state, rules)});
    if (!legal.length) break;
    state = simulate(moves.find(move => kif(move) === legal[step % legal.length]), state, rules);
  }
  return seen;
}
const sheets = JSON.parse(fs.readFileSync(0, "utf8"));
const limited = text => vm.runInNewContext("walk(text)", {walk, text}, {timeout: 2000});
console.log(JSON.stringify(sheets.map(text => { try { return limited(text) } catch { return null } })));
})()
"""


def interpreted(interpreter: Path, sheets):
    """For each sheet, the states of one walk through it. None if the interpreter fails."""
    command = ["node", "-e", _DRIVER, str(interpreter), str(STEPS)]
    return json.loads(
        subprocess.run(command, input=json.dumps(sheets), capture_output=True, text=True, check=True).stdout
    )


class _Writer:
    def __init__(self, seed):
        self.rng = random.Random(seed)
        self.relations = {"num": 1, "pair": 2, "held": 1, "score": 1, "tag": 2}

    def constant(self):
        return self.rng.choice(_RARE_CONSTANTS if self.rng.random() < 0.1 else _CONSTANTS)

    def number(self):
        return self.rng.choice(_CONSTANTS[:10]) if self.rng.random() < 0.93 else self.constant()

    def given(self, bound):
        """Mostly something that has a value."""
        luck = self.rng.random()
        return (
            self.rng.choice("XYZ") if luck < 0.04 else self.rng.choice(bound) if bound and luck < 0.7 else self.number()
        )

    def wanted(self, bound):
        """Mostly a variable, which then has a value."""
        luck = self.rng.random()
        if luck < 0.15:
            return self.constant()
        variable = self.rng.choice("XYZW")
        bound.append(variable)
        return f"f({variable})" if luck < 0.2 else variable

    def expression(self, bound, depth):
        if not depth or (luck := self.rng.random()) < 0.2:
            return self.given(bound)
        if luck < 0.3:
            return f"countofall(C,{self.rng.choice(['held(C)', 'num(C)', f'pair({self.given(bound)},C)'])})"
        name = self.rng.choice([*_FUNCTIONS, "plus", "times", "twice", "twice", "f"])
        args = [self.expression(bound, depth - 1) for _ in range(self.rng.choice(_FUNCTIONS.get(name, (1,))))]
        return f"{name}({','.join(args)})"

    def condition(self, bound, depth):
        rng = self.rng
        kinds = {"atom": 8 if bound else 30, "not": 3, "or": 1.5, "count": 1, "exists": 0.3} if depth else {"atom": 9}
        kinds |= {"function": 2.5, "test": 3, "same": 1.5, "evaluate": 0.8}
        match rng.choices(list(kinds), list(kinds.values()))[0]:
            case "atom":
                name = rng.choice([*self.relations, *list(self.relations)[5:]])
                return f"{name}({','.join(self.wanted(bound) for _ in range(self.relations[name]))})"
            case "not":
                return f"~({self.body(list(bound), depth - 1, 2)})"
            case "or":
                branches = [self.body(own := list(bound), depth - 1, 2) for _ in range(2)]
                bound += own if rng.random() < 0.3 else []
                return f"({' | '.join(branches)})"
            case "count":
                inside = list(bound)
                inner = self.body(inside, depth - 1, 2)
                return f"countofall({rng.choice(inside or 'a')},{inner},{self.wanted(bound)})"
            case "exists":
                return f"exists(X,{self.body(list(bound), depth - 1, 2)})"
            case "function":
                name = rng.choice([*_FUNCTIONS, "plus", "plus", "minus", "times"])
                args = [self.given(bound) for _ in range(rng.choice(_FUNCTIONS[name]))]
                return f"{name}({','.join(args)},{self.wanted(bound)})"
            case "test":
                return f"{rng.choice(_TESTS)}({self.given(bound)},{self.given(bound)})"
            case "same":
                return f"same({self.given(bound)},{self.wanted(bound)})"
        return f"evaluate({self.expression(bound, 2)},{self.wanted(bound)})"

    def body(self, bound, depth=2, most=3):
        return " & ".join(self.condition(bound, depth) for _ in range(self.rng.randint(1, most)))

    def result(self, bound):
        return self.rng.choice(bound) if bound and self.rng.random() < 0.8 else self.number()

    def sentences(self):
        rng = self.rng
        yield "role(p) role(q) rival(p,q) rival(q,p) init(control(p)) legal(rest)"
        yield f"twice({self.number()}) := 9 twice(X) := times(X,2)"
        yield f"init(score({self.number()})) init(tag({self.number()},{self.constant()}))"
        for _ in range(2):
            yield f"num({self.number()}) pair({self.number()},{self.constant()}) init(held({self.number()}))"
        if rng.random() < 0.1:
            yield rng.choice(["held(5)", "tag(1)", "plus(1,1,3)", "max(1,2,9)", "held(2) :: tag(2,2)"])
        for name in ("u", "v"):
            arity = rng.randint(1, 2)
            for _ in range(rng.randint(1, 2)):
                bound = ["X"] * (rng.random() < 0.15)
                body = self.body(bound)
                yield f"{name}({','.join(self.result(bound) for _ in range(arity))}) :- {body}"
            self.relations[name] = arity
        for move in ("go", "put"):
            bound = []
            body = self.body(bound)
            yield f"legal({move}({self.result(bound)})) :- {body}"
        for head in ("go(X)", "rest"):
            change = f"{rng.choice(['plus', 'plus', 'minus', 'times'])}(S,{self.number()},T)"
            change += " & leq(-6,T)" * (rng.random() < 0.97)
            yield (
                f"{head} :: score(S) & {change} ==> ~score(S) & score(T) & pass"
                if rng.random() < 0.4
                else f"{head} :: pass"
            )
            bound = ["X"] * (head != "rest")
            body = self.body(bound, most=2)
            effect = f"{rng.choice(['', '~'])}held({self.result(bound)})"
            yield f"{head} :: {body} ==> {effect} & ~tag({self.result(bound)},a)"
        yield "pass :: control(R) & rival(R,S) ==> ~control(R) & control(S)"
        if rng.random() < 0.05:
            yield f"rest :: control({rng.choice('pq')})"
        yield f"terminal :- score(S) & less({rng.choice([3, 8, 12])},S)"
        for role in ("p", "R"):
            bound = []
            body = self.body(bound, most=2)
            yield f"goal({role},{rng.choice([self.result(bound), '50'])}) :- {body}"


def stanford_sheet(seed):
    return "\n".join(_Writer(seed).sentences())
