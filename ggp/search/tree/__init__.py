"""The parts of Monte Carlo tree search. `ggp.search.mcts` puts them together."""
