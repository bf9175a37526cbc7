"""`rulecheck check`: hands the request to the session, and prints what comes back."""

from __future__ import annotations

import contextlib
import sys

from ..options.request import Request
from ..render import render, require_format
from ..render.escaping import for_log, printable_lines
from ..session import Plan, Result, carry_out, plan
from ..source.writing import write_atomically
from .terminal import Terminal, emit, show_error, wants_colour


def execute(request: Request, *, converts: bool = False) -> int:
    require_format(request.format)
    printer = _ReportPrinter()
    planned = plan(request, printer, converts=converts)
    for job in planned.jobs:
        job.settings.writes_documents = not request.no_report
    return carry_out(planned, printer).exit_status


class _ReportPrinter(Terminal):
    def patch(self, plan: Plan, patch: bytes) -> None:
        if plan.request.output:
            write_atomically(plan.request.output, patch)
        elif sys.stdout.isatty():
            emit(printable_lines(patch.decode("utf-8", "replace").replace("\r\n", "\n")), None)
        else:
            # A patch holds each file's own bytes, in whatever encoding.
            with contextlib.suppress(BrokenPipeError):
                sys.stdout.buffer.write(patch)
            emit("", None)

    def deliver(self, plan: Plan, result: Result) -> None:
        if not plan.request.diff:
            self._print(plan, result)
        elif plan.converts and result.reports:
            sys.stderr.write(render(result.reports, "text", packs=[plan.jobs[0].pack], colour=wants_colour(sys.stderr)))
        for error in result.errors:
            show_error(error)

    def _print(self, plan: Plan, result: Result) -> None:
        request, reports, packs = plan.request, result.reports, [job.pack for job in plan.jobs]
        if reports or (request.changed and request.format != "text"):
            colour = not request.output and wants_colour(sys.stdout)
            emit(render(reports, request.format, packs=packs, colour=colour), request.output)
        if not request.no_report and any(report.documents for report in reports):
            from ..render.report_files import write_documents

            for path in write_documents(reports, packs, request.report_dir, self.notice):
                if request.format == "text" and not request.output:
                    emit(for_log(f"  Report: {path}") + "\n", None)
                else:
                    self.notice(f"Report: {path}")
