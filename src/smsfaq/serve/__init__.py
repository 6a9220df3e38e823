"""The HTTP service: JSON API, SMS gateways and console."""
