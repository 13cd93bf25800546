"""The parts of Flink's and YARN's replies that are read. They have these shapes from Flink 1.14 to 2.1."""

from typing import Annotated

from pydantic import AfterValidator, BaseModel, ConfigDict, Field

_YEAR_3000 = 32_503_680_000_000

# Ids become parts of URLs.
Id = Annotated[str, Field(pattern=r"^[A-Za-z0-9_-]{1,64}$")]
State = Annotated[str, Field(pattern=r"^[A-Z_]{1,32}$")]
# Milliseconds in a reply, and seconds here. Flink's -1, for "not yet", becomes zero.
Moment = Annotated[float, Field(lt=_YEAR_3000), AfterValidator(lambda millis: max(millis, 0) / 1000)]
Span = Annotated[float, AfterValidator(lambda millis: max(millis, 0) / 1000)]


class Reply(BaseModel):
    model_config = ConfigDict(frozen=True, allow_inf_nan=False)


class Summary(Reply):
    jid: Id
    name: str
    state: State
    started: Moment = Field(0, alias="start-time")
    ended: Moment = Field(0, alias="end-time")
    modified: Moment = Field(0, alias="last-modification")


class Overview(Reply):
    jobs: list[Summary]


class Vertex(Reply):
    id: Id
    name: str
    parallelism: int = Field(1, le=1 << 15)


class Node(Reply):
    id: str
    inputs: list[object] = []


class Plan(Reply):
    type: str | None = None
    nodes: list[Node] = []


class Outline(Summary):
    vertices: list[Vertex] = []
    plan: Plan | None = None
    job_type: str | None = Field(None, alias="job-type")
    timestamps: dict[str, Moment] = {}

    @property
    def is_batch(self) -> bool:
        return "BATCH" in (self.job_type, self.plan and self.plan.type)

    @property
    def sources(self) -> list[Vertex]:
        if not self.plan or not self.plan.nodes:
            return [vertex for vertex in self.vertices if vertex.name.startswith("Source")]
        without_inputs = {node.id for node in self.plan.nodes if not node.inputs}
        return [vertex for vertex in self.vertices if vertex.id in without_inputs]


class CheckpointSettings(Reply):
    interval: Span
    timeout: Span = 0
    min_pause: Span = 0


class Checkpoint(Reply):
    status: str = ""
    triggered: Moment = Field(0, alias="trigger_timestamp")
    acknowledged: Moment = Field(0, alias="latest_ack_timestamp")
    failed: Moment = Field(0, alias="failure_timestamp")
    failure_message: str | None = None
    external_path: str | None = None


class Latest(Reply):
    completed: Checkpoint | None = None
    savepoint: Checkpoint | None = None
    failed: Checkpoint | None = None
    restored: Checkpoint | None = None


class CheckpointHistory(Reply):
    latest: Latest = Latest()
    history: list[Checkpoint] = []


class Thrown(Reply):
    timestamp: Moment = 0
    name: str = Field("", alias="exceptionName")
    stacktrace: str = ""


class ExceptionHistory(Reply):
    entries: list[Thrown] = []


class Exceptions(Reply):
    history: ExceptionHistory = Field(ExceptionHistory(), alias="exceptionHistory")


class Metric(BaseModel):
    id: str
    value: float | None = None
    max: float | None = None


class Setting(Reply):
    key: str
    value: str | None = None


class Application(Reply):
    id: Id
    state: State = "RUNNING"
    final_status: str = Field("", alias="finalStatus")
    finished: Moment = Field(0, alias="finishedTime")
    diagnostics: str | None = None
    tracking_url: str | None = Field(None, alias="trackingUrl")
    is_unmanaged: bool = Field(False, alias="unmanagedApplication")


class ApplicationList(Reply):
    app: list[Application] = []


class Applications(Reply):
    apps: ApplicationList | None


class OneApplication(Reply):
    app: Application
