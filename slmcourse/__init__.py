"""The `slm` command. Only `tasks`, `draws` and `problems` are meant to be imported."""
