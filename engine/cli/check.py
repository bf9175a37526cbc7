"""`rulecheck check`: hands the request to the session, and prints what comes back."""

from __future__ import annotations

import sys

from ..options.request import Request
from ..render import render, require_format
from ..render.escaping import for_log
from ..session import Plan, Result, carry_out, plan
from .terminal import Terminal, emit, show_error, wants_colour


def execute(request: Request) -> int:
    require_format(request.format)
    printer = _ReportPrinter()
    return carry_out(plan(request, printer), printer).exit_status


class _ReportPrinter(Terminal):
    def deliver(self, plan: Plan, result: Result) -> None:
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
        for error in result.errors:
            show_error(error)
