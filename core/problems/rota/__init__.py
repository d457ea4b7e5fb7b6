"""On-call rotas, filled a night at a time. Code checks every rule; the model picks among valid crews."""
