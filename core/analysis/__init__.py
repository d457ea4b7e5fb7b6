"""How far a ranking can be trusted. Pure arithmetic on a ranking: no model is called."""
