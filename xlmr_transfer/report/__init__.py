"""Tables and plots, made from the files of a run."""
