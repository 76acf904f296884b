"""The console's web application."""

import mimetypes
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from pathlib import Path
from typing import Any

from fastapi import FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from fastapi.responses import JSONResponse
from fastapi.staticfiles import StaticFiles

from rig import __version__
from rig.console import review
from rig.console.guard import Guard
from rig.console.learn_routes import learn_routes
from rig.console.questions import questionnaire, vocabulary
from rig.console.run_routes import run_routes
from rig.console.runner import Runner
from rig.console.setup_routes import device_routes, draft_routes
from rig.console.shelf import Shelf, shelf_routes
from rig.console.workbench import Workbench
from rig.console.workspace import Workspace
from rig.devices.attached import attached
from rig.devices.drivers import installed
from rig.errors import InputError, RigError


def _error(_: Request, error: Exception) -> Response:
    if isinstance(error, RequestValidationError):
        first = error.errors()[0]
        return JSONResponse({"error": f"{'.'.join(map(str, first['loc'][1:]))}: {first['msg']}"}, 400)
    return JSONResponse({"error": str(error)}, 400 if isinstance(error, InputError) else 503)


def make_app(folder: Path, token: str | None = None) -> FastAPI:
    workspace, bench, runner = Workspace(folder), Workbench(), Runner()
    shelf = Shelf(workspace)

    @asynccontextmanager
    async def lifespan(_: FastAPI) -> AsyncIterator[None]:
        yield
        for child in runner.children:
            child.finish()
        bench.close()

    app = FastAPI(lifespan=lifespan, openapi_url=None)
    app.middleware("http")(Guard(token))
    for kind in (InputError, RigError, OSError, RequestValidationError):
        app.add_exception_handler(kind, _error)

    @app.get("/api/home")
    def home() -> dict[str, Any]:
        words = {**vocabulary(), "drivers": ["rig", *installed()]}
        lists = workspace.contents() | attached() | {"setups": shelf.listing()}
        return {"version": __version__, "games": questionnaire(), "runs": review.listing(workspace), **words, **lists}

    app.include_router(device_routes(workspace, bench, runner))
    app.include_router(draft_routes(workspace, bench))
    app.include_router(shelf_routes(shelf))
    app.include_router(learn_routes(workspace, bench, runner))
    app.include_router(run_routes(workspace, bench, runner))
    app.include_router(review.review_routes(workspace))
    # Windows may have scripts registered as plain text, which a browser will not run as modules.
    mimetypes.add_type("text/javascript", ".js")
    app.mount("/", StaticFiles(directory=Path(__file__).with_name("static"), html=True))
    return app
