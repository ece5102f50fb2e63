import os

# As the `nplm-keyboard` command does, before NumPy starts.
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
