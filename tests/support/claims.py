"""What `solve`, `analyse`, `auto` and a tree say of a position, held against the oracle. Each check asserts."""

from tests.support.equilibria import choosers

ROUNDING = 0.02
_ERROR_OF_A_SUM = 1
_REGRET_OF_AN_ESTIMATE = 5


def check_solution(solution, oracle, state):
    game = oracle.game
    _check_values(solution, oracle, state)
    _check_choices(solution.choices, oracle, state)
    end = _follow(solution.moves, game, state)
    if solution.goals is None:
        assert not solution.moves and not solution.proven, "a line or a proof comes without goals"
    else:
        assert end in game.goals, "the line does not end the game"
        assert _of_players(solution.goals, game) == _of_players(game.goals[end], game), "the line has other goals"
        _check_first_move(solution.moves[0], solution.choices, game, state)
    if solution.proven:
        assert solution.is_exact, "a proof is not exact"
        for outcome in oracle.outcomes(state):
            assert _are_close(_of_players(solution.goals, game), outcome), f"{_shown(outcome)} refutes the proof"
    if solution.method == "backward induction" and state not in oracle.unending and oracle.is_in_turns(state):
        fair = oracle.fair_outcome(state)
        assert _are_close(_of_players(solution.values, game), fair), f"fair ties give other values, {_shown(fair)}"


def check_analysis(analysis, oracle, state):
    _check_values(analysis, oracle, state)
    _check_choices(analysis.choices, oracle, state)
    _follow(analysis.line, oracle.game, state)


def check_tree(search, oracle, state):
    """The bounds and the best line of a tree search, at its root and after each move of a lone chooser."""
    reading = search.reading()
    for player in oracle.game.players:
        truths = [outcome[player] for outcome in oracle.outcomes(state)]
        _check_claim(oracle.game.roles[player], reading.values[player], reading.bounds[player], False, truths)
    if reading.chooser in choosers(oracle.game, state):
        player = reading.chooser
        moves = sorted(f"m{number}" for number in range(oracle.game.children[state].shape[player]))
        for move, *bounds in zip(moves, *reading.tables()[1:, ..., player].reshape(2, -1), strict=True):
            _check_claim(move, None, bounds, False, oracle.worths(state, player, _number(move)))
    _follow(reading.line({}), oracle.game, state)


def check_move(move, player, oracle, state):
    regret = oracle.regret(state, player, _number(move))
    assert regret <= _REGRET_OF_AN_ESTIMATE, f"another move is better than {move} by {float(regret):.1f}"


def _check_values(answer, oracle, state):
    for player in oracle.game.players:
        value, bounds = (None if column is None else column[player] for column in (answer.values, answer.bounds))
        truths = [outcome[player] for outcome in oracle.outcomes(state)]
        _check_claim(oracle.game.roles[player], value, bounds, answer.is_exact, truths)
    if answer.values is not None and state not in oracle.unending:
        total = sum(_of_players(answer.values, oracle.game))
        sums = oracle.goal_sums(state)
        assert min(sums) - _ERROR_OF_A_SUM <= total <= max(sums) + _ERROR_OF_A_SUM, "the values fit no one outcome"


def _check_choices(choices, oracle, state):
    for choice in choices:
        player = oracle.game.roles.index(choice.role)
        assert player in choosers(oracle.game, state), f"{choice.role} has no choice"
        assert choice.value is not None or not choice.is_exact, f"{choice.move} is exact, but has no value"
        truths = oracle.worths(state, player, _number(choice.move))
        _check_claim(f"{choice.move} of {choice.role}", choice.value, choice.bounds, choice.is_exact, truths)
        _follow(choice.line, oracle.game, state)


def _check_claim(subject, value, bounds, is_exact, truths):
    if is_exact and value is not None:
        assert all(abs(value - truth) <= ROUNDING for truth in truths), (
            f"{subject} is called exactly {value}, but may get {_shown(truths)}"
        )
    if bounds is None:
        assert not is_exact, f"{subject} is exact without bounds"
        return
    low = bounds[0] - ROUNDING
    high = bounds[1] + ROUNDING
    assert all(low <= truth <= high for truth in truths), (
        f"{subject} is bound to {bounds}, but may get {_shown(truths)}"
    )
    assert value is None or low <= value <= high, f"{subject} has the value {value}, outside {bounds}"
    assert not is_exact or bounds[1] - bounds[0] <= ROUNDING, f"{subject} is exact, though {bounds} do not meet"


def _check_first_move(joint_move, choices, game, state):
    if not choices or len(deciders := choosers(game, state)) != 1:
        return
    [made] = [choice for choice in choices if choice.move == joint_move[deciders[0]]]
    # A guess may be higher by luck, so it counts only if it is ranked first.
    rivals = [choice for choice in choices if choice is choices[0] or choice.is_exact]
    for rival in rivals:
        is_no_better = rival.value is None or (made.value is not None and rival.value <= made.value + ROUNDING)
        assert is_no_better, f"the line starts with {made.move}, though {rival.move} is rated higher"


def _follow(line, game, state):
    """The state that a line leads to, by the graph."""
    for joint_move in line:
        assert state in game.children, "the line goes on after the end"
        children = game.children[state]
        numbers = tuple(map(_number, joint_move))
        assert all(map(int.__lt__, numbers, children.shape)), f"{joint_move} is not legal in {state}"
        state = children[numbers]
    return state


def _number(move):
    return int(move.removeprefix("m"))


def _of_players(goals, game):
    return [goals[player] for player in game.players]


def _are_close(values, outcome):
    return all(abs(value - goal) <= ROUNDING for value, goal in zip(values, outcome, strict=True))


def _shown(numbers):
    return [round(float(number), 3) for number in numbers]
