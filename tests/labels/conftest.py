import pytest
from search_server import fresh_name


@pytest.fixture(params=["folder", "cluster"])
def location(request, tmp_path):
    if request.param == "folder":
        yield str(tmp_path / "index")
    else:
        server = request.getfixturevalue("opensearch_server")
        yield from map(server.location, fresh_name(server))
