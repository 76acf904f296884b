"""rig train."""

import os
from pathlib import Path
from typing import Annotated

import typer

from rig.cli.common import console, progress_bar
from rig.errors import InputError
from rig.training.request import NETWORKS, TrainingRequest, export_scenes, train_networks


def train(
    recipe_file: Annotated[Path, typer.Argument(metavar="RECIPE")] = Path("datasets/standard.toml"),
    out: Annotated[Path, typer.Option(metavar="DIR", help="Where the ONNX files go.")] = Path("models"),
    work: Annotated[
        Path | None,
        typer.Option(metavar="DIR", help="Sets, checkpoints and plots. Default: work/ and the recipe's name."),
    ] = None,
    only: Annotated[
        list[str] | None,
        typer.Option(metavar="NAME", help="finder, reader, meter, spotter or sorter; may be repeated."),
    ] = None,
    start_from: Annotated[
        Path | None, typer.Option(metavar="DIR", help="Go on from these models, instead of from nothing.")
    ] = None,
    workers: Annotated[int, typer.Option(min=1, help="Cores to use.")] = min(os.cpu_count() or 1, 8),
    export_yolo: Annotated[
        Path | None, typer.Option(metavar="DIR", help="Write scenes as a YOLO pose set, and train nothing.")
    ] = None,
    count: Annotated[int, typer.Option(min=1, max=1_000_000, help="How many scenes to export.")] = 1000,
) -> None:
    """Train the networks from a recipe. Run it again to resume."""
    networks = only or NETWORKS
    for name in networks:
        if name not in NETWORKS:
            raise InputError(f"--only {name}: the networks are {', '.join(NETWORKS)}")
    if export_yolo:
        export_scenes(recipe_file, count, export_yolo)
        console().print(f"{count} scenes: {export_yolo / 'data.yaml'}")
        return
    request = TrainingRequest(
        recipe_file=recipe_file,
        networks=networks,
        out=out,
        work=work or Path("work", recipe_file.stem),
        workers=workers,
        start_from=start_from,
        progress_bar=progress_bar,
    )
    train_networks(request)
    console().print(f"Models: {out}\nCurves and contact sheets: {request.work}")
