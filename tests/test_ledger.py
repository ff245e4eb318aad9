import re
from html.parser import HTMLParser

import anthropic
import pytest
from helpers import ask, assistant, call, result, user

from course_lib import Agent, Recording, connect, model_id, record, set_language
from course_lib.backends.recording import Exchange
from course_lib.ledger import Ledger, forecast, prices_of
from course_lib.views import bill, expandable_trace, open_trace, plot_context, plot_cost

TOOLS = [{"name": "read", "description": "Read a page.", "input_schema": {"type": "object"}}]


def exchange(messages, content="ok", model=None, **usage):
    request = {"model": model or model_id(), "system": "Be brief.", "tools": TOOLS, "messages": list(messages)}
    blocks = [{"type": "text", "text": content}] if isinstance(content, str) else content
    usage = {"input_tokens": 1000, "output_tokens": 10} | usage
    stop = "end_turn" if isinstance(content, str) else "tool_use"
    return Exchange("sim", request, 200, {"content": blocks, "stop_reason": stop, "usage": usage})


def long_run(steps, name="tool_{}", text="page {} of the report"):
    messages, exchanges = [user("Read it all.")], []
    for i in range(steps):
        reply = [call(f"c{i}", name.format(i % 9), page=i)]
        exchanges.append(exchange(messages, reply, input_tokens=1000 + 100 * i))
        messages += [assistant(reply), user([result(f"c{i}", text.replace("{}", str(i)), is_error=i % 10 == 3)])]
    return Recording(exchanges)


@pytest.fixture
def trace(monkeypatch):
    def opened(recording, **options):
        shown = []
        monkeypatch.setattr(expandable_trace, "display", lambda bundle, raw: shown.append(bundle))
        open_trace(recording, **options)
        return shown[0]["text/html"], shown[0]["text/plain"]

    return opened


def test_an_agents_run_is_split_by_what_filled_it():
    def add(a: int, b: int) -> int:
        """Add two whole numbers."""
        return a + b

    with record() as recording:
        Agent(connect("sim"), tools=[add], system="Be exact. " * 200).run("What is 2 + 3?")
    first, second = Ledger(recording).steps
    assert list(first.parts) == ["tools", "system", "user"]
    assert list(second.parts) == ["tools", "system", "user", "model", "result:add"]
    assert [sum(step.parts.values()) for step in (first, second)] == [first.prompt, second.prompt]
    bare = {key: value for key, value in recording.exchanges[0].request.items() if key not in ("system", "max_tokens")}
    system = first.prompt - connect("sim").messages.count_tokens(**bare).input_tokens
    assert [first.parts["system"], second.parts["system"]] == pytest.approx([system, system], abs=5)
    assert [message["content"][0]["type"] for message in second.added] == ["tool_result"]


def test_the_prompt_is_the_sum_of_three_counts():
    counts = {"input_tokens": 5, "cache_creation_input_tokens": 1000, "cache_read_input_tokens": 9000}
    ledger, model = Ledger(Recording([exchange([user("Hi")], **counts)])), prices_of(model_id())
    assert ledger.used_cache and ledger.sent == 10_005
    assert ledger.without_cache == pytest.approx((10_005 * model.input + 10 * model.output) / 1e6)
    assert ledger.dollars == ledger.with_cache < ledger.without_cache / 4


def test_the_cached_estimate_agrees_with_the_forecast():
    ledger, model = Ledger(long_run(12)), prices_of(model_id())
    for cache, figure in ((False, ledger.without_cache), (True, ledger.with_cache)):
        usages = forecast(12, 90, rent=1000, output=10, role="balanced", cache=cache)
        assert sum(map(model.cost, usages)) == pytest.approx(figure, rel=0.01)
    assert ledger.with_cache < ledger.dollars == ledger.without_cache


def test_failed_requests_are_not_steps_and_a_stream_is_one(trace):
    client = connect("sim")
    with record() as recording:
        ask("What is 2 + 3?", client, extra_headers={"x-simulate": "529,ok"})
        with client.messages.stream(model=model_id(), max_tokens=500, messages=[user("What is 4 + 4?")]) as stream:
            usage = stream.get_final_message().usage
        with pytest.raises(anthropic.BadRequestError):
            ask([user([result("nothing")])], client)
    ledger = Ledger(recording)
    assert (ledger.steps[1].prompt, ledger.steps[1].output) == (usage.input_tokens, usage.output_tokens)
    assert {number: [each.status for each in failed] for number, failed in ledger.failures.items()} == {
        1: [529],
        3: [400],
    }
    assert re.findall(r"HTTP (\d+)", trace(recording)[1]) == ["529", "400"]


