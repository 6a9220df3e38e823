"""The HTTP service: JSON API, SMS gateways, message log and console."""
