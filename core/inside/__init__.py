"""Looking inside a network. Everything here works on copies, so looking never disturbs a run."""