def test_a_shortened_history_and_a_repeated_block_are_both_seen():
    task, asked, page = user("Read."), assistant([call("a", "read")]), user([result("a", "the page")])
    histories = [[task, asked, page], [task], [task, user("Again."), user("Again.")]]
    steps = Ledger(Recording([exchange(history) for history in histories])).steps
    assert [(len(step.added), step.dropped) for step in steps[1:]] == [(0, 2), (2, 0)]
    assert "result:read" in steps[0].parts and "result:read" not in steps[1].parts


def test_a_local_model_is_priced_as_the_balanced_one():
    assert Ledger(Recording([exchange([user("Hi")], model="tiny:1b")])).models == [model_id("balanced")]
    real = Recording.shipped("retry_storm")
    assert Ledger(real).sent == sum(each.response["usage"]["input_tokens"] for each in real.exchanges)
    assert "would cost on Claude" in repr(plot_cost(real))


def test_an_empty_recording_has_views_that_say_so(trace):
    set_language("ru")
    assert (
        repr(plot_context(Recording())) == repr(plot_cost(Recording())) == "В записи нет ни одного запроса с ответом."
    )
    assert trace(Recording())[1].startswith("Шагов: 0")


def test_a_list_of_messages_is_refused_with_the_way_to_record():
    with pytest.raises(TypeError, match="with record"):
        Ledger([user("Hi")])


def test_what_a_tool_wrote_stays_text(trace):
    markup = "</pre><img src=x> $\\frac{$"
    recording, tags = long_run(3, name="_$\\frac{{$<b>", text=markup), set()
    parser = HTMLParser()
    parser.handle_starttag = lambda tag, attributes: tags.add(tag)
    parser.feed(trace(recording)[0])
    assert tags == {"div", "pre", "details", "summary"}
    assert "_$\\frac{$<b>" in repr(plot_context(recording))


def test_a_run_of_200_steps_shows_each_block_once_and_few_bands(trace):
    recording = long_run(200)
    html = trace(recording)[0]
    assert html.count("page 17 of the report") == html.count("Be brief.") == 1
    assert len(re.findall(r"Steps \d+–\d+", html)) == 10
    bands = dict(line.rsplit(": ", 1) for line in repr(plot_context(recording)).splitlines()[1:])
    assert len(bands) == 10 and sum(map(int, bands.values())) == Ledger(recording).sent


def test_a_long_block_says_how_much_is_left_out(trace):
    assert "[characters not shown: 900]" in trace(long_run(2, text="x" * 1000), max_chars=100)[0]


def test_each_control_moves_the_bill():
    *controls, page = bill.build(20_000, 200).children
    bills = [float(re.search(r"The bill +\$([\d.]+)", page.value)[1])]
    for control, value in zip(controls, (50, 1000, "small", True), strict=True):
        control.value = value
        bills.append(float(re.search(r"The bill +\$([\d.]+)", page.value)[1]))
    assert bills == sorted(set(bills), reverse=True)
    controls[0].value, controls[1].value = 200, 20_000
    assert "Request 50 does not fit" in page.value


def test_compaction_and_fees_are_in_every_column():
    counts = {"input_tokens": 100, "output_tokens": 10}
    passes = [{"type": "compaction", "input_tokens": 10**6, "output_tokens": 0}, counts | {"type": "message"}]
    billed = exchange([user("Hi")], iterations=passes, server_tool_use={"web_search_requests": 2}, **counts)
    ledger, model = Ledger(Recording([billed])), prices_of(model_id())
    wanted = model.cost(counts) + model.input + 2 * model.web_search
    assert [ledger.dollars, ledger.with_cache, ledger.without_cache] == pytest.approx([wanted] * 3)


def test_what_arrived_of_a_broken_stream_is_counted():
    broken = exchange([user("Hi")], input_tokens=10, output_tokens=1)
    broken.response |= {"stop_reason": None, "content": [{"type": "text", "text": "word " * 500}]}
    assert Ledger(Recording([broken])).output >= 500
