"""A fleet's plan, and its merged result."""

from typing import Annotated, Literal

from pydantic import Field, model_validator

from rig.errors import InputError
from rig.schema.base import Model
from rig.schema.bench import Size
from rig.schema.limits import MOST_ROUNDS
from rig.schema.money import Bet
from rig.schema.result import EXIT_CODES, Counts, Finding, Verdict

MOST_JOBS = 1000
Name = Annotated[str, Field(pattern=r"^[A-Za-z0-9]([\w.-]{0,58}[A-Za-z0-9])?$")]
_PLAY = {"script", "suite", "rounds", "cover", "disk_budget"}
_KEYS = {
    "bench": _PLAY | {"minutes", "bet", "max_staked"},
    "emulator": _PLAY | {"skin", "seed", "fault", "models"},
    "replay": {"profile", "models"},
}


class Job(Model):
    """Apart from the name and the kind, each key is the option of the same name."""

    name: Name
    bench: Name | None = None
    emulator: str | None = None
    replay: str | None = None
    script: str | None = None
    suite: str | None = None
    rounds: int | None = Field(default=None, ge=1, le=MOST_ROUNDS)
    cover: int | None = Field(default=None, ge=1)
    minutes: float | None = Field(default=None, gt=0)
    bet: Bet | None = None
    max_staked: Bet | None = None
    disk_budget: Size | None = None
    skin: str | None = None
    seed: int | None = None
    fault: str | None = None
    profile: str | None = None
    models: str | None = None

    @model_validator(mode="after")
    def _one_kind(self) -> "Job":
        given = {key for key, value in self if value is not None} - {"name"}
        kinds = given & set(_KEYS)
        if len(kinds) != 1:
            raise InputError(f"{self.name}: give one of `bench`, `emulator` and `replay`")
        kind = kinds.pop()
        misplaced = given - _KEYS[kind] - {kind}
        if misplaced:
            raise InputError(f"{self.name}: `{min(misplaced)}` does not go with `{kind}`")
        return self


class FleetPlan(Model):
    format: Literal[1] = 1
    name: str = ""
    benches: dict[Name, str] = {}
    job: tuple[Job, ...] = Field(min_length=1, max_length=MOST_JOBS)

    @model_validator(mode="after")
    def _fits_together(self) -> "FleetPlan":
        names = [job.name.casefold() for job in self.job]
        for job in self.job:
            if names.count(job.name.casefold()) > 1:
                raise InputError(f"two jobs are named {job.name}")
            if job.bench and job.bench not in self.benches:
                raise InputError(f"{job.name}: the bench {job.bench} is not in [benches]")
        return self


class JobResult(Model):
    name: str
    bench: str | None = None
    verdict: Verdict
    reason: str
    rounds: Counts = Counts(played=0, passed=0, failed=0, inconclusive=0)
    folder: str | None = None
    """Of its reports, from the fleet's own folder. None if it left no result."""
    digest: str | None = None
    host: str = ""
    kept_at: str = ""
    """Its whole run folder on that host, where that was too large to send."""
    seconds: float = 0.0


class JobFinding(Finding):
    job: str


class FleetResult(Model):
    format: Literal[1] = 1
    verdict: Verdict
    reason: str
    name: str
    began: str
    build: str = ""
    rounds: Counts
    findings: tuple[JobFinding, ...]
    coverage: dict[str, int]
    jobs: tuple[JobResult, ...]

    @property
    def exit_code(self) -> int:
        return EXIT_CODES[self.verdict]
