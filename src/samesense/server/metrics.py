"""What the service counts. No label is ever taken from a request's own text."""

from prometheus_client import CollectorRegistry, Counter, Gauge, Histogram, ProcessCollector


class Metrics:
    def __init__(self) -> None:
        self.registry = registry = CollectorRegistry()
        ProcessCollector(registry=registry)
        self.requests = Counter(
            "samesense_requests", "Requests answered.", ["route", "status"], registry=registry
        )
        self.seconds = Histogram(
            "samesense_request_seconds",
            "Time taken by successful requests.",
            ["route"],
            buckets=(0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 5, 15, 60),
            registry=registry,
        )
        self.batch_pairs = Histogram(
            "samesense_batch_pairs",
            "Pairs handed to a model together.",
            ["model"],
            buckets=(1, 2, 4, 8, 16, 64, 256),
            registry=registry,
        )
        self.queued = Gauge(
            "samesense_queued_requests", "Requests waiting or in work.", ["lane"], registry=registry
        )
