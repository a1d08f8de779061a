"""The checks, hints, solutions and quiz of each lesson. Reading on spoils the exercises."""
