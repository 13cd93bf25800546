"""Servers that are absent, frozen, wrong or not to be trusted."""

import json
import ssl

import pytest
from hypothesis import given
from hypothesis import strategies as st

from monitor.audit import wiring
from monitor.config.loader import with_flags
from monitor.flink.redaction import LONGEST_LINE, first_line, root_exception
from monitor.flink.rest import client
from monitor.model.errors import UsageError
from monitor.report import json_report
from tests.lab.tools import free_port, require, run
from tests.support.sink import hourly_stream
from tests.support.warehouse import HOUR, MINUTE

APPLICATION = "application_1700000000000_0001"


def ask(warehouse, **settings):
    warehouse.configure(flink={"timeout": "60s"} | settings)


def doubt(table):
    """Also holds that the scan is complete, and that the files' verdict stands."""
    result = table.audit()
    assert result.status == "ok" and table.warehouse.auditor.snapshot().complete
    assert not [finding for finding in result.findings if finding.severity != "info"]
    return result.not_run["flink-job"]


def test_without_flink_a_table_has_no_job_and_no_note(table):
    result = table.audit()
    assert json_report.table_record(result, False)["job"] is None and "flink-job" not in result.not_run


def test_an_unreachable_flink_leaves_the_verdict_to_the_files(warehouse, table):
    ask(warehouse, urls=f"127.0.0.1:{free_port()}")
    assert doubt(table).endswith("connection refused")
    assert ("stuck-inprogress", "writer-stalled") in table.alarms(warehouse.now + HOUR)


@pytest.mark.parametrize("ending", ["/overview", "/checkpoints/config", "/checkpoints", "/exceptions", "/metrics"])
@pytest.mark.parametrize(
    ("body", "status"),
    [(b"<html>", 200), (b"[" * 100_000, 200), (b"\xff\xfe", 200), (b"null", 200), (b"{}", 500), (b"", 401)],
    ids=["html", "nested", "binary", "null", "error", "refused"],
)
def test_nonsense_is_a_note(flink, table, ending, body, status):
    flink.add()
    flink.misbehave = lambda handler: handler.path.endswith(ending) and handler.answer(body, status)
    assert doubt(table).startswith(f"Flink could not be asked: {flink.url}: ")


@pytest.mark.parametrize("change", [{"jid": "../../jars"}, {"start-time": 1e300}, {"state": "\x1b[2J"}, {"name": None}])
def test_impossible_values_are_refused(flink, table, change):
    body = json.dumps({"jobs": [flink.add().summary() | change]}).encode()
    flink.misbehave = lambda handler: handler.answer(body)
    assert "makes no sense" in doubt(table)
    assert flink.paths == ["/jobs/overview"]


def test_a_reply_has_a_size_limit(flink, table):
    flink.misbehave = lambda handler: handler.answer(b" " * (client.MAX_REPLY_BYTES + 1))
    assert "over the limit of 16 MiB" in doubt(table)


def test_calls_are_counted_and_limited(warehouse, flink, table):
    ask(warehouse, urls=flink.url, max_calls=2)
    flink.add()
    assert "flink.max_calls" in doubt(table)
    assert len(flink.paths) == warehouse.auditor.meter.totals("calls")["flink"] == 2


def test_a_reply_that_trickles_has_a_deadline_too(warehouse, flink, table):
    def trickle(handler):
        handler.answer(Content_Length=10**6)
        while not flink.released.wait(0.05):
            handler.wfile.write(b" ")

    ask(warehouse, urls=flink.url, timeout="0.5s")
    flink.misbehave = trickle
    assert "no answer within" in doubt(table)


@pytest.mark.parametrize("frozen_from", ["the listing", "the details"])
def test_a_frozen_job_manager_is_waited_for_once(warehouse, flink, frozen_from):
    """Each wait begins with a call. Those that begin later than the deadline would each be another wait."""
    for number in range(60):
        hourly_stream(warehouse, hours=0.2, name=f"ods.t{number}")[1].run(warehouse.now)
        flink.add(f"insert-into_hive.ods.t{number}")
    ask(warehouse, urls=flink.url, timeout="2s")
    flink.freeze(lambda path: frozen_from == "the listing" or path != "/jobs/overview")
    tables = warehouse.audit().tables
    assert all(each.status == "ok" and "no answer within 2 s" in each.not_run["flink-job"] for each in tables)
    assert len(flink.paths) <= 1 + client.CALLS_IN_FLIGHT_TO_ONE_SERVER


