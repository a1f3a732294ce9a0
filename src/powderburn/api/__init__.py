"""The functions behind the commands. `powderburn` itself exports the public ones."""
