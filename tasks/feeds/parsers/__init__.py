"""One module a provider. Each turns the bytes of an answer into listings, and touches no network, file or clock."""
