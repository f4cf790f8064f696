import pytest


@pytest.fixture(scope="package")
def api():
    """A server that is already running, as a user's own would be."""
    from seedline.flows.server import prefect_api

    with prefect_api():
        from prefect.settings import PREFECT_API_URL

        yield PREFECT_API_URL.value()
