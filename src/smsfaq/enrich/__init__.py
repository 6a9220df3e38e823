"""Have a language model write the ways in which people ask for each entry, and decoys."""

from smsfaq.enrich.endpoint import Endpoint, EndpointError
from smsfaq.enrich.run import Enrichment, enrich
from smsfaq.enrich.vetting import Dropped

__all__ = ["Dropped", "Endpoint", "EndpointError", "Enrichment", "enrich"]
