"""From a path to a process that answers: finding, building, confining and running a bot."""
