score cases "$shared"/cases/*.toml "$shared"/club-cases/*.toml
