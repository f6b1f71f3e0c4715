"""The mathematics of stories. Pure: arrays and dataclasses go in and come out."""
