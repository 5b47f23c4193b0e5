"""What every layer stands on: compilation, threads, messages and safe output."""
