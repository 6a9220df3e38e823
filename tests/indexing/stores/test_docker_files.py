"""What can be checked of the Docker files without an engine."""

from pathlib import Path

import yaml

DOCKER = Path(__file__).parents[3] / "docker"


def test_services_are_health_checked_published_on_loopback_and_need_their_secrets():
    services = yaml.safe_load((DOCKER / "compose.yaml").read_text())["services"]
    ports = [port for service in services.values() for port in service["ports"]]
    assert ports == ["127.0.0.1:9200:9200", "127.0.0.1:8000:8000"]
    assert all("healthcheck" in service for service in services.values())
    assert ":?" in services["smsfaq"]["environment"]["SMSFAQ_API_KEY"]
    assert ":?" in services["elasticsearch"]["environment"]["ELASTIC_PASSWORD"]


def test_the_image_does_not_run_as_root():
    assert "\nUSER 10001\n" in (DOCKER / "Dockerfile").read_text().rpartition("FROM ")[2]
