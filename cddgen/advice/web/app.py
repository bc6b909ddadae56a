"""The routes of the page and its API. docs/advice.md describes each."""

import contextlib
import threading
from collections.abc import AsyncIterator
from pathlib import Path
from typing import Annotated, Literal

from fastapi import FastAPI, Request, Response
from fastapi.concurrency import run_in_threadpool
from fastapi.exceptions import RequestValidationError
from fastapi.staticfiles import StaticFiles
from pydantic import BaseModel, ConfigDict, Field
from starlette.exceptions import HTTPException

import cddgen
from cddgen.advice.items import LONGEST_TEXT
from cddgen.advice.web.desk import Advice, Desk
from cddgen.advice.web.documents import LARGEST_FILE, document_text
from cddgen.advice.web.guard import LARGEST_JSON, Guard, refusal
from cddgen.errors import UserError
from cddgen.titles.taxonomy.onet import CREDIT

STATIC = Path(__file__).with_name("static")
Name = Annotated[str, Field(max_length=200)]
Names = Annotated[list[Name], Field(max_length=500)]


class Question(BaseModel):
    model_config = ConfigDict(extra="forbid")


class Person(Question):
    text: str = Field("", max_length=LONGEST_TEXT)
    added: Names = []
    removed: Names = []
    ticked: Names = []
    goal: Name = ""
    top: int = Field(10, ge=1, le=100)


class Typing(Question):
    kind: Literal["skill", "goal"]
    text: Name


class JobTitles(Question):
    titles: Annotated[Names, Field(min_length=1)]
    top: int = Field(1, ge=1, le=10)


def make_app(desk: Desk, host: str) -> FastAPI:
    @contextlib.asynccontextmanager
    async def preparing(_: FastAPI) -> AsyncIterator[None]:
        stop = threading.Event()
        worker = threading.Thread(target=desk.prepare, args=[stop], daemon=True)
        worker.start()
        yield
        stop.set()
        worker.join()

    app = FastAPI(
        title="cddgen",
        version=cddgen.__version__,
        lifespan=preparing,
        # Those pages load scripts from the network, and telemetry would record what was typed.
        docs_url=None,
        redoc_url=None,
        openapi_url="/api/openapi.json",
        telemetry={"auto_configure": False, "exclude": lambda _: True},
    )
    app.middleware("http")(Guard(host))
    for kind in (UserError, RequestValidationError, HTTPException):
        app.add_exception_handler(kind, explain)

    @app.get("/api/model")
    def model() -> dict:
        counsellor = desk.counsellor
        return {
            "skills": len(counsellor.names),
            "professions": len(desk.explainer.profession_shares),
            "example": desk.example,
            "titles": counsellor.title_model is not None,
            "onet": CREDIT if counsellor.onet else None,
            "prepared": not desk.unprepared,
            "largest_file": LARGEST_FILE,
        }

    @app.post("/api/advice", max_body_size=LARGEST_JSON)
    def advice(person: Person) -> Advice:
        return desk.advise(**person.model_dump())

    @app.post("/api/complete", max_body_size=LARGEST_JSON)
    def complete(typing: Typing) -> dict[str, list[str]]:
        names = desk.complete_skill if typing.kind == "skill" else desk.complete_goal
        return {"names": names(typing.text)}

    @app.post("/api/titles", max_body_size=LARGEST_JSON)
    def titles(asked: JobTitles) -> dict[str, list[dict]]:
        return {"titles": desk.code_titles(asked.titles, asked.top)}

    @app.post("/api/document", max_body_size=LARGEST_FILE)
    async def document(request: Request) -> dict[str, str]:
        return {"text": await run_in_threadpool(document_text, await request.body())}

    app.mount("/", StaticFiles(directory=STATIC, html=True))
    return app


def explain(request: Request, error: Exception) -> Response:
    """Every error is one message. FastAPI's own would also repeat the input."""
    if isinstance(error, RequestValidationError):
        first = error.errors()[0]
        where = ".".join(str(part) for part in first["loc"][1:]) or "the body"
        return refusal(422, f"In {where!r}: {first['msg']}.")
    if isinstance(error, HTTPException):
        return refusal(error.status_code, f"{error.detail}.")
    return refusal(400, str(error))