def test_a_frozen_job_manager_hides_no_other_ones_jobs(warehouse, flink, new_server, table):
    frozen = new_server()
    frozen.freeze()
    flink.add().end("FAILED")
    ask(warehouse, urls=[frozen.url, flink.url], timeout="4s")
    assert table.alarms() == {("flink-job", "job-failed")}


def test_a_job_has_gone_only_if_every_source_answered(warehouse, flink, new_server, table):
    other = new_server()
    ask(warehouse, urls=[flink.url, other.url])
    flink.add()
    table.audit()
    flink.jobs.clear()
    other.misbehave = lambda handler: handler.answer(status=503)
    assert "HTTP 503" in doubt(table) and table.audit().job.state == "UNKNOWN"
    other.misbehave = lambda _: False
    assert table.alarms() == {("flink-job", "job-gone")}


def test_a_job_that_wrote_after_it_was_last_seen_has_still_gone(warehouse, flink, sink, table):
    flink.add()
    table.audit()
    sink.run(warehouse.now + 5 * MINUTE)
    flink.jobs.clear()
    assert table.alarms() == {("flink-job", "job-gone")}


@pytest.mark.parametrize(
    ("status", "at_once", "later"),
    [
        ("FAILED", "job-failed", "job-failed"),
        ("KILLED", "job-cancelled", "job-cancelled"),
        ("SUCCEEDED", None, "job-stopped"),
    ],
)
def test_yarn_says_how_an_application_ended(warehouse, flink, table, status, at_once, later):
    app, _ = flink.add_application(), flink.add()
    ask(warehouse, yarn=[f"127.0.0.1:{free_port()}", flink.url])
    assert table.audit().job.application == APPLICATION
    app |= {"state": "FINISHED", "finalStatus": status, "finishedTime": warehouse.now * 1000}
    assert [each.reason for each in table.findings("flink-job")] == ([at_once] if at_once else [])
    assert [each.reason for each in table.findings("flink-job", warehouse.now + HOUR)] == [later]


def test_a_short_application_that_succeeds_has_read_all_its_input(warehouse, flink, table):
    app, _ = flink.add_application(), flink.add(started=warehouse.now - HOUR)
    ask(warehouse, yarn=flink.url)
    table.audit()
    app |= {"state": "FINISHED", "finalStatus": "SUCCEEDED", "finishedTime": warehouse.now * 1000}
    assert table.findings("flink-job", warehouse.now + HOUR) == []


def test_an_application_that_waits_for_a_new_job_manager_has_not_gone(warehouse, flink, table):
    app, _ = flink.add_application(), flink.add()
    ask(warehouse, yarn=flink.url)
    table.audit()
    app["state"] = "ACCEPTED"
    assert "no JobManager yet" in doubt(table)


def test_a_frozen_resource_manager_is_passed_over(warehouse, flink, new_server, table):
    frozen = new_server()
    frozen.freeze()
    _, job = flink.add_application(), flink.add()
    ask(warehouse, yarn=[frozen.url, flink.url], timeout="30s")
    assert table.audit().job.id == job.id


@pytest.fixture
def logs_in(monkeypatch):
    """Stands in for Kerberos, which test_real_yarn.py has."""
    from monitor.flink.rest.session import Session

    monkeypatch.setattr(wiring, "flink_session", lambda settings, meter: Session(settings.flink, str.upper, meter))


def demand_a_login(handler):
    if "Authorization" not in handler.headers:
        return handler.answer(status=401, WWW_Authenticate="Negotiate", Set_Cookie="hadoop.auth=secret; Path=/")
    return False


def test_credentials_go_to_the_proxy_with_its_approval(logs_in, warehouse, flink, new_server, table):
    proxy = new_server()
    job = proxy.add()
    flink.add_application(trackingUrl=f"{proxy.url}/proxy/{APPLICATION}/")
    flink.misbehave = proxy.misbehave = demand_a_login
    ask(warehouse, yarn=flink.url)
    assert table.audit().job.id == job.id
    path, headers = proxy.requests[-1]
    assert "proxyapproved=true" in path and headers["Cookie"] == f"checked_{APPLICATION}=true"


@pytest.mark.parametrize(("path", "is_unmanaged"), [("", False), (f"/proxy/{APPLICATION}", True)])
def test_an_address_that_a_submitter_chose_gets_none(logs_in, warehouse, flink, new_server, table, path, is_unmanaged):
    stranger = new_server()
    flink.add_application(trackingUrl=stranger.url + path, unmanagedApplication=is_unmanaged)
    flink.misbehave = stranger.misbehave = demand_a_login
    ask(warehouse, yarn=flink.url)
    assert "HTTP 401" in doubt(table)
    [(_, headers)] = stranger.requests
    assert "Authorization" not in headers and "Cookie" not in headers


