import anthropic
import pytest
from opentelemetry.sdk.trace import TracerProvider
from opentelemetry.sdk.trace.export import SimpleSpanProcessor
from opentelemetry.sdk.trace.export.in_memory_span_exporter import InMemorySpanExporter

from course_lib import connect, model_id
from course_lib.scenarios.desk import Desk
from course_lib.views import plot_spans


def test_the_sdks_spans_are_drawn_under_their_parents_in_order_of_start():
    exporter, provider = InMemorySpanExporter(), TracerProvider()
    provider.add_span_processor(SimpleSpanProcessor(exporter))
    client = connect("sim").with_options(open_telemetry={"tracer_provider": provider})
    client.beta.messages.tool_runner(
        model=model_id(),
        max_tokens=1024,
        thread=False,
        tools=[anthropic.beta_tool(Desk().read_ticket)],
        messages=[{"role": "user", "content": "What fixed ticket 102?"}],
    ).until_done()
    with provider.get_tracer("own").start_as_current_span("$own^{$"):
        pass
    spans = exporter.get_finished_spans()
    steps = ["anthropic.messages.create", "anthropic.custom_tool_use read_ticket", "anthropic.messages.create"]
    picture = plot_spans(reversed(spans))
    assert picture.png.startswith(b"\x89PNG")
    assert repr(picture).splitlines() == ["anthropic.messages.tool_runner", *(f"  {each}" for each in steps), "$own^{$"]
    assert repr(plot_spans(spans[:3])).splitlines() == steps  # their parent has not finished


def test_no_spans_is_explained():
    with pytest.raises(ValueError, match="tracer provider"):
        plot_spans([])
