"""The check of `journalled_agent`."""

from course_lib.checks.bench import Bench, Case
from course_lib.checks.loops import Job, require_status
from course_lib.language import tr
from course_lib.scenarios.archive import Archive
from course_lib.simulator.blocks import as_blocks, merged, of_type, text_in
from course_lib.simulator.wire import Json


def _audit_bill(job: Job, step: int, request: Json) -> None:
    if any(request["messages"] == earlier["messages"] for earlier in job.session.requests):
        job.bench.fail(
            "asked-twice",
            tr("Request {step} has the same history as the one before it. You paid for one reply twice.", step=step),
        )
    blocks = [block for turn in merged(request["messages"]) for block in turn["content"]]
    results = "\n".join(text_in(block.get("content")) for block in of_type(blocks, "tool_result"))
    everything = results + text_in(blocks + as_blocks(request.get("system")))
    for _, _, output in job.ran:
        heading = output.splitlines()[0]
        if everything.count(heading) > 1:
            job.bench.fail(
                "result-twice",
                tr(
                    'Request {step} holds the result "{heading}…" more than once, and so will every later request.',
                    step=step,
                    heading=heading,
                ),
            )
        if heading in results and output not in results:
            job.bench.fail(
                "result-cut",
                tr(
                    'Request {step} holds only part of the result "{heading}…". Here results must go whole.',
                    step=step,
                    heading=heading,
                ),
            )


def journalled_agent(bench: Bench) -> None:
    for tickets in (3, 6):
        archive = Archive(tickets, log_lines=8, first=bench.random.randrange(300, 900))
        job, bench.given = Job(bench, archive.task, archive.schemas("read_ticket"), archive.run_tool), ""

        def script(step: int, request: Json, job: Job = job) -> str:
            _audit_bill(job, step, request)
            return "ok"

        result = job.run(script=script)
        job.require_finished()
        require_status(bench, result, "done")
        if result["text"] != job.session.text:
            bench.wrong_result(result["text"], job.session.text)
        wanted = [{"role": "user", "content": text} for text in (job.task, *(output for _, _, output in job.ran))]
        if (journal := result.get("journal")) != wanted:
            size = len(journal) if isinstance(journal, list) else 0
            bench.fail(
                "journal-wrong",
                tr(
                    "The journal must hold {count} user messages: the task, then each tool's whole output as text. "
                    "Yours differs (entries: {size}).",
                    count=len(wanted),
                    size=size,
                ),
            )


CASES: list[Case] = [journalled_agent]