def test_redirects_lead_only_to_named_servers_and_no_proxy_is_used(flink, new_server, table, monkeypatch):
    stranger = new_server()
    monkeypatch.setenv("HTTP_PROXY", stranger.url)
    monkeypatch.setenv("NO_PROXY", "")
    ask(table.warehouse, urls=flink.url)
    flink.misbehave = lambda handler: handler.answer(status=307, Location=stranger.url + handler.path)
    assert "which the configuration does not name" in doubt(table) and stranger.requests == []
    flink.misbehave = lambda handler: handler.answer(status=307, Location=handler.path)
    assert "in a circle" in doubt(table)


def test_tls_is_verified_and_takes_a_client_certificate(warehouse, new_server, table, tmp_path):
    certificate, key = str(tmp_path / "cert.pem"), str(tmp_path / "key.pem")
    subject = ("-subj", "/CN=lab", "-addext", "subjectAltName=IP:127.0.0.1")
    run(
        require("openssl", "apt install openssl"),
        "req",
        "-x509",
        "-nodes",
        *subject,
        "-out",
        certificate,
        "-keyout",
        key,
    )
    tls = ssl.create_default_context(ssl.Purpose.CLIENT_AUTH, cafile=certificate)
    tls.load_cert_chain(certificate, key)
    tls.verify_mode = ssl.CERT_REQUIRED
    server = new_server(tls=tls)
    job = server.add()
    ask(warehouse, urls=server.url)
    assert "certificate verify failed" in doubt(table)
    ask(warehouse, urls=server.url, ca_file=certificate)
    assert doubt(table) and server.requests == []
    ask(warehouse, urls=server.url, ca_file=certificate, cert_file=certificate, key_file=key)
    assert table.audit().job.id == job.id


@pytest.mark.parametrize(
    "line",
    [
        "jdbc:mysql://db/x?user=a&password=hunter2&ssl=true",
        "jdbc:mysql://db/x?user=a&pass=hunter2",
        "basic.auth.user.info=bob:hunter2",
        "fs.s3a.encryption.key=hunter2",
        "Map(password -> hunter2)",
        "<password>hunter2</password>",
        "Authorization: bearer hunter2hunter2",
        "Could not parse value 'hunter2' for key 'source.password'.",
        "Unable to create a sink: 'password'='my hunter2', 'url'='x'",
        '{"secretKey": "hunter2"}',
        "redis://app:hunter2@cache:6379",
        "fs.s3a.access.key = hunter2",
        "sasl.jaas.config=PlainLoginModule required hunter2",
        "Authorization: Bearer hunter2hunter2",
        "jdbc:oracle:thin:scott/hunter2@db",
        "first line\npassword hunter2",
    ],
)
def test_secrets_are_masked_in_every_report(warehouse, flink, table, line):
    flink.add(f"insert-into_hive.ods.orders,{line}", failures=[(warehouse.now, line)]).end("FAILED")
    document = json_report.render(warehouse.audit(), False)
    assert "job-failed" in document and "hunter2" not in document


def test_a_message_with_no_secret_is_kept():
    line = "SQLException: Access denied for user 'a'@'b' (using password: YES) at hdfs://nn:8020/x"
    assert first_line(line) == line


@given(st.text() | st.text("password=:/@ \nCaused by'", max_size=600))
def test_any_text_becomes_one_short_printable_line(text):
    line = root_exception(text)
    assert line.isprintable() and len(line) <= 25 * LONGEST_LINE


@pytest.mark.parametrize("typed", ["127.0.0.1:8081", " HTTP://127.0.0.1:8081/ ", "http://127.0.0.1:8081/#/job/running"])
def test_an_address_is_taken_as_people_type_it(typed):
    assert with_flags({}, {"flink": (typed,)}).flink.urls == ("http://127.0.0.1:8081",)


@pytest.mark.parametrize("typed", ["ftp://127.0.0.1", "http://a:hunter2@127.0.0.1", "127.0.0.1:99999", "javascript:x"])
def test_a_bad_address_is_refused_without_its_password(typed):
    with pytest.raises(UsageError, match="--flink") as refusal:
        with_flags({}, {"flink": (typed,)})
    assert "hunter2" not in str(refusal.value)
