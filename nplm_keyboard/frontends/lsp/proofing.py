"""Findings as diagnostics, with their fixes. The checking is done on a thread of its own."""

import asyncio
from collections.abc import Callable
from concurrent.futures import CancelledError, ThreadPoolExecutor

from lsprotocol import types

from nplm_keyboard.assistant import Assistant, Finding, FindingKind
from nplm_keyboard.frontends.lsp.document import ProseDocument
from nplm_keyboard.system.errors import UserError

NAME = "nplm-keyboard"
ADD_WORD = f"{NAME}.addWord"
_PAUSE_SECONDS = 0.7


class Proofing:
    def __init__(
        self,
        assistant: Assistant,
        publish: Callable[[types.PublishDiagnosticsParams], None],
        tell: Callable[[str], None],
    ) -> None:
        self._assistant, self._publish, self._tell = assistant, publish, tell
        self._thread = ThreadPoolExecutor(1, "check")
        self._tasks: dict[str, asyncio.Task[None]] = {}
        self._found: dict[str, list[Finding]] = {}  # only while the text is as it was checked

    def check(self, document: ProseDocument, *, typing: bool = False) -> None:
        """While `typing`, it waits for a pause and leaves the unfinished word alone."""
        self._drop(document.uri)
        if document.is_proofread:
            self._tasks[document.uri] = asyncio.create_task(self._check(document, typing))

    def close(self, uri: str) -> None:
        self._drop(uri)
        self._publish(types.PublishDiagnosticsParams(uri, []))

    def _drop(self, uri: str) -> None:
        self._found.pop(uri, None)
        if task := self._tasks.pop(uri, None):
            task.cancel()

    async def _check(self, document: ProseDocument, typing: bool) -> None:
        await asyncio.sleep(_PAUSE_SECONDS if typing else 0)
        task, text, findings = asyncio.current_task(), document.source, []

        def give_up_if_overtaken(done: int, total: int) -> None:
            if task and task.cancelling():
                raise CancelledError

        try:
            if self._assistant.settings().underline_errors:
                findings = await asyncio.get_running_loop().run_in_executor(
                    self._thread, self._assistant.check, text, give_up_if_overtaken
                )
        except UserError as error:
            self._tell(str(error))
        self._found[document.uri] = findings
        shown = [f for f in findings if not (typing and document.is_being_typed(f.start, f.end))]
        diagnostics = [_diagnostic(document, finding) for finding in shown]
        self._publish(types.PublishDiagnosticsParams(document.uri, diagnostics, document.version))

    def fixes(self, document: ProseDocument, place: types.Range) -> list[types.CodeAction]:
        start, end = document.offset_of(place.start), document.offset_of(place.end)
        return [
            fix
            for finding in self._found.get(document.uri, ())
            if finding.start <= end and start <= finding.end
            for fix in _fixes(document, finding)
        ]


def _diagnostic(document: ProseDocument, finding: Finding) -> types.Diagnostic:
    return types.Diagnostic(
        range=document.range_of(finding.start, finding.end),
        message=finding.message,
        severity=types.DiagnosticSeverity.Information,
        code=finding.kind.value,
        source=NAME,
    )


def _fixes(document: ProseDocument, finding: Finding) -> list[types.CodeAction]:
    diagnostic, kind = _diagnostic(document, finding), types.CodeActionKind.QuickFix
    fixes = [
        types.CodeAction(
            f"Change to “{word}”",
            kind,
            [diagnostic],
            edit=types.WorkspaceEdit({document.uri: [types.TextEdit(diagnostic.range, word)]}),
        )
        for word in finding.replacements
    ]
    if finding.kind is FindingKind.SPELLING:
        word = document.source[finding.start : finding.end]
        add = types.Command(f"Add “{word}” to my words", ADD_WORD, arguments=[word])
        fixes.append(types.CodeAction(add.title, kind, [diagnostic], command=add))
    return fixes
