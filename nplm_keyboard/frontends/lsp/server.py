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
from nplm_keyboard.system.errors import UserError

NAME = "nplm-keyboard"


class Server(LanguageServer):
    def __init__(self, model: Path | None) -> None:
        super().__init__(NAME, version(NAME))
        self._told: set[str] = set()
        self.assistant = Assistant.open(model, tell=self.tell)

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


def _opened(server: Server, params: types.DidOpenTextDocumentParams) -> None:
    item, workspace = params.text_document, server.workspace
    workspace.text_documents[unquote(item.uri)] = ProseDocument(item, workspace.position_codec)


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
    server.feature(types.TEXT_DOCUMENT_DID_OPEN)(_opened)
    triggers = types.CompletionOptions(trigger_characters=[" "])
    server.feature(types.TEXT_DOCUMENT_COMPLETION, triggers)(_complete)
    with server.assistant:
        server.start_io()
