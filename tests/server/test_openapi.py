"""schemathesis, in this process: no 5xx, and every answer is as OpenAPI describes it."""

import pytest
from hypothesis import HealthCheck, given, settings

from samesense.server.app import create_app


@pytest.fixture(scope="module")
def operations(models):
    import schemathesis  # Slow, and every worker collects this file.

    schema = schemathesis.openapi.from_asgi("/openapi.json", create_app(models))
    return {each.ok().path: each.ok() for each in schema.get_all_operations()}


@pytest.fixture(scope="module")
def checks():
    from schemathesis.checks import not_a_server_error
    from schemathesis.specs.openapi import checks

    return [
        not_a_server_error,
        checks.status_code_conformance,
        checks.content_type_conformance,
        checks.response_schema_conformance,
        checks.negative_data_rejection,
    ]


@pytest.mark.parametrize("mode", ["positive", "negative"])
@pytest.mark.parametrize(
    "path", ["/v1/score", "/v1/explain", "/v1/diff", "/v1/support", "/v1/grade"]
)
def test_generated_requests(operations, checks, path, mode):
    from schemathesis import GenerationMode

    @given(operations[path].as_strategy(generation_mode=GenerationMode(mode)))
    @settings(max_examples=25, suppress_health_check=list(HealthCheck))
    def check(case):
        case.call_and_validate(checks=checks)

    check()


@pytest.mark.parametrize("path", ["/v1/models", "/healthz"])
def test_routes_without_a_body(operations, checks, path):
    operations[path].Case().call_and_validate(checks=checks)
