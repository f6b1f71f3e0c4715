"""The mathematics of personas. Pure: arrays and dataclasses go in and come out."""
