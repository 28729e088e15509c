score cases "$shared"/cases/*.toml
