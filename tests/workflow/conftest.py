import pytest
from workflow_harness import Project


@pytest.fixture
def project(tmp_path):
    return Project.create(tmp_path)
