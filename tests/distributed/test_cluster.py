"""On a real cluster of worker processes, on loopback."""

import os
import signal
import socket
import subprocess
import sys

import dask.dataframe as dd
import numpy as np
import pytest
from distributed import Client, LocalCluster, WorkerPlugin

import inducta
from inducta import association_rules, frequent_itemsets, learn_tree, read_baskets
from inducta.distributed import cluster as cluster_module
from tests.support.shops import ORDERS, in_files, scattered, seasons
from tests.support.tables import random_table

LINES, ROWS = seasons(baskets=900), random_table(5, 400, 3)
COLUMNS = "--basket", "order", "--item", "item"


@pytest.fixture(scope="module")
def client():
    workers = {"n_workers": 2, "threads_per_worker": 1, "processes": True}
    quiet = {"dashboard_address": None, "scheduler_kwargs": {"dashboard": False}}
    with (
        LocalCluster(host="127.0.0.1", scheduler_port=0, **workers, **quiet) as cluster,
        Client(cluster, set_as_default=False) as client,
    ):
        yield client


@pytest.fixture
def scheduler(client):
    return "--scheduler", client.scheduler.address


@pytest.fixture
def shop(tmp_path):
    return scattered(LINES, tmp_path / "shop")


@pytest.fixture
def model(tmp_path):
    learn_tree(ROWS, "y", algorithm="c45").save(tmp_path / "model.json")
    return tmp_path / "model.json"


@pytest.mark.parametrize("memory", ["150kB", "1GB"])
def test_mining(client, shop, memory):
    on = {"client": client, "memory": memory, **ORDERS}
    for mine, options in ((frequent_itemsets, {"min_count": 25}), (association_rules, {"top": 5})):
        whole = mine(LINES, **ORDERS, **options).to_frame()
        for source in (shop, dd.read_parquet(shop)):
            assert mine(source, **on, **options).to_frame().equals(whole)


def test_predicting_and_cross_validating(client, model, tmp_path):
    tree, folder = inducta.load(model), in_files(ROWS.iter_slices(90), tmp_path / "rows")
    here = inducta.cross_validate(learn_tree, ROWS, "y", algorithm="c45")
    for source in (folder, dd.read_parquet(folder), ROWS):
        assert tree.explain(source, client=client).equals(tree.explain(ROWS))
        there = inducta.cross_validate(learn_tree, source, "y", algorithm="c45", client=client)
        assert str(there) == str(here)


def test_evolving(client):
    options = {"direction": "maximize", "generations": 4, "population": 10}
    here = inducta.evolve(np.sum, inducta.Bits(30), **options)
    there = inducta.evolve(np.sum, inducta.Bits(30), **options, executor=client.get_executor())
    assert there.history.equals(here.history)


def test_the_commands(cli, scheduler, shop, model, tmp_path, write):
    rows = in_files(ROWS.iter_slices(90), tmp_path / "rows", ".csv")
    problem = "import inducta\ngenome, direction = inducta.Bits(9), 'maximize'\n"
    problem += "def fitness(bits):\n    return bits.sum()\n"
    for command in (
        ("itemsets", shop, *COLUMNS, "--min-count", "30"),
        ("associate", shop, *COLUMNS, "--top", "5", "--memory", "150kB"),
        ("predict", model, rows, "--why", "--proba"),
        ("tree", rows, "--algorithm", "c45"),
        ("evolve", write(problem, "problem.py"), "--generations", "2", "--population", "6"),
    ):
        assert cli(*command, *scheduler).out == cli(*command).out
    assert "baseline" in cli("compare", rows, "--learners", "baseline", *scheduler).out


class Assassin(WorkerPlugin):
    """Kills the first worker that has finished so many tasks, with all that it holds."""

    def __init__(self, marker, tasks):
        self.marker, self.tasks = marker, tasks

    def transition(self, key, start, finish, **_):
        self.tasks -= start == "executing"
        if self.tasks == 0 and not self.marker.exists():
            self.marker.touch()
            os.kill(os.getpid(), signal.SIGKILL)


@pytest.mark.parametrize("tasks", [6, 70])
def test_a_worker_killed_in_mid_run(client, shop, tmp_path, tasks):
    client.wait_for_workers(2)
    client.register_plugin(Assassin(marker := tmp_path / "killed", tasks), name="assassin")
    try:
        rules = association_rules(shop, **ORDERS, top=5, client=client, memory="150kB")
    finally:
        client.wait_for_workers(2)
        client.unregister_worker_plugin("assassin")
    assert marker.exists()
    assert rules.to_frame().equals(association_rules(LINES, **ORDERS, top=5).to_frame())


def test_an_unreadable_part(cli, scheduler, shop, tmp_path):
    (shop / "part.9.csv").write_text("order,item\n1,a\n2,b,c,d\n" + "3,e\n" * 9)
    output = tmp_path / "rules.csv"
    failed = cli("associate", shop, *COLUMNS, *scheduler, "--output", output, status=2)
    assert "Line 3 of" in failed.err
    assert "part.9.csv" in failed.err
    assert not failed.out
    assert not output.exists()


def test_a_scheduler_that_does_not_answer(cli, shop, monkeypatch):
    monkeypatch.setattr(cluster_module, "_SECONDS_TO_ANSWER", 1)
    with socket.create_server(("127.0.0.1", 0)) as silent:
        address = f"tcp://127.0.0.1:{silent.getsockname()[1]}"
        failed = cli("itemsets", shop, *COLUMNS, "--scheduler", address, status=2)
    assert f"No Dask scheduler answers at '{address}'" in failed.err


def test_a_closed_client(client, shop):
    with Client(client.scheduler.address, set_as_default=False) as other:
        baskets = read_baskets(shop, **ORDERS, client=other)
    with pytest.raises(inducta.InputError, match="closed or lost"):
        frequent_itemsets(baskets)


def test_workers_with_another_polars(client, shop, monkeypatch):
    monkeypatch.setattr(cluster_module, "_versions", lambda: "polars 0.1")
    with pytest.raises(inducta.InputError, match=r"needs polars 0\.1"):
        read_baskets(shop, **ORDERS, client=client)


def test_without_the_extra(cli, shop, monkeypatch):
    monkeypatch.setitem(sys.modules, "distributed", None)
    assert "[dask]" in cli("itemsets", shop, "--scheduler", "127.0.0.1:1", status=2).err


def test_no_socket_is_made_unless_a_cluster_is_asked_for(shop):
    script = (
        "import sys; from inducta.cli.main import run; made = []\n"
        "sys.addaudithook(lambda event, _: event.startswith('socket.') and made.append(event))\n"
        "sys.exit(run(sys.argv[1:]) or made or 'distributed' in sys.modules)"
    )
    command = ["itemsets", shop, *COLUMNS, "--min-count", "99", "--memory", "150kB"]
    subprocess.run([sys.executable, "-c", script, *command], check=True, capture_output=True)
