"""The protocol, on standard input and output."""

import logging
from importlib.metadata import version
from pathlib import Path
from urllib.parse import unquote

from lsprotocol import types
from pygls.lsp.server import LanguageServer

from nplm_keyboard.assistant import Assistant
from nplm_keyboard.frontends.lsp.completion import completions
from nplm_keyboard.frontends.lsp.document import ProseDocument
from nplm_keyboard.frontends.lsp.proofing import ADD_WORD, NAME, Proofing
from nplm_keyboard.system.errors import UserError


class Server(LanguageServer):
    def __init__(self, model: Path | None) -> None:
        super().__init__(NAME, version(NAME))
        self._told: set[str] = set()
        self.assistant = Assistant.open(model, tell=self.tell)
        self.proofing = Proofing(self.assistant, self.text_document_publish_diagnostics, self.tell)
        self.assistant.large_model.hurry(phrase_in_list=True)

    def tell(self, message: str) -> None:
        """Once, for it would otherwise come at every key."""
        if message not in self._told:
            self._told.add(message)
            self.window_show_message(types.ShowMessageParams(types.MessageType.Warning, message))

    def report_server_error(self, error: Exception, source: object) -> None:
        """Editors log what they are told, and an error's own words may quote the text."""
        self.tell(f"{NAME} could not handle a message ({type(error).__name__}).")

    def prose(self, uri: str) -> ProseDocument | None:
        """Only what the editor has opened: no file is ever read from disk."""
        document = self.workspace.text_documents.get(unquote(uri))
        return document if isinstance(document, ProseDocument) and document.is_prose else None


def _load_model(server: Server, params: types.InitializedParams) -> None:
    """So that the first key need not wait. If it fails, that key's completion says why."""
    server.thread_pool.submit(server.assistant.suggest, "")


def _opened(server: Server, params: types.DidOpenTextDocumentParams) -> None:
    item, workspace = params.text_document, server.workspace
    document = ProseDocument(item, workspace.position_codec)
    workspace.text_documents[unquote(item.uri)] = document
    server.proofing.check(document)


def _changed(server: Server, params: types.DidChangeTextDocumentParams) -> None:
    if document := server.prose(params.text_document.uri):
        server.proofing.check(document, typing=True)


def _saved(server: Server, params: types.DidSaveTextDocumentParams) -> None:
    if document := server.prose(params.text_document.uri):
        server.proofing.check(document)


def _closed(server: Server, params: types.DidCloseTextDocumentParams) -> None:
    server.proofing.close(params.text_document.uri)


def _fixes(server: Server, params: types.CodeActionParams) -> list[types.CodeAction]:
    document = server.prose(params.text_document.uri)
    return server.proofing.fixes(document, params.range) if document else []


def _add_word(server: Server, word: str) -> None:
    try:
        problems = server.assistant.add_words(word).problems
    except UserError as error:
        problems = [str(error)]
    for problem in problems:
        server.tell(problem)
    for document in server.workspace.text_documents.values():
        if isinstance(document, ProseDocument):
            server.proofing.check(document)


def _complete(server: Server, params: types.CompletionParams) -> types.CompletionList:
    items = []
    if document := server.prose(params.text_document.uri):
        try:
            items = completions(server.assistant, document, params.position)
        except UserError as error:
            server.tell(str(error))
    # The next letter changes the ranking, so the editor must ask again.
    return types.CompletionList(is_incomplete=True, items=items)


def serve(model: Path | None) -> None:
    # pygls logs whole messages when one fails.
    logging.getLogger("pygls").setLevel(logging.CRITICAL + 1)
    server = Server(model)
    server.feature(types.INITIALIZED)(_load_model)
    server.feature(types.TEXT_DOCUMENT_DID_OPEN)(_opened)
    server.feature(types.TEXT_DOCUMENT_DID_CHANGE)(_changed)
    server.feature(types.TEXT_DOCUMENT_DID_SAVE)(_saved)
    server.feature(types.TEXT_DOCUMENT_DID_CLOSE)(_closed)
    kinds = types.CodeActionOptions([types.CodeActionKind.QuickFix])
    server.feature(types.TEXT_DOCUMENT_CODE_ACTION, kinds)(_fixes)
    server.command(ADD_WORD)(_add_word)
    triggers = types.CompletionOptions(trigger_characters=[" "])
    server.feature(types.TEXT_DOCUMENT_COMPLETION, triggers)(_complete)
    with server.assistant:
        server.start_io()
