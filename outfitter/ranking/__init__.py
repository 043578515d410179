"""From scores to a ranking: the rules, applied here for every route and every model."""
