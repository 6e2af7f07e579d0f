"""schemathesis, in this process: no 5xx, and every answer is as OpenAPI describes it."""

import pytest
import schemathesis
from hypothesis import HealthCheck, given, settings
from schemathesis.checks import not_a_server_error
from schemathesis.specs.openapi.checks import (
    content_type_conformance,
    negative_data_rejection,
    response_schema_conformance,
    status_code_conformance,
)

from samesense.server.app import create_app

CHECKS = [
    not_a_server_error,
    status_code_conformance,
    content_type_conformance,
    response_schema_conformance,
    negative_data_rejection,
]


@pytest.fixture(scope="module")
def operations(models):
    schema = schemathesis.openapi.from_asgi("/openapi.json", create_app(models))
    return {each.ok().path: each.ok() for each in schema.get_all_operations()}


@pytest.mark.parametrize("mode", schemathesis.GenerationMode)
@pytest.mark.parametrize("path", ["/v1/score", "/v1/explain", "/v1/diff"])
def test_generated_requests(operations, path, mode):
    @given(operations[path].as_strategy(generation_mode=mode))
    @settings(max_examples=25, suppress_health_check=list(HealthCheck))
    def check(case):
        case.call_and_validate(checks=CHECKS)

    check()


@pytest.mark.parametrize("path", ["/v1/models", "/healthz"])
def test_routes_without_a_body(operations, path):
    operations[path].Case().call_and_validate(checks=CHECKS)
