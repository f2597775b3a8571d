"""One model of composition for every liquid mixture: a mixing rule, a learned excess, and what was measured."""
