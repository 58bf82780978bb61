"""Playing batches of matches: in worker processes, on a Dask cluster, or in this process."""
