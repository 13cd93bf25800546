"""The checks that hold for any format, one module each. `known` lists them with those of formats and writers."""
