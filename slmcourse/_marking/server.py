"""Serve the marking page to this computer alone, under an address that no other page can guess."""

import json
import secrets
import time
from http import HTTPStatus
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import Any

from pydantic import BaseModel, ValidationError

from slmcourse._errors import CourseError
from slmcourse._marking.items import Marking, suffix_of
from slmcourse._marking.page import marking_page
from slmcourse._records.marks import Mark
from slmcourse._records.rubrics import Criterion
from slmcourse._workflows.marking import Overtaken, change_criterion, give_mark

_LARGEST_REQUEST = 200_000


class _Saving(BaseModel):
    seen: Mark
    mark: Mark


class MarkingServer(ThreadingHTTPServer):
    def __init__(self, marking: Marking, marker: str, port: int) -> None:
        try:
            super().__init__(("127.0.0.1", port), _Handler)
        except (OSError, OverflowError) as error:
            raise CourseError(
                f"Port {port} cannot be used ({error}). Choose one with --port."
            ) from None
        self.marking, self.marker, self.token = marking, marker, secrets.token_urlsafe(18)
        self.host = f"127.0.0.1:{self.server_address[1]}"
        self.url = f"http://{self.host}/{self.token}/"

    def get(self, path: list[str]) -> tuple[Any, str]:
        """The content, and its type."""
        marking = self.marking
        match path:
            case [""]:
                data = {"assignment": marking.assignment.id, "marker": self.marker}
                return marking_page(data | {"queues": marking.state(marking.queues)}), "text/html"
            case ["names"]:
                return marking.names(), ""
            case ["item", name]:
                return marking.html(marking.items[name]), ""
            case ["file", name, number] if number.isdecimal():
                file, content = [*marking.submission(marking.items[name]).files.items()][
                    int(number)
                ]
                return content, f"attachment; filename=handed-in{suffix_of(file)}"
        raise KeyError

    def post(self, path: list[str], body: bytes) -> Any:
        marking = self.marking
        match path:
            case ["mark", name]:
                item, saving = marking.items[name], _Saving.model_validate_json(body)
                mark = saving.mark.model_copy(update={"marker": self.marker, "is_merged": False})
                return give_mark(
                    marking.assignment, item.part, item.answers, saving.seen, mark
                ).model_dump()
            case ["criterion", question]:
                criterion = Criterion.model_validate_json(body)
                criterion.changed_at = time.time()
                change_criterion(marking.assignment, question, criterion)
                return marking.state({question: marking.queues[question]})[0]
        raise KeyError


class _Handler(BaseHTTPRequestHandler):
    server: MarkingServer
    timeout = 30

    def do_GET(self) -> None:
        self._answer()

    def do_POST(self) -> None:
        self._answer()

    def _is_ours(self, token: str) -> bool:
        """The host's name guards against a site whose own name is made to lead here."""
        origin, server = self.headers["Origin"], self.server
        return (
            secrets.compare_digest(token.encode(), server.token.encode())
            and self.headers["Host"] == server.host
            and origin in (None, f"http://{server.host}")
            and (self.command == "GET" or self.headers["Content-Type"] == "application/json")
        )

    def _answer(self) -> None:
        token, *path = self.path.lstrip("/").split("/")
        length = self.headers["Content-Length"] or "0"
        if not self._is_ours(token):
            return self._send(HTTPStatus.FORBIDDEN, "Open the address that `slm mark` printed.")
        if not length.isdecimal() or int(length) > _LARGEST_REQUEST:
            return self._send(HTTPStatus.REQUEST_ENTITY_TOO_LARGE, "That is too long to save.")
        try:
            if self.command == "GET":
                self._send(HTTPStatus.OK, *self.server.get(path))
            else:
                self._send(HTTPStatus.OK, self.server.post(path, self.rfile.read(int(length))))
        except LookupError:
            self._send(HTTPStatus.NOT_FOUND, "There is no such answer.")
        except ValidationError as error:
            self._send(HTTPStatus.BAD_REQUEST, f"{error.errors()[0]['msg']}.")
        except CourseError as error:
            self._send(
                HTTPStatus.CONFLICT if isinstance(error, Overtaken) else HTTPStatus.BAD_REQUEST,
                str(error),
            )

    def _send(self, status: HTTPStatus, content: Any, kind: str = "") -> None:
        headers = {"Content-Type": f"{kind or 'application/json'}; charset=utf-8"}
        if isinstance(content, bytes):  # a student's own file is never shown as a page
            headers = {"Content-Type": "application/octet-stream", "Content-Disposition": kind}
        else:
            content = (content if kind else json.dumps(content)).encode("utf-8", "replace")
        headers |= {
            "Content-Length": str(len(content)),
            "Cache-Control": "no-store",
            "Content-Security-Policy": "frame-ancestors 'none'",
            "Cross-Origin-Resource-Policy": "same-origin",
            "Referrer-Policy": "same-origin",
            "X-Content-Type-Options": "nosniff",
        }
        self.send_response(status)
        for name, value in headers.items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(content)

    def log_message(self, format: str, *args: Any) -> None:
        """A line for each answer would bury the address."""
