"""What every game is, whatever language it is written in: its engine, its traits, its states and its moves."""
