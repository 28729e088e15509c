"""What every ruleset shares: the state, the commands and the one function that judges them."""
