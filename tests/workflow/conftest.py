import pytest
from workflow_harness import Project


@pytest.fixture
def project(tmp_path):
    return Project.create(tmp_path)


def pytest_collection_modifyitems(items):
    """These are the longest files. Run first, they leave no core idle at the end."""
    items.sort(key=lambda item: item.path.parent.name != "workflow")
