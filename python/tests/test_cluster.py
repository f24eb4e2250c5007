"""Searches on a real `dask scheduler` and real `dask worker` processes, on loopback with the manual's settings."""

import contextlib
import gc
import json
import os
import re
import signal
import socket
import ssl
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import dask.config
import psutil
import pytest
from distributed import Client, Event, Future, Security

import herschel
import herschel.distributed
from herschel import Haul
from herschel.distributed._tasks import Cutter

LOOPBACK = ["--protocol", "tls", "--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]


@contextlib.contextmanager
def process(*arguments, **options):
    with subprocess.Popen([sys.executable, "-m", *map(str, arguments)], text=True, **options) as running:
        try:
            yield running
        finally:
            running.kill()


def worker(client, name):
    address = client.scheduler.address
    return process("dask", "worker", address, "--name", name, "--nthreads", 1, "--no-nanny", *LOOPBACK)


def command(*arguments, **options):
    return process("herschel.distributed", *arguments, stdout=subprocess.PIPE, stderr=subprocess.PIPE, **options)


def local_search(on_hang_up):
    options = {"start_new_session": True, "preexec_fn": lambda: signal.signal(signal.SIGHUP, on_hang_up)}
    return command("--seed", "a_", "--workers", 1, "--json", "-o", "haul.json", "--task-seconds", 0.5, **options)


def until(condition):
    deadline = time.monotonic() + 120
    while not (result := condition()):
        assert time.monotonic() < deadline
        time.sleep(0.02)
    return result


def saved_soups():
    return Path("haul.json").exists() and Haul.open("haul.json").soups


def on_scheduler(client, question):
    return client.run_on_scheduler(lambda dask_scheduler: question(dask_scheduler))


def listening(processes):
    sockets = (each for process in processes for each in process.net_connections())
    return {each.laddr for each in sockets if each.status == psutil.CONN_LISTEN}


def admits_only_its_key(address):
    """Dask greets whoever connects. Without the key, the connection ends before that."""
    stranger = ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
    stranger.check_hostname, stranger.verify_mode = False, ssl.CERT_NONE
    with socket.create_connection(address, timeout=120) as plain, stranger.wrap_socket(plain) as connection:
        with contextlib.suppress(ssl.SSLError, ConnectionError):
            return not connection.recv(1)
        return True


@pytest.fixture(scope="module")
def manuals_settings(tmp_path_factory):
    folder, security = tmp_path_factory.mktemp("settings"), Security.temporary()
    (folder / "key.pem").write_text(security.tls_client_key + security.tls_client_cert)
    manual = (Path(__file__).resolve().parents[2] / "docs/clusters.md").read_text()
    settings = re.search(r"(?s)```yaml\n(.*?)```", manual)[1]
    (folder / "dask.yaml").write_text(settings.replace("key.pem", str(folder / "key.pem")))
    with pytest.MonkeyPatch.context() as patch:
        # The settings keep Dask's scratch files in the current folder.
        patch.chdir(folder)
        patch.setenv("DASK_CONFIG", str(folder / "dask.yaml"))
        dask.config.refresh(paths=[str(folder / "dask.yaml")])
        yield
    dask.config.refresh()


@pytest.fixture(scope="module")
def client(manuals_settings, tmp_path_factory):
    file = tmp_path_factory.mktemp("cluster") / "scheduler.json"
    with process("dask", "scheduler", "--port", 0, "--scheduler-file", file, *LOOPBACK):
        until(file.exists)
        with Client(scheduler_file=str(file)) as client, worker(client, "a"), worker(client, "b"):
            client.wait_for_workers(2, timeout=120)
            yield client


def test_the_census_is_that_of_one_machine(client):
    options = {"seed": "a_", "soups": 3000, "first": 7, "symmetry": "C2_4", "rule": "B38/S23"}
    assert herschel.distributed.soups(client, **options, task_seconds=0.2) == herschel.soups(**options)
    assert herschel.distributed.soups(client, soups=0) == Haul()


def test_the_manuals_cluster_admits_no_stranger(client):
    for address in (client.scheduler.address, *client.nthreads()):
        assert admits_only_its_key(("127.0.0.1", int(address.rpartition(":")[2])))


def test_the_local_cluster_admits_no_stranger(monkeypatch):
    monkeypatch.delenv("DASK_CONFIG", raising=False)
    with command("--seed", "a_", "--workers", 1, "-o", "haul.json") as search:
        until(saved_soups)
        leader = psutil.Process(search.pid)
        addresses = listening([leader, *leader.children(recursive=True)])
        # The scheduler, the worker and its nanny.
        assert [address.ip for address in addresses] == ["127.0.0.1"] * 3
        assert all(admits_only_its_key(address) for address in addresses)
        search.terminate()
        search.communicate(timeout=120)


def test_the_local_cluster_imports_from_no_shared_folder():
    with herschel.distributed.local_client(1) as client:
        [folder] = client.run(lambda dask_worker: Path(dask_worker.local_directory)).values()
        assert folder.parents[1].stat().st_mode & 0o777 == 0o700
    assert not folder.parents[1].exists()


def test_the_bar_counts_to_the_end(client, capsys):
    # Each round of tasks takes a twentieth of a second, so this outlasts the second that the bar waits.
    herschel.distributed.soups(client, seed="a_", soups=200, task_seconds=1e-9)
    assert "100%" in capsys.readouterr().err


def test_only_the_gaps_in_a_haul_are_run(client):
    for first in (100, 300, 900):
        herschel.soups(seed="a_", soups=50, first=first, output="haul.json")
    haul = herschel.distributed.soups(client, soups=950, output="haul.json")
    assert haul == herschel.soups(seed="a_", soups=950) == Haul.open("haul.json")


@pytest.mark.parametrize("allowed_failures", [3, 0], ids=["dask runs its tasks again", "dask gives up on them"])
def test_a_killed_worker_costs_only_time(client, allowed_failures):
    def submitted():
        return on_scheduler(client, lambda scheduler: scheduler.n_tasks)

    on_scheduler(client, lambda scheduler: setattr(scheduler, "allowed_failures", allowed_failures))
    with ThreadPoolExecutor() as threads, worker(client, "victim") as doomed:
        client.wait_for_workers(3, timeout=120)
        # Frozen, it is sure to die midway and with work in hand, however fast the others are.
        doomed.send_signal(signal.SIGSTOP)
        before = submitted()
        search = threads.submit(herschel.distributed.soups, client, seed="a_", soups=4000)
        until(lambda: submitted() > before + 8)
        assert on_scheduler(client, lambda scheduler: len(scheduler.workers[scheduler.aliases["victim"]].processing))
        assert not search.done()
        doomed.kill()
        assert search.result(timeout=120) == herschel.soups(seed="a_", soups=4000)
    assert len(client.nthreads()) == 2


@pytest.mark.parametrize(
    "question",
    [
        {"kind": "oscillator", "period": 2, "box": (6, 5), "count": None},
        {"kind": "spaceship", "speed": "c/3", "width": 15, "symmetry": "D2_+", "count": 2},
        {"kind": "parent", "pattern": "acorn", "generations": 2},
    ],
    ids=lambda question: question["kind"],
)
def test_the_finds_are_those_of_one_machine(client, question):
    finds = herschel.distributed.search(client, **question, task_seconds=0.005)
    assert list(finds) == list(herschel.search(**question)) != []
    assert finds.outcome == "found"


@pytest.mark.parametrize(("period", "allowed_failures", "outcome"), [(3, 0, "none"), (2, 3, "found")])
def test_a_killed_worker_changes_no_outcome(client, period, allowed_failures, outcome):
    def held():
        return on_scheduler(client, lambda scheduler: len(scheduler.workers[scheduler.aliases["victim"]].processing))

    question = {"period": period, "box": (6, 6), "count": None}
    on_scheduler(client, lambda scheduler: setattr(scheduler, "allowed_failures", allowed_failures))
    with ThreadPoolExecutor() as threads, worker(client, "victim") as doomed:
        client.wait_for_workers(3, timeout=120)
        doomed.send_signal(signal.SIGSTOP)
        # With the others busy, the first task goes to the frozen worker.
        gate = Event(client=client)
        busy = [client.submit(gate.wait, workers=[name], pure=False) for name in "ab"]
        until(lambda: sum(map(len, client.processing().values())) == 2)
        finds = herschel.distributed.search(client, "oscillator", **question, task_seconds=0.003)
        search = threads.submit(list, finds)
        try:
            until(held)
            assert not search.done()
        finally:
            doomed.kill()
            gate.set()
        client.gather(busy)
        assert search.result(timeout=120) == list(herschel.search("oscillator", **question))
    assert finds.outcome == outcome


def test_the_command_searches_as_life_does(client, life):
    question = ["search", "oscillator", "--period", 2, "--box", "4x4", "--all", "--json", "--state", "p2.state"]
    with command(*question, "--scheduler", client.scheduler.address) as search:
        lines = search.communicate(timeout=120)[0].splitlines()
    assert len(lines) == 5 and Path("p2.state").exists()
    assert list(map(json.loads, lines)) == list(map(json.loads, life(*question).splitlines()))


def test_a_dash_is_standard_output(client):
    with command("--scheduler", client.scheduler.address, "--seed", "a_", "--soups", 3, "-o", "-") as search:
        assert json.loads(search.communicate(timeout=120)[0])["soups"] == 3
    assert not Path("-").exists()


def test_a_killed_client_resumes(client, life):
    options = ["--scheduler", client.scheduler.address, "-o", "haul.json", "--task-seconds", 0.1]
    with command(*options, "--seed", "a_", "--soups", "1e12") as killed:
        until(saved_soups)
        assert psutil.Process(killed.pid).memory_info().rss < 300 << 20
    last = Haul.open("haul.json").ranges[-1]
    soups = last.first + last.soups + 1000
    with command(*options, "--soups", soups, "--json") as resumed:
        output, complaints = resumed.communicate(timeout=120)
    assert (resumed.returncode, complaints) == (0, "")
    assert output == Path("haul.json").read_text() == life("soup", "--seed", "a_", "--soups", soups, "--json")


def test_a_lost_scheduler_ends_the_search_and_leaves_its_haul(manuals_settings):
    with process("dask", "scheduler", "--port", 0, "--scheduler-file", "scheduler.json", *LOOPBACK) as scheduler:
        until(Path("scheduler.json").exists)
        with Client(scheduler_file="scheduler.json") as client:
            address = client.scheduler.address
        options = ["--scheduler", address, "--seed", "a_", "-o", "haul.json", "--task-seconds", 0.1]
        with process("dask", "worker", address, "--nthreads", 1, "--no-nanny", *LOOPBACK), command(*options) as search:
            until(saved_soups)
            scheduler.kill()
            output, complaints = search.communicate(timeout=120)
    assert (search.returncode, output) == (1, "")
    assert complaints.endswith("error: the connection to the scheduler was lost\n") and "Traceback" not in complaints
    haul = Haul.open("haul.json")
    assert haul == Haul().merged(*(herschel.soups(**seeds._asdict()) for seeds in haul.ranges))


def test_a_search_that_fails_midway_gives_its_haul(client, monkeypatch):
    def fail(*_):
        raise OSError("midway")

    monkeypatch.setattr(Cutter, "finished", fail)
    with pytest.raises(OSError, match="midway") as raised:
        herschel.distributed.soups(client, seed="a_", soups=16)
    assert raised.value.haul == herschel.soups(seed="a_", soups=16)


def test_a_vast_search_holds_few_tasks(client):
    def tasks():
        return on_scheduler(client, lambda scheduler: (scheduler.n_tasks, len(scheduler.tasks)))

    def watch():
        held, before = [], tasks()[0]
        try:
            while (now := tasks())[0] < before + 100:
                held.append(max(now[1], len(client.futures)))
            return max(held), sum(isinstance(thing, Future) for thing in gc.get_objects())
        finally:
            signal.raise_signal(signal.SIGINT)

    until(lambda: tasks()[1] == 0)
    gc.collect()
    with ThreadPoolExecutor() as threads, pytest.raises(herschel.SearchInterrupted) as raised:
        watcher = threads.submit(watch)
        herschel.distributed.soups(client, seed="a_", soups=10**12, task_seconds=0.002)
    # Four are in flight, and as many may be on their way out.
    assert 4 <= min(watcher.result()) and max(watcher.result()) <= 12 and len(raised.value.haul.ranges) <= 5
    until(lambda: tasks()[1] == 0)


def test_a_workers_error_reaches_the_client(client, monkeypatch):
    monkeypatch.setattr(herschel._native, "VERSION", "0.0.0")
    with pytest.raises(RuntimeError, match="the client has 0.0.0"):
        herschel.distributed.soups(client, seed="a_", soups=100)


@pytest.mark.parametrize("request_to_stop", [signal.SIGINT, signal.SIGTERM, signal.SIGHUP])
def test_the_command_starts_a_cluster_and_stops_it_on_request(request_to_stop):
    with local_search(on_hang_up=signal.SIG_DFL) as search:
        until(saved_soups)
        children = psutil.Process(search.pid).children(recursive=True)
        # As a terminal or a batch system does, to the workers too.
        os.killpg(search.pid, request_to_stop)
        output, complaints = search.communicate(timeout=120)
    assert (search.returncode, complaints) == (130, f"interrupted: after {json.loads(output)['soups']:,} soups\n")
    assert output == Path("haul.json").read_text() and children
    until(lambda: all(not child.is_running() or child.status() == psutil.STATUS_ZOMBIE for child in children))


def test_under_nohup_the_command_outlives_a_hang_up():
    with local_search(on_hang_up=signal.SIG_IGN) as search:
        until(saved_soups)
        os.killpg(search.pid, signal.SIGHUP)
        # A search that was stopping would save once more at most.
        for _ in range(2):
            until(lambda before=saved_soups(): saved_soups() > before)  # noqa: B008
        assert search.poll() is None
        search.terminate()
        search.communicate(timeout=120)


@pytest.mark.parametrize(
    "arguments, status, words",
    [("--soups lots", 2, "whole number"), ("--workers 0", 2, "from 1"), ("--symmetry C9", 1, "error: ")],
)
def test_the_command_refuses_bad_input(arguments, status, words):
    with command(*arguments.split()) as refused:
        output, complaints = refused.communicate(timeout=120)
    assert (refused.returncode, output) == (status, "") and words in complaints and "Traceback" not in complaints


def test_supplied_patterns_give_the_same_haul(client):
    rows = [f"{length}o!" for length in range(1, 40)]
    herschel.soups(seed="c_", soups=5, patterns=rows, output="haul.json")
    with pytest.raises(ValueError, match="differs"):
        herschel.distributed.soups(client, seed="c_", soups=None, patterns=rows[1:], output="haul.json")
    with pytest.raises(ValueError, match="pattern 40:"):
        herschel.distributed.soups(client, seed="c_", soups=None, patterns=[*rows, "words"], output="haul.json")
    assert Haul.open("haul.json") == herschel.soups(seed="c_", soups=None, patterns=rows)
