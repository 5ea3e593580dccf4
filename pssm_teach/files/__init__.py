"""Reading and writing sequences, motifs and hits."""
